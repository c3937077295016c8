"""Measures the user's own model. `runner` imports TensorFlow under supervision first, so the modules that it
loads afterwards can import it plainly.
"""


class Refusal(Exception):
    """The model or its inputs can't be used. The message is one line, for the user."""


def first_words(error: BaseException) -> str:
    """The line of an exception that names the cause. Keras wraps it in configs and lists of arguments."""
    import re

    while (cause := error.__cause__ or error.__context__) and "could not be deserialized" in str(error):
        error = cause
    text = re.sub(r"\x1b\[\d*m|\{\{function_node \S+\}\} ", "", str(error))
    text = re.split(r"(?:Call a|A)rguments received|Full object config|Inputs received|config=\{", text)[0]
    preamble = r"in user code|Exception encountered when|Graph execution error|Detected at node|^File \""
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("      ")]
    said = next(
        (line for line in reversed(lines) if re.match(r"\w+Error: |Exception encountered: ", line)), None
    )
    said = said or next((line for line in lines if not re.search(preamble, line)), "")
    said = re.sub(r"^Exception encountered: ", "", said)[:240].rstrip(". ")
    return said if re.match(r"\w+Error: ", said) else f"{type(error).__name__}: {said}".rstrip(": ")
