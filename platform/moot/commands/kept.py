"""Signed verdicts on disk, which a command that is run again must neither lose nor replace."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from moot.api import judge
from moot.commands import common
from moot.display.output import complain
from moot.errors import MootError, UsageError
from moot.files.parties import AgentFile
from moot.files.private import is_stream
from moot.verdict import Verdict
from moot_protocols.admission import Admission
from moot_protocols.record import Record, digest

DECIDE_AGAIN = "to decide again, give the dialogue a new id"


def record_in(path: Path | None, admission: Admission) -> Record | None:
    """The record in a file, if that is a valid transcript of this referee's dialogue of this id."""
    if not (path and path.is_file()) or is_stream(path):
        return None
    try:
        record = judge(path).record
    except MootError:
        return None
    signed = record and record.read_charter().admission
    dialogue = admission.referee, admission.conversation
    return record if signed and (signed.referee, signed.conversation) == dialogue else None


class SeatOutput:
    """Where an agent's verdict goes: to `spare`, beside its key, and from there to the user."""

    def __init__(self, agent_file: AgentFile, key: Path, args: Namespace) -> None:
        terms, admission, name, _ = agent_file
        id, self._out = admission.conversation, args.out
        self.spare = key.with_name(f"{id}.{digest(admission.referee, name)[:12]}.verdict")
        self.earlier: Path | None = None
        """The transcript of an earlier run, if that saw the dialogue close."""
        for path in (self.spare, args.out and Path(args.out)):
            if not (record := record_in(path, admission)):
                continue
            holds = f'{path} holds the signed verdict of "{id}"'
            if record.read_charter().difference(terms, admission):
                raise UsageError(f"{holds}, on other terms; {DECIDE_AGAIN}")
            complain(f"{holds}, so it is not played again; {DECIDE_AGAIN}")
            self.earlier = path

    def save(self, verdict: Verdict, show: Callable[[], None] = lambda: None) -> None:
        try:
            common.save(verdict, self._out)
        except MootError as error:
            if not self.spare.exists():
                raise
            raise MootError(f"{error}; run this again for the verdict, which is kept") from None
        show()
        self.spare.unlink(missing_ok=True)
