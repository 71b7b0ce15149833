"""`moot referee`."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from moot import registry
from moot.commands import common
from moot.commands.kept import DECIDE_AGAIN, record_in
from moot.display.output import complain, printable
from moot.errors import MootError, UsageError
from moot.files.parties import read_terms
from moot.files.private import is_stream, signer_at
from moot.running import login
from moot.verdict import Verdict
from moot_agents.core.referee_state import RefereeState
from moot_agents.storage.disk import make_folder
from moot_agents.storage.journal import Journal


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="TERMS",
        help="terms from moot split; or a folder, to stay on and serve each file put there",
    )
    login.add_options(parser)
    parser.add_argument(
        "--journal", default="referee.journal", metavar="FILE", help="(default: %(default)s)"
    )
    parser.add_argument(
        "--journal-is-current",
        action="store_true",
        help="the journal is no old copy: resume without waiting for an agent to vouch for it",
    )
    parser.add_argument(
        "--key",
        metavar="FILE",
        help="the signing key, made if missing (default: beside the journal)",
    )
    parser.add_argument(
        "--out", metavar="PATH", help="a .json file for one transcript, or a folder for them all"
    )
    parser.add_argument(
        "--linger",
        type=float,
        default=30,
        metavar="SECONDS",
        help="how long to stay for an agent that lacks the verdict (default: %(default)s)",
    )
    common.add_json(parser)
    common.add_load(parser)


def main(args: Namespace) -> int:
    common.load_plugins(args)
    return login.run_to_end(_RefereeCommand(args).serve())


class _RefereeCommand:
    """One run of the command: its terms, where their transcripts go, and its exit status."""

    def __init__(self, args: Namespace) -> None:
        self._args, self._status = args, 0
        self._folders = [Path(path) for path in args.files if Path(path).is_dir()]
        self._listed = {path: read_terms(path) for path in args.files if not Path(path).is_dir()}
        self._conversations = [admission.conversation for _, admission in self._listed.values()]
        self._only_one = len(self._listed) == 1 and not self._folders
        self._out = args.out and Path(args.out)
        self._to_one_file = self._out and (self._out.suffix == ".json" or is_stream(self._out))
        if self._to_one_file:
            if not self._only_one:
                raise UsageError("for several dialogues, --out is a folder")
            common.check_writable(args.out, args.files)
        elif self._out:
            if any(self._out.resolve() == folder.resolve() for folder in self._folders):
                raise UsageError("--out must not be a folder of terms")
            try:
                make_folder(self._out)
            except OSError as error:
                raise UsageError(f"{self._out}: {error.strerror}") from None

    async def serve(self) -> int:
        from moot.running.open_dialogues import OpenDialogues
        from moot_agents.xmpp.agent import Agent
        from moot_agents.xmpp.archive import Archive
        from moot_agents.xmpp.channel import Channel

        args, notices = self._args, login.Notices()
        account = login.account(args, next((a.referee for _, a in self._listed.values()), None))
        key = Path(args.key or Path(args.journal).with_suffix(".key"))
        with closing(Journal(args.journal)) as journal:
            if journal.conversations(only_open=True) and not key.exists():
                raise UsageError(
                    f"the journal's open dialogues need their signing key, and {key} is missing; "
                    "move it there, or name it with --key"
                )
            signer = signer_at(key)
            archive = Archive(journal, signer, registry.protocol, notices)
            async with Agent.for_account(account) as agent:
                archive.serve(Channel.of(agent))
                dialogues = OpenDialogues(
                    agent, archive, notices, args.linger, self._report, self._complain
                )
                dialogues.journal_is_current = args.journal_is_current
                dialogues.objection = self._objection
                for path, (terms, admission) in self._listed.items():
                    dialogues.add(path, terms, admission)
                dialogues.resume()
                afresh = f" with a new journal, {args.journal}" if journal.is_new else ""
                complain(f"{account.jid} is ready{afresh}, and signs with the key {signer.key}")
                if self._folders:
                    await dialogues.watch(self._folders, lambda id: self._is_settled(journal, id))
                await dialogues.all_ended()
        return self._status

    def _transcript(self, id: str) -> Path | None:
        if self._to_one_file:
            return self._out if id in self._conversations else None
        return self._out and self._out / f"{id}.json"

    def _is_settled(self, journal: Journal, id: str) -> bool:
        return journal.is_closed(id) and (not (path := self._transcript(id)) or path.exists())

    def _objection(self, state: RefereeState) -> str | None:
        id = state.admission.conversation
        record = record_in(path := self._transcript(id), state.admission)
        if record and record.closing != state.log.closing:
            holds = f'{path} holds the signed verdict of "{id}"'
            return f"{holds}, which the journal lacks; {DECIDE_AGAIN}"
        return None

    def _report(self, state: RefereeState) -> None:
        id, verdict = state.admission.conversation, Verdict.of(state)
        common.save(verdict, self._transcript(id))
        if self._args.json or self._only_one:
            common.show(verdict, common.terminal_for(self._args))
        else:
            print(
                printable(". ".join([f"{id}: {verdict.headline()}", *verdict.faults])), flush=True
            )
        self._status = max(self._status, not verdict.ok)

    def _complain(self, error: MootError) -> None:
        complain(error)
        self._status = max(self._status, 1)
