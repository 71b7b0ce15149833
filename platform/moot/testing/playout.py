"""One dialogue of random legal play, checked before and after every move."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any, NoReturn

from pydantic import ValidationError

from moot.files.scenario import Scenario, Seating
from moot.testing.finding import Nonconformance
from moot.verdict import Verdict
from moot_agents.core.player import Player
from moot_agents.running.runners import BlockingRunner
from moot_agents.strategy import AnyDialogue
from moot_protocols import HIDDEN, IllegalMove, Move

MAX_LENGTH = 2_000
"""Random play that has not ended by now is taken never to end."""

_LISTED_PER_ACT = 12
_DISTORTIONS = 4
_MAX_PROLONGED = 30  # for up to this many moves, random play avoids a move that ends the dialogue
_TRIAL_RATE = 0.1  # a trial replays the whole dialogue


class Playout:
    """One checked dialogue. A move is the strategy's with chance `guidance`, and else random.

    Strategies take part because they reach the moves that a protocol cannot list. Random moves
    are also made from parts of those in `seen`, which grows from one playout to the next.
    """

    def __init__(
        self, scenario: Scenario, random: Random, guidance: float, seen: list[Move]
    ) -> None:
        self.protocol, terms = scenario.protocol, scenario.terms
        self.random, self.guidance = random, guidance
        self.dialogue = self.protocol.open(terms)
        self.copies = {name: self.protocol.open(terms) for name in terms.agents}
        seats = Seating.of(scenario, None, 0).seats() if guidance else ()
        self.runners = {seat.name: BlockingRunner(Player(seat)) for seat in seats}
        for runner in self.runners.values():
            runner.player.is_always_stepwise = True  # a random move may come between any two
        self.refusals = 0
        self._unopened = self.protocol.open(terms)
        self._seen = seen
        self._prolonged = random.randrange(_MAX_PROLONGED)

    def play(self) -> None:
        while name := self.dialogue.turn:
            if len(self.dialogue.moves) >= MAX_LENGTH:
                self._fail("ends", f"random legal play is still going after {MAX_LENGTH:,} moves")
            self._check_decline_and_forfeit(name)
            listed = self._listed(name)
            unlisted = self._try_distortions()
            self._announce(self._choose(name, [*listed, *unlisted]))
        self._check_closed()

    def _fail(self, check: str, detail: str) -> NoReturn:
        raise Nonconformance(check, detail, self.dialogue.moves)

    # Before a move

    def _check_decline_and_forfeit(self, name: str) -> None:
        ways = {"decline": self.copies[name].decline(), "forfeit": self.dialogue.forfeit()}
        for way, move in ways.items():
            if refusal := self.dialogue.refusal(self._sent(move)):
                self._fail("decline", f"{way}() gives ({move}), but {refusal}")

    def _listed(self, name: str) -> list[Move]:
        """What the speaker's own copy lists, which the referee must accept."""
        own, listed = self.copies[name], []
        for act in self.protocol.act_named:
            for move in islice(own.legal_moves(act), _LISTED_PER_ACT):
                if refusal := self.dialogue.refusal(self._sent(move)):
                    self._fail("listed", f"{move.to_json()} is listed as legal, but {refusal}")
                listed.append(move)
        for opening in own.openings():
            if opening.act not in self.protocol.act_named:
                self._fail("listed", f'an opening names "{opening.act}", which is not an act')
        if listed:
            self._seen.append(self.random.choice(listed))
            if self.random.random() < _TRIAL_RATE:
                self._after(self._seen[-1])
        return listed

    def _try_distortions(self) -> list[Move]:
        """Offer moves that are probably illegal; return those that turn out not to be."""
        before, legal = self._state(), []
        for move in self._distortions():
            if self.dialogue.is_legal(move):
                legal.append(move)
                continue
            with suppress(IllegalMove):
                self.dialogue.play(move)
            self.refusals += 1
        if (after := self._state()) != before:
            self._fail("refusal", f"a refused move changed {difference(before, after)}")
        return legal

    def _distortions(self) -> Iterator[Move]:
        """Moves seen before, out of turn or out of place, or with parts of one another."""
        pick, known = self.random.choice, self._seen or [self.dialogue.decline()]
        for _ in range(_DISTORTIONS):
            fields, donor = pick(known).written(), pick(known).written()
            key = pick(list(donor))
            changes: list[dict[str, Any]] = [
                {},
                {key: donor[key]},
                {"act": pick([*self.protocol.act_named, HIDDEN])},
                {"by": pick(self.dialogue.terms.agents)},
                {key: pick([*self.dialogue.terms.agents, "stranger", 0, -1, 10**6, []])},
            ]
            fields |= {"by": self.dialogue.speaker} | pick(changes)
            act = pick(self.protocol.acts)
            parts = donor | fields | {"act": act.name}
            for data in (fields, {key: parts[key] for key in parts if key in act.takes}):
                with suppress(ValidationError):
                    yield self.protocol.move.model_validate(data)

    def _state(self) -> dict[str, Any]:
        dialogue = self.dialogue
        return dialogue.summary() | {
            "the number of moves": len(dialogue.moves),
            "turn": dialogue.turn,
            "stage": dialogue.stage,
            "outcome": json.dumps(dialogue.outcome()),
            "panels": list(dialogue.view.panels()),
        }

    def _choose(self, name: str, legal: list[Move]) -> Move:
        if self.random.random() < self.guidance:
            player = self.runners[name].player
            player.may_speak = True
            self._check_strategy(name)
            player.may_speak = False
            if not player.said:
                self._fail("strategies", f"{name} missed the turn deadline")
            own = player.said[0]
            if refusal := self.dialogue.refusal(self._sent(own)):
                self._fail("strategies", f"{name} chose {own.to_json()}, but {refusal}")
            return own
        by_act: dict[str, list[Move]] = {}
        for move in legal or [self.dialogue.decline()]:
            by_act.setdefault(move.act, []).append(move)
        for moves in self.random.sample(list(by_act.values()), len(by_act)):
            move = self.random.choice(moves)
            if len(self.dialogue.moves) >= self._prolonged or self._after(move).turn:
                break
        return move

    def _after(self, move: Move) -> AnyDialogue:
        trial = self.dialogue.copy()
        trial.play(move)
        return trial

    def _sent(self, move: Move) -> Move:
        """The move as the referee would read it from the wire."""
        try:
            received = self.protocol.move.model_validate_json(move.to_json())
        except ValidationError as error:
            self._fail("wire", f"{move.to_json()} cannot be read back: {error}")
        if received != move:
            self._fail("wire", f"{move!r} is read back from JSON as {received!r}")
        return received

    # After a move

    def _announce(self, move: Move) -> None:
        self._seen.append(move)
        self._add("the referee", self.dialogue, self._sent(move))
        audience, unchanging = self.dialogue.audience(move), self._unopened.audience(move)
        if (audience and set(audience)) != (unchanging and set(unchanging)):
            self._fail("audience", "the last move's audience depends on the moves before it")
        if audience is not None and move.by not in audience:
            self._fail("audience", "the last move's audience leaves out its speaker")
        for name, copy in self.copies.items():
            heard = self.dialogue.is_heard_by(name, move)
            if heard and (refusal := copy.refusal(move)):
                self._fail("audience", f"the referee accepted it, but for {name} {refusal}")
            self._add(name, copy, move, heard)
            mine, true = _progress(copy), _progress(self.dialogue)
            if mine != true:
                check = "audience" if self.protocol.has_audiences else "refusal"
                self._fail(check, f"the referee and {name} differ on {difference(true, mine)}")
            if self.guidance:
                self.runners[name].player.accept(copy.moves[-1:])
                self._check_strategy(name)

    def _add(self, holder: str, dialogue: AnyDialogue, move: Move, heard: bool = True) -> None:
        stage = dialogue.stage
        if heard:
            dialogue.play(move)
            view, id = dialogue.view, len(dialogue.moves)
            _shown(view.sentence(id), view.is_routine(id), *view.remarks())
        else:
            dialogue.play_hidden(move.by)
        if dialogue.stage not in (stage, *self.protocol.stages[stage]):
            step = f'from "{stage}" to "{dialogue.stage}"'
            self._fail("stages", f"for {holder} the stage goes {step}, which is not declared")

    def _check_strategy(self, name: str) -> None:
        self.runners[name].run()
        for note in self.runners[name].player.take_notes():
            if note.kind == "fault":
                self._fail("strategies", f"{name} {note.text}")

    def _check_closed(self) -> None:
        if any(self.dialogue.legal_moves()) or any(self.dialogue.openings()):
            self._fail("listed", "moves are still listed after the end")
        for dialogue in (self.dialogue, *self.copies.values()):
            verdict, view = Verdict(dialogue), dialogue.view
            _shown(view.topic(), *view.panels(), verdict.explain(detail=True), verdict.to_json())


def _progress(dialogue: AnyDialogue) -> dict[str, Any]:
    return {"turn": dialogue.turn, "finished": dialogue.finished}


def _shown(*parts: object) -> None:
    """Does nothing: the check is that computing its arguments raises no exception."""


def difference(one: dict[str, Any], other: dict[str, Any]) -> str:
    """The first key on which two unequal mappings differ, with both values."""
    key = next(k for k in one | other if k not in one or k not in other or one[k] != other[k])
    a, b = one.get(key), other.get(key)
    if isinstance(a, list) and isinstance(b, list):
        a, b = next(((x, y) for x, y in zip(a, b, strict=False) if x != y), (a, b))
    return f"{key}: {a!r:.300} against {b!r:.300}"
