"""A behaviour for a long-lived agent, which takes dialogues as they come."""

import asyncio
import logging
from collections import OrderedDict
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from spade.behaviour import CyclicBehaviour

from moot_agents.xmpp.account import Stanza
from moot_agents.xmpp.allowance import Allowance
from moot_agents.xmpp.channel import Channel
from moot_agents.xmpp.conversation import Stopped, transmit
from moot_agents.xmpp.participant import SeatFiles
from moot_protocols.acl import Envelope, Leave, Offer
from moot_protocols.moves import RefusalError
from moot_protocols.record import Charter

MAX_UNDECIDED = 100
"""The most invitations that may await a decision. More are dropped, and referees repeat them."""
_REMEMBERED = 4096


class InvitationBehaviour(CyclicBehaviour):  # type: ignore[misc]
    """Runs `consider` on each invitation, in a task of its own, and declines unless it joins.

    It begins with the invitations in `folder`: those that the agent accepted and did not finish.
    """

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__()
        self._folder = folder
        self._charters: asyncio.Queue[tuple[Charter, str] | None] = asyncio.Queue()
        self._tasks: set[asyncio.Task[None]] = set()
        self._considering: set[str] = set()
        self._seen: OrderedDict[tuple[str, str, str], None] = OrderedDict()
        self._allowance_of = lru_cache(maxsize=_REMEMBERED)(lambda jid: Allowance())
        self._channel: Channel | None = None

    async def consider(self, charter: Charter, text: str, name: str) -> None:
        """Join as the agent of that name, or return to decline. `text` is the charter as sent."""

    def forget(self, charter: Charter) -> None:
        """Do not decline this invitation, and consider it anew if it comes again."""
        self._seen.pop(_key(charter), None)

    def match(self, message: object) -> bool:
        return False  # SPADE would give a behaviour with no template every message

    async def on_start(self) -> None:
        self._channel = Channel.of(self.agent)
        self._channel.listeners.insert(0, self._take)
        for path in sorted(self._folder.glob("*.invitation")) if self._folder else ():
            with suppress(OSError, ValueError):  # a crash may have cut it short
                charter = Charter.model_validate_json(text := path.read_bytes().decode())
                # Several agents may share a folder.
                if (files := self._files(charter, text)) and files.invitation == path:
                    self._queue(charter, text)

    async def run(self) -> None:
        try:
            offer = await self._charters.get()
        except asyncio.CancelledError:
            self.kill()  # SPADE would call `run` again
            raise
        if offer:
            self._tasks.add(task := asyncio.create_task(self._answer(*offer)))
            task.add_done_callback(self._tasks.discard)

    def kill(self, exit_code: Any = None) -> None:
        super().kill(exit_code)
        self._charters.put_nowait(None)
        if self._channel and self._take in self._channel.listeners:
            self._channel.listeners.remove(self._take)

    def _take(self, stanza: Stanza) -> bool:
        """Queue a new invitation for `consider`. False if the message is not an invitation."""
        assert self._channel
        if stanza.performative != Offer.PERFORMATIVE:
            return False
        if stanza.thread in self._considering or not self._allowance_of(stanza.sender).spend():
            return True
        try:
            if not isinstance(offer := Envelope.read(stanza.body).content, Offer):
                return False
            charter = Charter.model_validate_json(offer.charter)
        except (RefusalError, ValidationError):
            return False
        admission, routes = charter.admission, self._channel.routes
        is_genuine = (admission.referee, admission.conversation) == (stanza.sender, stanza.thread)
        if is_genuine and self._name_in(charter):
            if _key(charter) in self._seen:
                self._decline(charter)  # it was declined before, and that message was lost
            elif len(self._considering - routes.keys()) < MAX_UNDECIDED:
                self._queue(charter, offer.charter)
        return True

    def _queue(self, charter: Charter, text: str) -> None:
        if charter.admission.conversation not in self._considering:
            self._seen[_key(charter)] = None
            if len(self._seen) > _REMEMBERED:
                self._seen.popitem(last=False)
            self._considering.add(charter.admission.conversation)
            self._charters.put_nowait((charter, text))

    def _name_in(self, charter: Charter) -> str:
        """This agent's seat; empty if it has none."""
        assert self._channel
        return next(
            (n for n, jid in charter.admission.jids.items() if jid == self._channel.jid), ""
        )

    def _files(self, charter: Charter, text: str) -> SeatFiles | None:
        id, name = charter.admission.conversation, self._name_in(charter)
        return SeatFiles.of(self._folder, id, text, name) if self._folder else None

    async def _answer(self, charter: Charter, text: str) -> None:
        assert self._channel
        id = charter.admission.conversation
        try:
            await self.consider(charter, text, self._name_in(charter))
        except Stopped:
            pass
        except Exception:
            if not self.is_killed():
                logging.getLogger("moot").exception('the invitation to "%s" ended in an error', id)
        finally:
            self._considering.remove(id)
        if not self.is_killed() and id not in self._channel.routes and _key(charter) in self._seen:
            self._decline(charter)
            if self._channel.is_up:  # or else the referee is not told, and the seat can be resumed
                for path in self._files(charter, text) or ():
                    path.unlink(missing_ok=True)

    def _decline(self, charter: Charter) -> None:
        assert self._channel
        admission, protocol = charter.admission, str(charter.terms.get("protocol"))
        transmit(self._channel, admission.referee, admission.conversation, protocol, Leave())


def _key(charter: Charter) -> tuple[str, str, str]:
    return charter.admission.referee, charter.admission.conversation, charter.nonce
