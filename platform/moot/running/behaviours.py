"""Moot's behaviours as a program adds them to its own SPADE agents."""

import secrets
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary, finalize

from moot import registry
from moot.errors import UsageError
from moot.files.document import Document, Source
from moot.files.parties import AgentFile, read_agent_file, read_public_terms, read_terms
from moot.files.private import signer_at
from moot.files.scenario import StrategyChoice, check_keywords, fed
from moot.running.addresses import user_names
from moot.verdict import Verdict
from moot_agents import Brief
from moot_agents.core.player import Seat
from moot_agents.core.referee_state import RefereeState
from moot_agents.hearsay.brief import memory_of
from moot_agents.knowledge.feed import Feed
from moot_agents.running.observer import Observer
from moot_agents.storage.journal import Journal
from moot_agents.xmpp import invitations, participant, referee
from moot_agents.xmpp.archive import Archive
from moot_agents.xmpp.conversation import Stopped
from moot_protocols import Terms
from moot_protocols.record import Charter, Signer

Key = str | PathLike[str] | Signer | None
"""A signing key, or its file, which is made if it is missing."""


class ParticipantBehaviour(participant.ParticipantBehaviour):
    """Plays one seat of a dialogue, from an agent's file or the same data.

    The input log is kept beside the key's file, which by default is beside the agent's file. With
    data and no `key`, both are in memory, and a restarted program cannot rejoin the dialogue.
    The transcript is written to `keep` before the referee is told that the verdict has arrived.
    """

    def __init__(
        self,
        source: Source | AgentFile,
        *,
        strategy: StrategyChoice | None = None,
        seed: int = 0,
        key: Key = None,
        observer: Observer | None = None,
        patience: float = participant.PATIENCE,
        feed: Feed | None = None,
        keep: Path | None = None,
    ) -> None:
        terms, admission, name, brief = (
            source if isinstance(source, AgentFile) else read_agent_file(source)
        )
        if key is None and isinstance(source, str | PathLike):
            key = Path(source).with_suffix(".key")
        chosen = registry.strategy(terms.protocol, strategy or brief.strategy or "default")
        protocol, memory = registry.protocol(terms.protocol), memory_of(name, brief)
        seat = Seat(name, protocol, terms, brief, fed(chosen, feed), seed, memory)
        check_keywords(feed, {name: brief}, terms)
        engagement = participant.Engagement(seat, admission, observer or Observer())
        super().__init__(engagement, _signer(key), _folder_of(key), patience)
        self.keep = partial(self._write, keep) if keep else None

    def _write(self, path: Path, conclusion: participant.Conclusion) -> bool:
        try:
            Verdict.of(*conclusion).save(path)
        except OSError as error:
            self.notice(f"{path}: {error.strerror}")
            return False
        return True

    async def verdict(self) -> Verdict:
        """Wait for the verified verdict; raises `RunFailed`. Cancel this to leave."""
        return Verdict.of(*await self.result())


class RefereeBehaviour(referee.RefereeBehaviour):
    """Invites the agents to a dialogue, and referees it, from a file of terms or the same data.

    Where the terms have no `admission`, the id is new, and each agent's JID is the one in `jids`
    or else its name at the referee's domain. With a `journal` a restart can resume the dialogue.
    """

    waits_for_first = False

    def __init__(
        self,
        terms: Source,
        *,
        jids: Mapping[str, str] | None = None,
        journal: str | PathLike[str] | None = None,
        journal_is_current: bool = False,
        key: Key = None,
        observer: Observer | None = None,
    ) -> None:
        users = user_names(read_public_terms(Document(terms)).agents)
        if journal:
            archive = _archive(Path(journal).resolve(), key)
        else:
            archive = Archive(None, _signer(key), registry.protocol)

        def dialogue(jid: str) -> RefereeState:
            at_home = {name: f"{user}@{jid.partition('@')[2]}" for name, user in users.items()}
            id = f"moot-{secrets.token_hex(8)}"
            defaults = {"conversation": id, "referee": jid, "jids": at_home | dict(jids or {})}
            return archive.open(*read_terms(terms, defaults), jid)

        super().__init__(archive, dialogue, observer or Observer())
        self.journal_is_current = journal_is_current

    async def verdict(self) -> Verdict:
        """Wait for the verdict; raises `RunFailed`. Cancelling calls the dialogue off."""
        return Verdict.of(await self.result())


class Invitation:
    """A referee's offer of a seat. The server authenticates `referee`, and nothing else here."""

    def __init__(
        self, charter: Charter, text: str, name: str, behaviour: "InvitationBehaviour"
    ) -> None:
        self.name = name
        """The seat that is offered."""
        self.admission = charter.admission
        self.referee, self.conversation = self.admission.referee, self.admission.conversation
        self.terms: Terms = charter.read_terms(registry.protocol(charter.terms["protocol"]).terms)
        self._charter, self._text, self._behaviour = charter, text, behaviour

    async def accept(
        self,
        brief: Mapping[str, Any] | Brief | None = None,
        *,
        strategy: StrategyChoice | None = None,
        seed: int = 0,
        observer: Observer | None = None,
        feed: Feed | None = None,
    ) -> Verdict:
        """Take the seat with this private brief, and return the verified verdict."""
        own = {"agent": self.name, "brief": brief.written() if isinstance(brief, Brief) else brief}
        data = self.terms.in_full() | {"admission": self.admission.written()} | own
        key = self._behaviour.key
        seat = ParticipantBehaviour(
            data, strategy=strategy, seed=seed, key=key, observer=observer, feed=feed
        )
        seat.invitation = self._text
        self._behaviour.agent.add_behaviour(seat)
        try:
            return await seat.verdict()
        except Stopped:
            self._behaviour.forget(self._charter)
            raise


class InvitationBehaviour(invitations.InvitationBehaviour):
    """Passes each invitation to `on_invitation`, and declines those that it does not accept."""

    def __init__(
        self,
        on_invitation: Callable[[Invitation], Awaitable[object]] | None = None,
        *,
        key: Key = None,
    ) -> None:
        super().__init__(_folder_of(key))
        self.key, self._handler = key, on_invitation

    async def on_invitation(self, invitation: Invitation) -> None:
        """Override this, or pass a function to the constructor. By default it declines."""

    async def consider(self, charter: Charter, text: str, name: str) -> None:
        invitation = None
        with suppress(UsageError, ValueError, KeyError, TypeError):  # anyone can send bad terms
            invitation = Invitation(charter, text, name, self)
        if invitation and name in invitation.terms.agents:
            await (self._handler or self.on_invitation)(invitation)


async def join(agent: Any, source: Source | AgentFile, **options: Any) -> Verdict:
    """Add a `ParticipantBehaviour` with these arguments to a SPADE agent, and await its verdict."""
    agent.add_behaviour(behaviour := ParticipantBehaviour(source, **options))
    return await behaviour.verdict()


async def convene(agent: Any, terms: Source, **options: Any) -> Verdict:
    """Add a `RefereeBehaviour` with these arguments to a SPADE agent, and await its verdict."""
    agent.add_behaviour(behaviour := RefereeBehaviour(terms, **options))
    return await behaviour.verdict()


def _signer(key: Key) -> Signer:
    return key if isinstance(key, Signer) else signer_at(Path(key)) if key else Signer()


def _folder_of(key: Key) -> Path | None:
    return Path(key).parent if isinstance(key, str | PathLike) else None


_ARCHIVES: WeakValueDictionary[Path, Archive] = WeakValueDictionary()


def _archive(path: Path, key: Key) -> Archive:
    """The archive of a journal. Only one may write to it, so its dialogues all share that one."""
    signer = _signer(key or path.with_suffix(".key"))
    if not (archive := _ARCHIVES.get(path)):
        journal = Journal(path)
        archive = _ARCHIVES[path] = Archive(journal, signer, registry.protocol)
        finalize(archive, journal.close)
    if archive.signer.key != signer.key:
        raise UsageError(f"the journal {path} is in use with another key")
    return archive
