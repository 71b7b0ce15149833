"""An agent's objections and its ranking or scores, kept in line with what it believes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from moot_agents.deliberation.pooling import PooledBeliefs
from moot_agents.deliberation.repertoire import fitting
from moot_protocols.deliberation import Dialogue, Move, OptionStatus
from moot_protocols.logic import Formula, Literal

_AMONG_JUSTIFIABLE = ("status", "unanimous", "authority", "utility")


class Position:
    """The ballots that bring an agent's public position into line with its beliefs.

    Any turn may be the agent's last, so it states its position early and corrects it later.
    """

    def __init__(
        self,
        name: str,
        mind: PooledBeliefs,
        dialogue: Dialogue,
        is_public: Callable[[Formula], bool],
    ) -> None:
        self._name, self._mind, self._dialogue = name, mind, dialogue
        self._rule = dialogue.terms.settings.outcome
        statuses: list[OptionStatus] = ["justifiable"]
        if self._rule not in _AMONG_JUSTIFIABLE:
            statuses.append("defensible")
        self._standing = list(filter(is_public, dialogue.options_that_are(*statuses)))
        self._eligible = [o for o in self._standing if not dialogue.consent.rules_out(o)]
        self.favourite = max(filter(mind.serves_goal, self._eligible), key=mind.worth, default=None)

    def moves(self, sparing: bool) -> Iterator[Move]:
        """If `sparing`, ignore options that cannot beat the favourite, and withdraw no objection.
        Otherwise another agent could use up this one's moves by changing its mind repeatedly."""
        by, objections = self._name, self._dialogue.consent.objections
        matters = self._threatens if sparing else lambda option: True
        objected = {option for option in self._standing if by in objections.get(option, ())}
        unwanted = dict.fromkeys(filter(self._is_unwanted, self._standing))
        if fresh := [option for option in unwanted if option not in objected and matters(option)]:
            yield Move(by=by, act="object", about=fitting(fresh))
        stale = dict.fromkeys(o for o in self._standing if o in objected and o not in unwanted)
        if stale and not sparing:
            yield Move(by=by, act="withdraw", about=fitting(stale))
        order = self._dialogue.preferences[by]
        contenders = [o for o in self._eligible if o not in stale and (o in order or matters(o))]
        yield from (
            self._scores(contenders) if self._rule == "utility" else self._ranking(contenders)
        )

    def threats(self) -> Iterator[Literal]:
        """The options that would beat the favourite; with no favourite, none."""
        return filter(self._threatens, self._eligible if self.favourite else ())

    def _is_unwanted(self, option: Literal) -> bool:
        """Worse than nothing, or worthless, or justifiable in spite of what the agent knows."""
        worth, mind = self._mind.worth(option), self._mind
        if worth < 0 or mind.serves_goal(option):
            return worth < 0
        is_justifiable = self._dialogue.status(option) == "justifiable"
        return not worth or (is_justifiable and mind.doubts_goal(option))

    def _threatens(self, option: Literal) -> bool:
        favourite = self.favourite
        return favourite in (None, option) or beats(option, favourite or "", self._dialogue)

    def _scores(self, options: Sequence[Literal]) -> Iterator[Move]:
        stated, worth = self._dialogue.scores[self._name], self._mind.worth
        if changed := [option for option in options if stated.get(option, 0) != worth(option)]:
            scores = {option: worth(option) for option in fitting(changed, each=30)}
            yield Move(by=self._name, act="score", scores=scores)

    def _ranking(self, options: Sequence[Literal]) -> Iterator[Move]:
        worth, order = self._mind.worth, self._dialogue.preferences[self._name]
        best_first = fitting(sorted(options, key=worth, reverse=True), each=5)
        tiers = [list(tier) for _, tier in groupby(best_first, key=worth)]
        must_speak = self._rule == "unanimous" and len(options) > 1 and not order.tiers
        if must_speak or not order.agrees_with(tiers):
            if len(tiers) > 1 and not worth(tiers[-1][0]):
                tiers.pop()  # what is not listed comes last, and so will any later empty proposal
            yield Move(by=self._name, act="rank", order=tiers)


def beats(rival: Literal, favourite: Literal, dialogue: Dialogue) -> bool:
    """Whether a rival, once justifiable, would win against the favourite as things stand."""
    if dialogue.terms.settings.outcome == "utility":
        lead = dialogue.total_score(rival) - dialogue.total_score(favourite)
    else:
        lead = dialogue.margin(rival, favourite)
    return lead > 0 if lead else dialogue.tie_break(rival) < dialogue.tie_break(favourite)
