"""Many seeded dialogues, compared. `moot.studies.kit` says how a protocol joins in."""

from moot.studies.api import study
from moot.studies.kit import Design, Kit, Run
from moot.studies.results import Results

__all__ = ["Design", "Kit", "Results", "Run", "study"]
