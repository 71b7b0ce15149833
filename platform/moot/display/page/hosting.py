"""The broadcasts of `moot host`: one for each person, one for the host and one for onlookers."""

import asyncio
import json
from contextlib import AbstractContextManager, suppress
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from moot.display.page.recorder import Recorder
from moot.display.page.server import Broadcast
from moot.display.page.visibility import Visibility
from moot.files.scenario import Seating
from moot.seats.brief_in_words import brief_in_words
from moot.seats.menu import Draft
from moot.seats.room import Room
from moot_protocols.model import first_cause, unknown

B = TypeVar("B", bound=BaseModel)


class OnlookerBroadcast(Broadcast):
    """Shows what every seat heard, and who is being waited for."""

    is_hosted = True

    def __init__(self, room: Room, seating: Seating, name: str | None = None) -> None:
        super().__init__()
        self._room, self._name = room, name
        self._status = -1, ""
        visibility = Visibility(private=name is not None, agent=name)
        self.recorder = Recorder(
            self.publish,
            visibility,
            seating,
            lambda by: by in room.people and not room.is_absent(by),
        )
        self._fixed_status: dict[str, Any] = {}

    def status(self) -> str:
        if (version := self._room.version) != self._status[0]:
            self._status = version, json.dumps(self._fixed_status | self._room.status(self._name))
        return self._status[1]


class HostBroadcast(OnlookerBroadcast):
    """Shows no more than an onlooker's, but can hand a seat to its strategy and back."""

    def __init__(self, room: Room, seating: Seating) -> None:
        super().__init__(room, seating)
        self._fixed_status["isHost"] = True
        self.action = self._hand_over

    async def _hand_over(self, body: bytes) -> dict[str, Any]:
        order = _read(_Order, body)
        if order.name not in self._room.people:
            raise ValueError(unknown("person", order.name, self._room.people))
        self._room.set_absent(order.name, order.is_absent)
        return {}


class SeatBroadcast(OnlookerBroadcast):
    """Shows what one seat heard, believes and wants, and takes its moves."""

    def __init__(self, room: Room, seating: Seating, name: str) -> None:
        super().__init__(room, seating, name)
        scenario, self._seat = seating.scenario, name
        brief = brief_in_words(scenario.briefs[name], scenario.terms)
        self._fixed_status |= {"name": name, "brief": brief}
        self.action = self._submit

    def viewing(self) -> AbstractContextManager[None]:
        return self._room.attended(self._seat)

    async def _submit(self, body: bytes) -> dict[str, Any]:
        with suppress(ValidationError):
            _Wake.model_validate_json(body)
            self._room.wake(self._seat)
            return {}
        return await asyncio.wrap_future(self._room.submit(self._seat, _read(Draft, body)))


class _Wake(BaseModel, extra="forbid", strict=True):
    """A seat's request to be asked again, though it was to stay passed."""

    wakes: Literal[True]


class _Order(BaseModel, extra="forbid", strict=True):
    """The host's request to hand a seat to its strategy, or to give it back."""

    name: str
    is_absent: bool


def _read(form: type[B], body: bytes) -> B:
    try:
        return form.model_validate_json(body)
    except ValidationError as error:
        raise ValueError(first_cause(error)) from None
