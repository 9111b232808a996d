"""What a command found, for a program, a notebook and a test."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any


@dataclass(frozen=True, repr=False)
class Result:
    """One run of a command. It is true if `ok`, and prints as the command does."""

    status: int  # the exit status
    json: dict[str, Any]  # what --json prints
    text: str  # what a terminal shows
    out: Path | None = None  # the folder with the report and the witnesses, if one was written
    report: str = ""  # its report.html

    @property
    def ok(self) -> bool:
        """Whether all was as expected."""
        return self.status == 0

    def check(self) -> Result:
        """Returns the result if it is ok, and otherwise fails a test, with the witness."""
        __tracebackhide__ = True  # noqa: F841 (pytest reads it, and shows the caller's line)
        if not self.ok:
            raise AssertionError(f"pairbound ended with status {self.status}\n{self.text}")
        return self

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        text = f'<pre style="white-space: pre; overflow-x: auto">{escape(self.text)}</pre>'
        if not self.report:
            return text
        # A frame keeps the report's style out of the notebook, and the base keeps its links inside.
        page = self.report.replace("<head>", '<head><base href="about:srcdoc">', 1)
        shown = " open" if "points" in self.json else ""  # a sweep is run for its plot
        return (f'{text}<details{shown}><summary>Report</summary><iframe sandbox title="Report" '
                f'style="width: 100%; height: 36rem; border: 0" srcdoc="{escape(page)}"></iframe>'
                "</details>")
