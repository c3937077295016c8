from collections import Counter


def pytest_terminal_summary(terminalreporter):
    """Names what this machine could not run."""
    reasons = Counter(
        each.longrepr[2].removeprefix("Skipped: ") for each in terminalreporter.stats.get("skipped", ())
    )
    if reasons:
        terminalreporter.section("not run on this machine")
    for reason, count in reasons.most_common():
        terminalreporter.line(f"{count:4} {'tests' if count > 1 else 'test'}: {reason}")
