"""The set-up, as a maintainer would ask for it in a bug report."""

from __future__ import annotations

from collections.abc import Iterator

from tfdoctor.model.facts import Facts


def setup_rows(facts: Facts) -> Iterator[tuple[str, str]]:
    host, python, origin = facts.host, facts.interpreter, facts.origin
    system = ["macOS" if host.system == "Darwin" else host.system, host.macos]
    system += [host.macos_build and f"({host.macos_build})", "(assumed)" * host.assumed]
    yield "System", " ".join(filter(None, system))
    machine = [host.chip, host.machine, host.model, f"{host.memory / 2**30:.0f} GB" if host.memory else None]
    machine += ["container" if host.container else "virtual machine" * host.virtual_machine]
    yield "Machine", ", ".join(filter(None, machine))
    yield "Python", f"{python.version}, {python.machine}, {python.kind}, managed by {facts.manager.tool}"
    yield from facts.shell.variables.items()
    if origin.tfdoctor:
        yield (
            "Gathered",
            f"{origin.time} by tfdoctor {origin.tfdoctor}, with the table of {origin.table_date}",
        )


def package_lines(facts: Facts) -> list[str]:
    return sorted(f"{each.name}=={each.version}" for each in facts.packages.distributions)
