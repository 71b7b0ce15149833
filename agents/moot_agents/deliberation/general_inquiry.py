"""An agent's questions, answers, polls and proposals, where rules have variables."""

from collections.abc import Iterator, Sequence
from functools import partial

from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.general_witness import GeneralWitness
from moot_agents.deliberation.pooling import PooledBeliefs
from moot_agents.deliberation.repertoire import fitting
from moot_agents.deliberation.shortlist import FIRST_FLOATED, MAX_SHORT_LIST, Shortlist
from moot_agents.deliberation.surveyor import Surveyor
from moot_agents.deliberation.witness import Contribution
from moot_protocols.deliberation import Dialogue, Move, do
from moot_protocols.deliberation.inquiry import Inquiry
from moot_protocols.deliberation.moves import option_in
from moot_protocols.logic import Formula, Literal, Rule, negate


class GeneralInquiry:
    """To float an option is to ask about it before proposing it. A short list is floated whole.
    Of a long list the best are floated first, and more as those are ruled out."""

    def __init__(self, brief: Brief, mind: PooledBeliefs, witness: GeneralWitness) -> None:
        self._brief, self._mind, self._witness, self._name = brief, mind, witness, witness.name
        self._surveyor = Surveyor(mind, witness)
        self._options = list(filter(brief.is_public, dict.fromkeys(brief.options)))
        self._has_long_list = len(self._options) > MAX_SHORT_LIST
        self._has_floated = False
        """Whether the agent has floated options in this turn."""
        # Caches. They outlast the agent's own tells, surveys and polls, which do not change them.
        self._shortlist: Shortlist | None = None
        self._challengers: list[Literal] | None = None
        self._polls: list[Move] | None = None

    def hear(self, move: Move) -> None:
        is_own = move.by == self._name
        if move.act == "skip":
            self._has_floated = False
        elif is_own and move.act == "poll" and self._polls and move == self._polls[0]:
            del self._polls[0]
        elif not is_own or move.act not in ("tell", "survey"):
            self._has_floated |= is_own and move.act == "ask" and bool(option_in(move.literals[0]))
            self._shortlist = self._challengers = self._polls = None

    def learn(self, formulas: Sequence[Formula]) -> None:
        self._witness.learn(formulas, [negate(f) for f in formulas if not isinstance(f, Rule)])
        self._surveyor.reconsider()
        self._shortlist = self._challengers = self._polls = None

    def proposals(self, dialogue: Dialogue) -> Iterator[Move]:
        """An option is proposed only once it is floated, so that what is known of it gets said."""
        if dialogue.proposed_this_turn and dialogue.terms.settings.one_proposal:
            return
        floated = dialogue.inquiry.options
        if self._has_long_list:
            best = self._best_challengers(dialogue)[:1]
        else:
            fresh = (o for o in self._options if o in floated and o not in dialogue.proposals)
            best = sorted(
                filter(partial(self._is_worth_proposing, dialogue), fresh),
                key=self._mind.worth,
                reverse=True,
            )
        yield from (Move(by=self._name, act="propose", about=o) for o in best if o in floated)

    def _is_worth_proposing(self, dialogue: Dialogue, option: Literal) -> bool:
        """An option of negative worth is proposed only if a worse one would otherwise win."""
        mind, rule = self._mind, dialogue.terms.settings.outcome
        if not mind.serves_goal(option):
            return rule == "vote" and mind.worth(option) > 0
        if rule == "utility" or mind.worth(option) >= 0:
            return True
        leader = dialogue.leader()
        return leader is not None and mind.worth(option) > mind.worth(leader)

    def _best_challengers(self, dialogue: Dialogue) -> list[Literal]:
        if self._challengers is None:
            is_worth_proposing = partial(self._is_worth_proposing, dialogue)
            self._challengers = self._view(dialogue).challengers(is_worth_proposing)
        return self._challengers

    def _view(self, dialogue: Dialogue) -> Shortlist:
        if self._shortlist is None:
            own = self._options if self._has_long_list else ()
            keeps_secrets = bool(self._brief.secret or dialogue.terms.settings.sources)
            self._shortlist = Shortlist(self._name, self._mind, dialogue, own, keeps_secrets)
        return self._shortlist

    def inquiries(self, dialogue: Dialogue) -> Iterator[Move]:
        """The next options to float, then questions, answers and polls."""
        by, inquiry = self._name, dialogue.inquiry
        if options := self._to_float(dialogue):
            yield Move(by=by, act="ask", about=fitting(map(do, options)))
        open_to_all = self._witness.contribution(inquiry)
        surveyed = self._surveyor.contribution(dialogue, self._has_long_list)
        for act, contribution in (("ask", open_to_all), ("survey", surveyed)):
            if contribution.questions:
                yield Move(by=by, act=act, about=fitting(contribution.questions))
        for contribution in (open_to_all, surveyed):
            if answers := _relevant(contribution, inquiry):
                yield Move(by=by, act="tell", because=answers)
        if dialogue.poll.surveys:
            if self._polls is None:
                self._polls = list(self._view(dialogue).polls(self._brief.is_public))
            yield from self._polls[:1]

    def _to_float(self, dialogue: Dialogue) -> list[Literal]:
        floated = dialogue.inquiry.options
        if not self._has_long_list:
            return [option for option in self._options if option not in floated]
        challengers = [] if self._has_floated else self._best_challengers(dialogue)
        if not challengers or challengers[0] in floated:
            return []
        return [o for o in challengers if o not in floated][: max(FIRST_FLOATED, len(floated))]


def _relevant(contribution: Contribution, inquiry: Inquiry) -> list[Formula]:
    """As many answers as fit in a move, less any whose question could not be asked."""
    answers = fitting(contribution.answers)
    idle = set(inquiry.irrelevant(answers))
    return [answer for answer in answers if answer not in idle]
