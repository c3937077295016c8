"""Takes credentials out of text before it becomes a fact, since CI logs are public."""

from __future__ import annotations

import base64
import functools
import json
import os
import re
from urllib.parse import quote, quote_plus, unquote

_HIDDEN = "****"
_SECRET_NAME = re.compile(
    r"TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|(?:^|_)(?:API)?KEY(?:_|$)|(?:^|_)(?:PAT|PASS|AUTH)$", re.I
)
_URL_SECRET = re.compile(r"://(?:[^/\s:]*:([^/\s]+)|([^/\s:]{20,}))@")  # a password, or a token by itself
_SHORTEST_SECRET = 8  # shorter values, such as "false", would blot out ordinary words
_SECRETS = (
    r"(://)[^/\s]{1,2000}(?=@)",
    r"([?&][\w.-]{0,40}(?i:token|key|secret|password|signature|sig|credential)=)[^&\s'\"]+",
    r"(\b(?i:authorization['\"]?: ?['\"]?(?:basic|token|bearer)) |\bBearer )[\w.~+/=-]{8,}",
    r"((?i:token|secret|passw(?:or)?d|(?:api|access|secret)[_-]?key)"
    r"(?:['\"]: ?| = |=)['\"]?)[^\s'\"&,;<)]{8,}",
    r"((?i:password|api[_-]key): )[^\s'\"]{8,}",
    r"((?<![\w-])--(?:[a-z]{1,20}-){0,2}(?:token|secret|password|(?:api|access|secret)-key)[ =]['\"]?)"
    r"[^\s'\"<-][^\s'\"]{5,}",
    # After a mere space or colon, or when short, only a digit tells a secret from a word of the sentence.
    r"((?i:passw(?:or)?d)(?:=|:? )['\"]?)(?=[^\s'\"]{0,200}\d)[^\s'\"&,;<)]{4,}",
    r"((?i:token|secret): ['\"]?)(?=[^\s'\"]{0,200}\d)[^\s'\"&,;<)]{8,}",
    r"(\b(?i:cookie)['\"]?: ?['\"]?)[\w.-]{1,80}=[^\r\n'\"]+",
    r"(\.org/t/)[\w-]{8,}",  # conda's way to carry a token
    r"()\b(?:gh[pousr]_|github_pat_|glpat-|hf_|pypi-|xox[abp]-|sk-|AIza)[\w-]{20,}",
    r"()\bA[KS]IA[A-Z0-9]{16}\b",
    r"()\beyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]{8,}",
    r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[A-Za-z0-9+/=\s\\]+",
)


def scrub(text: str) -> str:
    if not text:
        return text
    for value in _secret_values(tuple(os.environ.items())):
        text = text.replace(value, _HIDDEN)
    for pattern in _SECRETS:
        text = re.sub(pattern, rf"\1{_HIDDEN}", text)
    return text


def scrub_urls(text: str) -> str:
    """For a package's address, where a token may have any name, or be a folder in the path."""

    def hidden(url: re.Match[str]) -> str:
        without_query = re.sub(r"\?[^#]+", f"?{_HIDDEN}", url[0])
        return re.sub(r"(?<=[^/]/)(?=[\w=-]*[\dA-Z])[\w=-]{12,}(?=/)", _HIDDEN, without_query)

    return scrub(re.sub(r"(?:(?<!file)://|\burl: /)[^\s'\"`)]+", hidden, text))


@functools.lru_cache(maxsize=1)
def _secret_values(variables: tuple[tuple[str, str], ...]) -> list[str]:
    """In each form that a program may print them in, the longest first."""
    # A folder, as in TOKEN_CACHE, is no secret, and hiding it would spoil every path under it.
    values = {value for name, value in variables if _SECRET_NAME.search(name) and not os.path.isdir(value)}
    in_urls = ["".join(found) for _, value in variables for found in _URL_SECRET.findall(value)]
    forms: set[str] = set()
    for value in {*values, *in_urls, *map(unquote, in_urls)}:
        if len(value) >= _SHORTEST_SECRET:
            data = value.encode("utf-8", "replace")
            forms |= {value, quote(data), quote(data, ""), quote_plus(data), json.dumps(value)[1:-1]}
            forms |= {repr(value)[1:-1], base64.b64encode(data).decode().rstrip("=")}
    return sorted(forms, key=lambda form: (-len(form), form))
