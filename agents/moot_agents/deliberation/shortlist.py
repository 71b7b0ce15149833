"""Chooses what to float and what to propose from a list that is too long to propose whole."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice

from moot_agents.deliberation.pooling import PooledBeliefs
from moot_agents.deliberation.repertoire import fitting
from moot_protocols.deliberation import Dialogue, Move
from moot_protocols.logic import Literal

MAX_SHORT_LIST = 25
"""An agent with more options than this floats only the best."""

FIRST_FLOATED = 5
"""Each later batch is as large as all those before it."""


class Shortlist:
    """One agent's view of the candidates, as things stand.

    A candidate that has not been floated is taken to serve the mutual goal. So once none would
    beat the proposals that stand, nothing that is still unknown can change the outcome.
    """

    def __init__(
        self,
        name: str,
        mind: PooledBeliefs,
        dialogue: Dialogue,
        own: Sequence[Literal],
        keeps_secrets: bool,
    ) -> None:
        """`own` are the agent's options that are not secret."""
        self._name, self._mind, self._dialogue, self._own = name, mind, dialogue, own
        self._rule, floated = dialogue.terms.settings.outcome, dialogue.inquiry.options
        self._candidates = list({**dict.fromkeys(own), **dialogue.poll.candidates, **floated})
        # Only a doubt that rests on a secret needs a poll: the others reach the rest themselves.
        self._doubted = set(filter(mind.doubts_goal, floated)) if keeps_secrets else set()

    @cached_property
    def _places(self) -> dict[Literal, float]:
        """The number that a poll gives each candidate. It is the utility only if the outcome is
        by utility. Otherwise it is a rank, on a scale that does not shift with what is in doubt."""
        mind, stake = self._mind, self._mind.stake
        merits = {option: mind.merit(option) for option in self._candidates}
        worths = merits | {option: merits[option] - stake for option in self._doubted}
        if self._rule == "utility":
            return worths
        scale = sorted([*merits.values(), *(merit - stake for merit in merits.values())])
        zero = bisect_left(scale, 0)
        return {option: bisect_left(scale, worth) - zero for option, worth in worths.items()}

    def _is_unwanted(self, option: Literal) -> bool:
        return option in self._doubted or self._mind.merit(option) + self._mind.stake < 0

    def polls(self, is_public: Callable[[Literal], bool]) -> Iterator[Move]:
        """Polls for the places that changed. Its own options are named only if another asks."""
        by, poll, floated = self._name, self._dialogue.poll, self._dialogue.inquiry.options
        own = set(self._own) if any(asker != by for asker, _ in poll.surveys) else set()
        changed = []
        for option, place in self._places.items():
            is_unwanted = self._is_unwanted(option)
            if option in poll.places[by]:
                is_news = not poll.stands(by, option, place, is_unwanted)
            elif option in own:
                is_news = True
            else:
                is_named = option in poll.candidates or option in floated
                is_news = is_named and bool(is_unwanted or (place and self._is_heeded))
            if is_news and is_public(option):
                changed.append(option)
        start = 0
        while batch := fitting(islice(changed, start, None), each=35, copies=2):
            unwanted = list(filter(self._is_unwanted, batch)) or None
            scores = {option: self._places[option] for option in batch}
            yield Move(by=by, act="poll", scores=scores, about=unwanted)
            start += len(batch)

    @cached_property
    def _is_heeded(self) -> bool:
        """Whether another agent has made a survey, and so may choose by this agent's polls."""
        return any(asker != self._name for asker, _ in self._dialogue.poll.surveys)

    def challengers(self, is_worth_proposing: Callable[[Literal], bool]) -> list[Literal]:
        """The own options that may yet beat every standing proposal, the most promising first."""
        dialogue, floated = self._dialogue, self._dialogue.inquiry.options
        standing = dialogue.eligible("justifiable", "defensible")
        rivals = [o for o in standing if self._mind.serves_goal(o) or self._stands_anyway(o)]
        places = {**dialogue.poll.places, self._name: self._places}
        found = [
            option
            for option in self._own
            if option not in dialogue.proposals
            and all(self._beats(option, rival, places, len(rivals)) for rival in reversed(rivals))
            and not dialogue.consent.suffice(self._objectors(option))
            and (option not in floated or is_worth_proposing(option))
        ]
        return sorted(found, key=lambda option: -sum(p.get(option, 0) for p in places.values()))

    def _stands_anyway(self, option: Literal) -> bool:
        return option in self._doubted and self._dialogue.status(option) == "justifiable"

    def _objectors(self, option: Literal) -> list[str]:
        objections = self._dialogue.poll.objections
        others = [by for by in objections if by != self._name and objections[by].get(option)]
        return [*others, self._name] if self._is_unwanted(option) else others

    def _beats(
        self,
        option: Literal,
        rival: Literal,
        places: Mapping[str, Mapping[Literal, float]],
        rivals: int,
    ) -> bool:
        leads = {by: p.get(option, 0) - p.get(rival, 0) for by, p in places.items()}
        if authority := self._dialogue.terms.settings.authority:
            lead = leads[authority]
        elif self._rule == "utility":
            lead = round(sum(leads.values()), 9)
        elif self._rule == "unanimous" and rivals == 1:
            lead = max(leads.values())  # so that a lone proposal is not unanimous by default
        else:
            lead = sum((lead > 0) - (lead < 0) for lead in leads.values())
        return lead > 0 if lead else len(self._objectors(option)) < len(self._objectors(rival))
