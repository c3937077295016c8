"""The report that the Python API returns: it prints as the command's does, and displays in a notebook."""

from __future__ import annotations

from tfdoctor.records import report as records
from tfdoctor.render.formats import FORMATS, render
from tfdoctor.render.terminal import Terminal


class ReportError(Exception):
    """The report holds a finding at or above `fail-on`."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return f"tfdoctor found a problem.\n\n{self.report}"


class Report(records.Report):
    def raise_for_status(self) -> None:
        """Stops a script where the command would not exit with 0."""
        if not self.ok:
            raise ReportError(self)

    def render(self, format: str = "text", verbose: bool = False) -> str:
        """As `--format` prints it."""
        if format not in FORMATS:
            raise ValueError(f"format must be one of {', '.join(FORMATS)}")
        return render(self, format, Terminal(), verbose)

    def __str__(self) -> str:
        return self.render().rstrip()

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from tfdoctor.render.documents import report_html

        return report_html(self)
