"""An agent's objections and its ranking or scores, kept in line with what it believes."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby

from moot_agents.deliberation.pooling import PooledBeliefs
from moot_agents.deliberation.repertoire import fitting
from moot_agents.deliberation.valuation import Valuation
from moot_protocols.deliberation import Dialogue, Move, OptionStatus
from moot_protocols.deliberation.moves import MAX_GRADE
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
        valuation: Valuation,
        dialogue: Dialogue,
        is_public: Callable[[Formula], bool],
        bars: Callable[[Literal, Dialogue], bool],
    ) -> None:
        self._name, self._mind, self._dialogue = name, mind, dialogue
        self._valuation, self._bars = valuation, bars
        self._worth = cache(lambda option: valuation.worth(option, dialogue))
        self._rule = dialogue.terms.settings.outcome
        statuses: list[OptionStatus] = ["justifiable"]
        if self._rule not in _AMONG_JUSTIFIABLE:
            statuses.append("defensible")
        in_play = dialogue.requirements.in_play
        self._standing = [
            o for o in dialogue.options_that_are(*statuses) if o in in_play and is_public(o)
        ]
        self._eligible = [o for o in self._standing if not dialogue.consent.rules_out(o)]
        serving = filter(mind.serves_goal, self._eligible)
        self.favourite = max(serving, key=self._worth, default=None)

    def moves(self, sparing: bool) -> Iterator[Move]:
        """If `sparing`, ignore options that cannot beat the favourite, and withdraw no objection.
        Otherwise another agent could use up this one's moves by changing its mind repeatedly."""
        by, objections = self._name, self._dialogue.consent.objections
        matters = self._threatens if sparing else lambda option: True
        objected = {option for option in self._standing if by in objections.get(option, ())}
        unwanted = dict.fromkeys(filter(self.is_unwanted, self._standing))
        if fresh := [option for option in unwanted if option not in objected and matters(option)]:
            yield Move(by=by, act="object", about=fitting(fresh))
        stale = dict.fromkeys(o for o in self._standing if o in objected and o not in unwanted)
        if stale and not sparing:
            yield Move(by=by, act="withdraw", about=fitting(stale))
        # Under `utility`, its own score may be what makes an option win.
        counts = (
            self._worth if self._rule == "utility" else self._dialogue.preferences[by].__contains__
        )
        contenders = [o for o in self._eligible if o not in stale and (counts(o) or matters(o))]
        yield from (
            self._scores(contenders) if self._rule == "utility" else self._ranking(contenders)
        )

    def grades(self, sparing: bool) -> Iterator[Move]:
        """For the options that tie, how far each goes towards the best of them. Doing nothing
        counts as a further option, so that a small difference stays small."""
        dialogue, tied = self._dialogue, self._dialogue.winners()
        if len(tied) < 2 or self._rule == "utility" or dialogue.terms.settings.edition == 1:
            return
        worths = {option: self._worth(option) for option in fitting(tied, each=10)}
        best, stated = max(worths.values()), dialogue.grades[self._name]
        if sparing and worths[tied[0]] == best:
            return
        span = (max(best, 0) - min(*worths.values(), 0)) or 1
        grades = {o: round(MAX_GRADE * (1 - (best - worth) / span)) for o, worth in worths.items()}
        if grades != stated and (stated or len(set(grades.values())) > 1):
            yield Move(by=self._name, act="grade", scores=grades)

    def threats(self) -> Iterator[Literal]:
        """The options that would beat the favourite; with no favourite, none."""
        return filter(self._threatens, self._eligible if self.favourite else ())

    def is_unwanted(self, option: Literal) -> bool:
        """Worse than nothing, or worthless, or justifiable in spite of what the agent knows."""
        mind, worth = self._mind, self._worth(option)
        if self._bars(option, self._dialogue):
            return True
        if (is_harmful := self._valuation.is_harmful(worth)) or mind.serves_goal(option):
            return is_harmful
        dialogue = self._dialogue
        if dialogue.status(option) != "justifiable":  # indifference is no ground for a veto
            return not (mind.worth(option) or dialogue.terms.has_veto(self._name))
        if mind.doubts_goal(option):
            return mind.opposes(option, dialogue.inquiry)
        return not mind.worth(option)

    def _threatens(self, option: Literal) -> bool:
        favourite = self.favourite
        return favourite in (None, option) or beats(option, favourite or "", self._dialogue)

    def _scores(self, options: Sequence[Literal]) -> Iterator[Move]:
        stated, worth = self._dialogue.scores[self._name], self._worth
        if changed := [option for option in options if stated.get(option, 0) != worth(option)]:
            scores = {option: worth(option) for option in fitting(changed, each=30)}
            yield Move(by=self._name, act="score", scores=scores)

    def _ranking(self, options: Sequence[Literal]) -> Iterator[Move]:
        worth, order = self._worth, self._dialogue.preferences[self._name]
        best_first = fitting(sorted(options, key=worth, reverse=True), each=5)
        tiers = [list(tier) for _, tier in groupby(best_first, key=worth)]
        # A verdict on a question says who wanted the winner, even if it has no rival left.
        has_a_say = bool(self._dialogue.terms.question and self._valuation.ranks and options)
        must_speak = has_a_say or (self._rule == "unanimous" and len(options) > 1)
        if (must_speak and not order.tiers) or not order.agrees_with(tiers):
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
