"""Names options best first, and proposes those that would win, until no other can.

An agent with options left makes a `survey`. Whoever ranks options then polls its places for those
in play, with a bound for all the rest, and suggests the next that it would prefer to the leader.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice, takewhile
from math import inf

from moot_agents.deliberation.best_first import BestFirst
from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.contenders import Places, contenders
from moot_agents.deliberation.pooling import PooledBeliefs
from moot_agents.deliberation.repertoire import fitting
from moot_agents.deliberation.valuation import Valuation
from moot_protocols.deliberation import Dialogue, Move, do
from moot_protocols.deliberation.moves import UNVALUED, option_in
from moot_protocols.deliberation.outcome import BY_PREFERENCE, alphabetical
from moot_protocols.deliberation.poll import digest
from moot_protocols.deliberation.rulings import owing
from moot_protocols.deliberation.syllogism import doubts_goal
from moot_protocols.logic import Literal


class Shortlist:
    """One agent's part in finding the winner of a list without naming all of it."""

    def __init__(
        self,
        name: str,
        brief: Brief,
        mind: PooledBeliefs,
        valuation: Valuation,
        others_queues: Callable[[Dialogue], Iterable[BestFirst]],
    ) -> None:
        self._name, self._brief, self._mind, self._valuation = name, brief, mind, valuation
        self._others_queues = others_queues
        self._suggested = self._last_batch = 0
        """How many options the agent has suggested, and when it last named or suggested any."""
        self._requested: list[Literal] = []
        """Those of its options that another agent has suggested."""
        self._fails_openly: dict[Literal, tuple[int, bool]] = {}
        """For an option, a version of what was said, and whether that shows it to fail the goal."""
        self._others_suggest = self._is_stalled = self._has_surveyed = False
        """Whether another agent has ever suggested an option, whether none has since this one's
        last survey, and whether that survey is in this turn."""

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        is_own = move.by == self._name
        if move.act == "skip":
            self._is_stalled |= self._has_surveyed
            self._has_surveyed = False
        elif move.act == "survey":
            self._has_surveyed = is_own
        elif is_own and (move.act != "ask" or option_in(move.literals[0])):
            self._suggested += len(move.digests)
            self._last_batch = len(dialogue.moves)
        elif move.act == "suggest":
            self._others_suggest, self._is_stalled = True, False
        self._requested += (o for d in move.digests for o in self._by_digest.get(d, ()))

    @cached_property
    def _by_digest(self) -> dict[str, list[Literal]]:
        options = defaultdict(list)
        for option in self._brief.listed:
            options[digest(option)].append(option)
        return options

    # Proposing

    def opening(self, dialogue: Dialogue) -> Iterator[Literal]:
        """In its first turn, the options that the agent already has a case for, the best first."""
        if dialogue.terms.goal and not dialogue.consent.last_turn[self._name]:
            queue = self._valuation.outlook(dialogue).queue
            first = (option for option, _ in islice(queue.unnamed(dialogue), 1))
            known = dict.fromkeys((*self._brief.nameable(self._brief.singled_out), *first))
            fresh = (o for o in known if o in self._brief.listed and o not in dialogue.proposals)
            serving = sorted(filter(self._mind.serves_goal, fresh), key=alphabetical)
            worths = dict(zip(serving, self._valuation.prospects(serving, dialogue), strict=True))
            wanted = (
                option for option in serving if not self._valuation.is_harmful(worths[option])
            )
            yield from sorted(wanted, key=worths.__getitem__, reverse=True)

    def proposals(self, dialogue: Dialogue) -> Iterator[Move]:
        """For a dialogue that has settled: the own options that would win, or tie."""
        rule, state = dialogue.terms.settings.outcome, dialogue.requirements
        own = (o for o in state.in_play if o in self._brief.listed and o not in dialogue.proposals)
        if not (fresh := [o for o in own if self._may_win(o, dialogue)]) or _is_pending(dialogue):
            return
        rivals = dialogue.eligible("justifiable")
        rivals += dialogue.eligible("defensible") if rule == "vote" else ()
        worths = self._worths([*rivals, *fresh], dialogue)
        # An agent puts forward what it would rather do without only to keep out something worse.
        least = min((worths[leader] for leader in dialogue.winners()[:1]), default=inf)
        for option in fresh:
            if self._valuation.is_harmful(worths[option]) and (
                worths[option] <= least or dialogue.terms.has_veto(self._name)
            ):
                del worths[option]
        best = [option for option in fresh if option in worths]
        if rule in BY_PREFERENCE and self._name in dialogue.poll.callers:  # others' views are known
            best = contenders(self._places(worths, dialogue), rivals, rule == "unanimous")
        yield from (Move(by=self._name, act="propose", about=option) for option in best)

    def _may_win(self, option: Literal, dialogue: Dialogue) -> bool:
        objectors = set(dialogue.poll.objectors(option)) - {self._name}
        if not dialogue.requirements.are_met(option) or dialogue.consent.suffice(objectors):
            return False
        is_vote = dialogue.terms.settings.outcome == "vote"
        return self._mind.serves_goal(option) or (is_vote and self._mind.worth(option) > 0)

    def _worths(self, options: list[Literal], dialogue: Dialogue) -> dict[Literal, float]:
        return dict(zip(options, self._valuation.prospects(options, dialogue), strict=True))

    def _places(self, worths: Mapping[Literal, float], dialogue: Dialogue) -> dict[Literal, Places]:
        settings, poll = dialogue.terms.settings, dialogue.poll
        voters = {by: poll.places[by] for by in poll.rest} | {self._name: worths}
        if settings.authority:
            voters = {settings.authority: voters.get(settings.authority, {})}
        places = {o: tuple(p.get(o, UNVALUED) for p in voters.values()) for o in worths}
        if settings.outcome == "utility":
            return {option: (round(sum(each), 9),) for option, each in places.items()}
        return places

    # Naming

    def inquiries(self, dialogue: Dialogue) -> Iterator[Move]:
        """The agent's first option and first survey, and its answers to the others' surveys and
        suggestions."""
        callers = dialogue.poll.callers
        if requested := [o for o in self._requested if o not in dialogue.inquiry.options]:
            yield Move(by=self._name, act="ask", about=fitting(map(do, requested)))
        is_called = any(id > self._last_batch for by, id in callers.items() if by != self._name)
        is_first = self._brief.listed and not (self._last_batch or self._name in callers)
        is_only = len(self._brief.listed) == 1
        if is_called or is_first:
            yield from self._naming(dialogue, is_stalled=bool(is_first and is_only))
        has_choice = len(self._brief.listed) > 1 and self._name not in callers
        if has_choice and any(option not in dialogue.proposals for option in self._brief.listed):
            yield Move(by=self._name, act="survey")

    def further(self, dialogue: Dialogue) -> Iterator[Move]:
        """For a dialogue that has settled: more options, if one that is unnamed may yet win."""
        named, rest = dialogue.inquiry.options, self._valuation.outlook(dialogue).rest(dialogue)
        unnamed = next((option for option in self._brief.listed if option not in named), None)
        if unnamed is None or _is_pending(dialogue) or self._lead(rest, dialogue) < 0:
            return
        has_helpers = bool(dialogue.poll.rest.keys() - {self._name}) or (
            self._valuation.is_shared(dialogue)
        )
        naming = list(self._naming(dialogue, self._is_stalled or not has_helpers))
        if has_helpers and not self._has_surveyed and (naming or not self._is_stalled):
            yield Move(by=self._name, act="survey")
        yield from naming

    def _naming(self, dialogue: Dialogue, is_stalled: bool) -> Iterator[Move]:
        """A batch that at most doubles the number named. An option that is not the agent's own is
        only suggested. It names one that it does not prefer to the leader only if the others, who
        might, have suggested none."""
        if dialogue.requirements.is_hopeless():
            return
        outlook = self._valuation.outlook(dialogue)
        others = [queue for queue in self._others_queues(dialogue) if any(queue.unnamed(dialogue))]
        if not (others or any(outlook.queue.unnamed(dialogue))):
            return
        leader, settings = _leader(dialogue), dialogue.terms.settings
        to_beat = self._worths([leader], dialogue)[leader] if leader else -inf

        def is_wanted(entry: tuple[Literal, float]) -> bool:
            option, worth = entry[0], outlook.most(entry[1])
            if not (lead := self._lead(worth, dialogue)):
                return self._may_tie(option, dialogue)
            is_preferred = worth > to_beat or settings.outcome == "utility"
            return lead > 0 and (is_stalled or (is_preferred and not outlook.queue.is_level))

        sources: list[Iterator[tuple[Literal, float]]] = []
        if others and self._is_open_for_others(dialogue):
            sources += (queue.unnamed(dialogue) for queue in others)
        if not (sources and outlook.queue.is_level):
            sources.append(takewhile(is_wanted, outlook.queue.unnamed(dialogue)))
        shares = max(len(sources), len(dialogue.poll.rest.keys() | {self._name}))
        # Few of a table's keys may be on a list, so suggestions grow by themselves too.
        size = max(len(dialogue.inquiry.options) // shares, self._suggested // 4, 1)
        if settings.outcome not in BY_PREFERENCE:  # nothing shows what such a rule would choose
            size = len(self._brief.listed)
        batch = {option: None for source in sources for option, _ in islice(source, size)}
        if not self._brief.listed.keys() >= batch.keys():  # it then names its own among them
            yield Move(by=self._name, act="suggest", digests=fitting(map(digest, batch)))
        elif batch:
            yield Move(by=self._name, act="ask", about=fitting(map(do, batch)))

    def _lead(self, worth: float, dialogue: Dialogue) -> float:
        """The best that an unnamed option of this worth to the agent may do against the leader:
        above 0 it may win, at 0 it may tie, and below 0 it loses."""
        settings, leader = dialogue.terms.settings, _leader(dialogue)
        if leader is None or settings.outcome not in BY_PREFERENCE:
            return inf
        leads = self._others_leads(leader, dialogue)
        leads[self._name] = round(worth - self._worths([leader], dialogue)[leader], 9)
        if settings.outcome == "utility":
            return round(sum(leads.values()), 9)
        if settings.authority:
            return leads.get(settings.authority, 0)
        signs = [(lead > 0) - (lead < 0) for lead in leads.values()]
        if settings.outcome == "unanimous":
            return (max(signs) or min(signs)) if dialogue.leader() else -1
        rivals = (option for option in dialogue.eligible("justifiable") if option != leader)
        if sum(signs) < 0 and all(dialogue.margin(leader, rival) > 0 for rival in rivals):
            return -1
        return max(signs) or min(signs)

    def _others_leads(self, leader: Literal, dialogue: Dialogue) -> dict[str, float]:
        poll = dialogue.poll
        others = ((by, rest) for by, rest in poll.rest.items() if by != self._name)
        return {by: rest - poll.places[by].get(leader, UNVALUED) for by, rest in others}

    def _is_open_for_others(self, dialogue: Dialogue) -> bool:
        if (leader := _leader(dialogue)) is None:
            return True
        lead = max(self._others_leads(leader, dialogue).values(), default=-1)
        return lead > 0 or (lead == 0 and len(dialogue.winners()) < 2)

    def _may_tie(self, option: Literal, dialogue: Dialogue) -> bool:
        """One equal is enough to show a tie. Others matter only if they could win it."""
        leader = _leader(dialogue) or ""
        is_objected_to = bool(dialogue.consent.objections.get(leader))
        is_earlier = alphabetical(option) < alphabetical(leader)
        return len(dialogue.winners()) < 2 or is_objected_to or is_earlier

    # Polling

    def polls(self, dialogue: Dialogue) -> Iterator[Move]:
        """The places that have changed, if any agent chooses by them."""
        by, poll, valuation = self._name, dialogue.poll, self._valuation
        is_heeded = bool(poll.callers.keys() - {by}) or (
            by in poll.callers and (self._others_suggest or valuation.is_shared(dialogue))
        )
        is_heeded = (is_heeded and valuation.ranks) or by in poll.rest
        if not (poll.callers and (is_heeded or dialogue.terms.goal or self._mind.merits)):
            return
        in_play = (o for o in dialogue.requirements.in_play if self._is_placed(o, dialogue))
        worths = self._worths(self._brief.nameable(in_play), dialogue)
        unwanted = {
            option
            for option, worth in worths.items()
            if option not in dialogue.proposals
            and (valuation.is_harmful(worth) or self._mind.opposes(option, dialogue.inquiry))
        }
        if not (is_heeded or unwanted):
            return
        rest = valuation.outlook(dialogue).rest(dialogue)
        if dialogue.terms.settings.outcome != "utility":
            scale = {w: -n for n, w in enumerate(sorted({*worths.values(), rest}, reverse=True), 1)}
            worths = {option: scale[worth] for option, worth in worths.items()}
            rest = rest if rest == inf else scale[rest]
        changed = [o for o, place in worths.items() if not poll.stands(by, o, place, o in unwanted)]
        if changed or poll.rest.get(by) != rest:
            scores = {option: worths[option] for option in fitting(changed, each=35, copies=2)}
            fields = {"scores": scores, "about": [o for o in scores if o in unwanted]}
            given = {key: value for key, value in fields.items() if value}
            yield Move(by=by, act="poll", rest=None if rest == inf else rest, **given)

    def _is_placed(self, option: Literal, dialogue: Dialogue) -> bool:
        """An option needs no place once all can see that it fails the mutual goal."""
        goal = dialogue.terms.goal
        if self._mind.serves_goal(option) or dialogue.terms.settings.outcome == "vote":
            return True
        if not self._mind.doubts_goal(option):
            return option not in dialogue.proposals
        said = dialogue.inquiry.theory
        version, is_plain = self._fails_openly.get(option, (None, False))
        if version != said.version_under(option):
            is_plain = doubts_goal(said, option, goal)
            self._fails_openly[option] = said.version_under(option), is_plain
        return not is_plain


def _leader(dialogue: Dialogue) -> Literal | None:
    """Under `unanimous`, proposals on which the agents disagree leave no leader, and end the
    search all the same."""
    if dialogue.terms.settings.outcome == "unanimous" and not dialogue.leader():
        return next(iter(dialogue.eligible("justifiable")), None)
    return dialogue.leader()


def _is_pending(dialogue: Dialogue) -> bool:
    """Whether some option in play still waits for an answer."""
    state = dialogue.requirements
    return state.is_hopeless() or any(owing(option, state) for option in state.in_play)
