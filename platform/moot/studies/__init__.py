"""Many seeded dialogues, compared. `moot.studies.kit` says how a protocol joins in."""

from moot.studies.kit import Design, Kit, Run

__all__ = ["Design", "Kit", "Run"]
