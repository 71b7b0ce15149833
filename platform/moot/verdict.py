"""What came of a dialogue, with its exports."""

from os import PathLike
from pathlib import Path

from moot.findings import Findings


class Verdict(Findings):
    """The findings of a dialogue, as the library returns them. `display` is slow to import, so it
    waits until an export is asked for."""

    def export(
        self,
        format: str,
        *,
        private: bool = False,
        seen_by: str | None = None,
        formal: bool = False,
    ) -> str:
        """The dialogue as `html`, `svg`, `aif` or `fipa`, holding only what was public.

        `private` adds the moves that had a limited audience and, to the page of a local run, the
        agents' beliefs. `seen_by` names an agent, and keeps to what that agent could know.
        """
        from moot.display.exports import Visibility, export

        return export(self, format, Visibility(private, seen_by), formal)

    def report(
        self, path: str | PathLike[str], *, private: bool = False, seen_by: str | None = None
    ) -> None:
        """Write the export that the path's ending names: .html, .svg, .json (AIF) or .acl."""
        from moot.display.exports import Visibility, format_of, write_export

        text = self.export(format_of(path), private=private, seen_by=seen_by)
        write_export(Path(path), text.encode(), Visibility(private, seen_by))

    def _repr_html_(self) -> str:
        from moot.display.page import framed

        return framed(self.export("html"))
