"""A deliberation as the terminal and the page show it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, ClassVar, Self

import moot_protocols
from moot_protocols import Branch, Panel, Tree
from moot_protocols.deliberation.aif import to_aif
from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.explanation import Explanation
from moot_protocols.deliberation.moves import REMARKS, Move
from moot_protocols.deliberation.overview import Overview
from moot_protocols.deliberation.tables import Tables
from moot_protocols.deliberation.wording import clause, structure
from moot_protocols.logic import Literal
from moot_protocols.prose import listing
from moot_protocols.view import RULED_OUT, Block, Graft
from moot_protocols.words import PlainWords

_ROUTINE = ("skip", "survey", "suggest", "poll", "seek", "hold")
_OPEN = "not ruled out"
"""The status of an option that needs no argument: with no goal, or before it is proposed."""


class View(moot_protocols.View[Dialogue]):
    """A deliberation in sentences, proposal trees and tables."""

    TERMS_OF_ART: ClassVar[Mapping[str, str]] = {
        "justifiable": "no challenge to it is left unanswered",
        "defensible": "a challenge to it is still unanswered",
        "invalid": "given up by the agent that proposed it",
        "concede": "to accept another's point for good",
        "vouch": "to give one's word for a fact, with no further reason",
        "surrender": "to give up disputing a point",
        "veto": "the right to rule an option out alone",
        "quorum": "the agents who must have had their say before anything is decided",
    }

    def plain(self) -> Self:
        view, terms = type(self)(self.dialogue), self.dialogue.terms
        options = self.dialogue.inquiry.options
        view.words = PlainWords(terms.words, terms.agents, options, are_verbatim=not terms.goal)
        return view

    @cached_property
    def _tables(self) -> Tables:
        return Tables(self.dialogue, self.words)

    def topic(self) -> str:
        terms = self.dialogue.terms
        if terms.question:
            return (
                f"{listing(terms.agents)} take up the question: {' '.join(terms.question.split())}"
            )
        return f"{listing(terms.agents)} look for a way to achieve {self.words.quoted(terms.goal)}."

    def sentence(self, move_id: int) -> str:
        text = clause(self.dialogue, move_id, self.words, names_target=True)
        return text if text.endswith(('."', '?"', '!"')) else f"{text}."

    def target(self, move_id: int) -> int | None:
        return self.dialogue.moves[move_id - 1].to

    def remarks(self) -> Iterator[str]:
        move: Move = self.dialogue.moves[-1]
        if move.to in self.dialogue.nodes:
            option = self.dialogue.target(move).option
            status = self._status(option)
            if status not in (self.dialogue.status_before, RULED_OUT, _OPEN):
                yield f"{self.words.name(option)} is now {status}"
        elif move.act in ("object", "withdraw"):
            consent = self.dialogue.consent
            for option in move.literals:
                others = consent.objections[option].keys() - {move.by}
                if consent.suffice({*others, move.by}) and not consent.suffice(others):
                    since = "now" if move.act == "object" else "no longer"
                    yield f"{self.words.name(option)} is {since} ruled out"

    def is_routine(self, move_id: int) -> bool:
        move = self.dialogue.moves[move_id - 1]
        return move.act in _ROUTINE and not (move.forfeit or (move.act == "poll" and move.unwanted))

    def panels(self) -> Iterator[Panel]:
        branches: dict[int, Branch] = {}
        roots: dict[Literal, list[Branch]] = {option: [] for option in self.dialogue.proposals}
        for id, move in enumerate(self.dialogue.moves, 1):
            if option := self._tree_of(id):
                branches[id] = self._branch(id)
                parent = branches.get(move.to or 0)
                (parent.children if parent else roots.setdefault(option, [])).append(branches[id])
        for option, found in roots.items():
            yield from (Tree(self.words.name(option), self._status(option), root) for root in found)
        yield from self.redrawn()

    def _tree_of(self, id: int) -> Literal | None:
        """The option under which a move is drawn. A reason or question in plain words begins a
        tree beside the option's proposal, and its answers hang from it."""
        dialogue, move = self.dialogue, self.dialogue.moves[id - 1]
        if node := dialogue.nodes.get(move.to or id):
            return node.option
        return dialogue.discussion.option_of[id] if move.act in REMARKS else None

    def graft(self) -> Graft | None:
        id, move = len(self.dialogue.moves), self.dialogue.moves[-1]
        if not (option := self._tree_of(id)):
            return None
        flips = self._flips(id, move) if move.to in self.dialogue.nodes else 0
        return Graft(self._branch(id), self.words.name(option), self._status(option), flips)

    def statuses(self) -> dict[str, str]:
        dialogue = self.dialogue
        drawn = [option for option, roots in dialogue.proposals.items() if any(r.id for r in roots)]
        about = dialogue.discussion.about
        drawn += (o for o in dialogue.inquiry.options if any(r.kind != "said" for r in about(o)))
        return {self.words.name(option): self._status(option) for option in drawn}

    def _status(self, option: Literal) -> str:
        dialogue = self.dialogue
        if dialogue.consent.rules_out(option) or dialogue.requirements.unmet(option):
            return RULED_OUT
        is_argued = dialogue.terms.goal and option in dialogue.proposals
        return dialogue.status(option) if is_argued else _OPEN

    def _flips(self, id: int, move: Move) -> int:
        """How many moves, from the latest reply's target upwards, went from in to out or back."""
        target = self.dialogue.target(move)
        if id in self.dialogue.nodes:
            path, flips, came_in = target.path(), 0, True
        elif self._settles(move) and target.attackers_in:
            path, flips, came_in = target.parent.path() if target.parent else iter(()), 1, True
        else:
            return 0
        for node in path:
            if node.surrendered or node.attackers_in != came_in:
                break
            flips, came_in = flips + 1, not came_in
        return flips

    def _settles(self, surrender: Move) -> bool:
        """Whether this surrender is the one that made its target surrendered."""
        target = self.dialogue.target(surrender)
        in_full = surrender.act != "concede" or surrender.about == target.move.about
        return target.surrendered and in_full and surrender.by != target.move.by

    def _branch(self, id: int) -> Branch:
        label, node = clause(self.dialogue, id, self.words), self.dialogue.nodes.get(id)
        if node is None:
            return Branch(id, label)
        return Branch(
            id, label, "in" if node.is_in else "out", [], structure(self.dialogue, node, self.words)
        )

    def redrawn(self) -> Iterator[Panel]:
        return self._tables.current()

    def headline(self) -> str:
        outcome = self.dialogue.outcome()
        return self.words.name(outcome) if outcome else "no decision"

    def overview(self) -> Iterable[Block]:
        return Overview(self.dialogue, self.words)

    def explanation(self) -> Iterable[str]:
        return Explanation(self.dialogue, self.words)

    def aif(self) -> dict[str, Any]:
        return to_aif(self.dialogue)
