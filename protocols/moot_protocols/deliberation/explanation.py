"""Why the winner won, what holds each loser back, and what was left unsaid."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from typing import get_args

from moot_protocols.declaration import wording
from moot_protocols.deliberation.dialogue import Dialogue, OptionStatus
from moot_protocols.deliberation.hindsight import Hindsight, is_open, playable, standing
from moot_protocols.deliberation.moves import Move, do
from moot_protocols.deliberation.outcome import OUTCOME_RULES
from moot_protocols.deliberation.phrases import is_vouching
from moot_protocols.deliberation.testimony import Testimony, names
from moot_protocols.deliberation.tree import Node
from moot_protocols.deliberation.wording import case, clause, stance
from moot_protocols.logic import Literal
from moot_protocols.prose import counted, listing
from moot_protocols.words import Words

# Past these limits an explanation only counts the rest, which the panels show in full.
MAX_WINNING_MOVES = 25
MAX_LOSERS = 30
MAX_OBJECTIONS = 3
MAX_REPLIES = 2
_MAX_INDENT = 8


class Explanation:
    """The reasons for a dialogue's outcome, a line at a time."""

    def __init__(self, dialogue: Dialogue, words: Words) -> None:
        self._words, self._name = words, words.name
        self._dialogue = dialogue
        self._winners = dialogue.winners()
        self._hindsight = Hindsight(dialogue)
        self._testimony = Testimony(dialogue, words)

    def __iter__(self) -> Iterator[str]:
        if self._dialogue.terms.goal:  # with none, no option stands or falls by its tree
            yield from self._options()
        yield from self._testimony.contradictions()
        yield from self._testimony.sole_words()
        if not self._testimony.bearing():  # or the overview has it
            yield from self._testimony.unanswered()
        yield from self._testimony.told()

    def _options(self) -> Iterator[str]:
        dialogue, name = self._dialogue, self._dialogue.terms.settings.outcome
        rule = wording(OUTCOME_RULES[name])
        if self._words.is_plain and rule.startswith("The "):
            yield f"The choice goes to the {rule[4:]}"
        else:
            yield f'The outcome rule is "{name}". {rule}'.rstrip()
        if not dialogue.proposals:
            yield "Nothing was proposed."
        elif not self._winners:
            yield "There is none." if self._words.is_plain else "No option meets it."
        for winner in self._winners[:1]:
            yield from self._who_is_missing(winner)
            yield from self._why_it_leads(winner)
            yield from self._testimony.consequences(winner)
            yield from self._in_hindsight(winner)
        by_status = (
            o for status in get_args(OptionStatus) for o in dialogue.options_that_are(status)
        )
        losers = [option for option in by_status if option not in self._winners[:1]]
        for option in losers[:MAX_LOSERS]:
            yield from self._why_it_lost(option)
            yield from self._in_hindsight(option)
        if rest := len(losers[MAX_LOSERS:]):
            yield f"The trees show {counted(rest, 'more option')}."
        yield from self._testimony.unproposed()

    def _who_is_missing(self, leader: Literal) -> Iterator[str]:
        dialogue, terms = self._dialogue, self._dialogue.terms
        if not (missing := dialogue.missing()):
            return
        since = f"in which to oppose {self._name(leader)} since move {dialogue.last_news(leader)}"
        if dialogue.turn:
            yield f"{names(missing)} {_verb(missing, 'has', 'have')} yet to have a turn {since}."
        elif dialogue.consent.has_quorum(missing):
            yield f"{names(missing)} had no real turn {since}, but the others make the quorum."
        else:
            yield f"There is no quorum: {names(missing)} had no real turn {since}."
            if vetoers := [agent for agent in missing if agent in terms.vetoers]:
                yield f"  No decision is made without {names(vetoers)}, with a veto."
            else:
                yield f"  A decision needs {counted(terms.quorum, 'agent')}."
            if spent := [agent for agent in missing if dialogue.consent.moves_left(agent) <= 0]:
                yield f"  {names(spent)} ran out of moves, at {terms.share:,}: raise max_moves."

    def _why_it_leads(self, winner: Literal) -> Iterator[str]:
        dialogue = self._dialogue
        if dialogue.outcome() is None:
            lead = f"{self._name(winner)} would otherwise have won"
        else:
            lead = f"{self._name(winner)} {'wins' if dialogue.finished else 'leads so far'}"
        roots = dialogue.proposals[winner]
        root = max(roots, key=lambda root: root.is_in)
        objectors = list(dialogue.consent.objections.get(winner, ()))
        if not root.is_in and dialogue.status(winner) == "justifiable":
            yield f"{lead}: all who challenged it have since ranked it first."
        elif not root.is_in:
            yield f"{lead}, although it is not justifiable:"
            yield from self._objections(standing(dialogue, winner))
        elif opposed := [n for r in roots if not r.is_in for n in r.winning_parts() if n.is_in]:
            yield f"{lead} as proposed in move {root.id}, but this stands against another proposal:"
            yield from (f"  {self._numbered(node)}" for node in opposed[:MAX_OBJECTIONS])
        elif any(root.attackers for root in roots):
            attack = "challenge" if objectors else "objection"
            yield f"{lead}, and every {attack} to it was answered:"
            yield from self._defence(max(roots, key=lambda root: len(root.attackers)))
        else:
            is_clear = not objectors and not dialogue.missing()
            yield f"{lead}, and {'nobody objected to it' if is_clear else 'was not challenged'}."
        if objectors:
            yield f"  {_object(objectors)} to it, which is neither a majority nor a veto."

    def _defence(self, root: Node) -> Iterator[str]:
        part = list(root.winning_parts(just_one=True))
        # The deepest moves are left out first, so that each challenge to the proposal is shown.
        shown = set(sorted(part, key=lambda node: node.depth)[:MAX_WINNING_MOVES])
        for node in filter(shown.__contains__, part):
            yield "  " * min(node.depth + 1, _MAX_INDENT) + self._numbered(node)
        if rest := len(part) - len(shown):
            yield f"  The defence goes on for {counted(rest, 'more move')}."

    def _why_it_lost(self, option: Literal) -> Iterator[str]:
        dialogue, consent = self._dialogue, self._dialogue.consent
        status, root = dialogue.status(option), dialogue.proposals[option][0]
        name, objectors = self._name(option), list(consent.objections.get(option, ()))
        if not dialogue.requirements.are_met(option):
            yield f"{name} is {status}, but is not shown to meet the requirements."
        elif consent.rules_out(option):
            vetoers = consent.vetoes(option)
            why = (
                f"{_object(vetoers)}, with a veto"
                if vetoers
                else f"{_object(objectors)}, a majority"
            )
            yield f"{name} is {status}, but ruled out: {why}."
            objectors = [agent for agent in objectors if vetoers and agent not in vetoers]
        elif status == "justifiable":
            yield f"{name} is justifiable."
        elif status == "invalid":
            yield f"{name} is invalid: {root.move.by}, who proposed it, dropped it."
        elif dialogue.terms.settings.outcome == "vote":
            yield f"{name} is defensible. This stands against it:"
        else:
            loses = " and so cannot win" if self._words.is_plain else ""
            yield f"{name} is only defensible{loses}, for this stands against it:"
        if objectors:
            yield f"  {_object(objectors)} to it."
        if status == "justifiable":
            yield from self._testimony.consequences(option)
        else:
            nodes = standing(dialogue, option)
            if not any(node.argument for node in nodes):
                yield from self._testimony.against(option)
            yield from self._objections(nodes, 1 if status == "invalid" else MAX_OBJECTIONS)

    def _objections(self, nodes: list[Node], most: int = MAX_OBJECTIONS) -> Iterator[str]:
        # First the objections to the proposal itself, then the unanswered moves that uphold them.
        nodes.sort(key=lambda node: (node.depth > 1, bool(node.attackers), node.depth))
        distinct: dict[Hashable, Node] = {}
        for node in nodes:
            distinct.setdefault(node.content, node)
        shown = list(distinct.values())[:most]
        for node in sorted(shown, key=lambda node: node.id):
            yield f"  {self._numbered(node)}"
            yield f"    {self._remedy(node)}"
        if rest := len(nodes) - len(shown):
            yield f"  Its tree holds {counted(rest, 'more standing objection')}."

    def _remedy(self, node: Node) -> str:
        if node.surrendered:
            return "No reply can overturn it: all the others have surrendered to it."
        if not is_open(self._dialogue, node):
            return "The rules allow no reply to it as things stand."
        replies = listing(islice(self._replies(node), MAX_REPLIES), "or")
        if node.first_unmoved() is None:
            return (
                f"To overturn it, {replies}. That would make {self._name(node.option)} justifiable."
            )
        return f"To overturn it, {replies}."

    def _replies(self, node: Node) -> Iterator[str]:
        dialogue, act = self._dialogue, node.move.act
        if act == "reject":
            yield f"ask why {self._name(node.option)} should be rejected"
        for premise in dialogue.questionable(node):
            if playable(dialogue, node, "why", about=premise):
                yield f"ask why {self._words.quoted(premise)}"
                break
        claims = dialogue.claims_against(node)
        if act == "why" and playable(dialogue, node, "argue", about=claims[0], because=claims):
            yield f"vouch for {self._words.quoted(claims[0])}"
        tried = {attacker.move.about for attacker in node.attackers if attacker.argument}
        claims.reverse()  # the claim itself first, and undercutters last
        for claim in sorted(claims, key=lambda claim: claim.startswith("~(")):
            verb = "argue anew" if claim in tried else "argue"
            yield f"{verb} {stance(claim, node.option, self._words)}"

    def _in_hindsight(self, option: Literal) -> Iterator[str]:
        """Lines for an option on which the dialogue and grounded semantics disagree."""
        hindsight = self._hindsight
        justified = hindsight.justifies(option)
        if justified == (self._dialogue.status(option) == "justifiable"):
            return
        basis = "" if self._words.is_plain else " (grounded semantics)"
        verb = "justify" if justified else "do not justify"
        name = self._name(option)
        yield f"  Yet the arguments spoken, taken together, {verb} {name}{basis}."
        if move := hindsight.unplayed(option):
            yield f"    Left unplayed: {self._unplayed(move, option)}."
        elif not justified and not hindsight.has_case(do(option), option):
            yield "    Nobody gave an argument for it, and no demand for one stands."
        else:
            yield (
                "    No unplayed argument was found: the difference comes from a question, "
                "a rejection, a surrender or the limits on replies."
            )

    def _unplayed(self, move: Move, option: Literal) -> str:
        reply = (
            f"vouch for {self._words.quoted(move.literal)}"
            if is_vouching(move)
            else f"argue {case(move, option, self._words)}"
        )
        spoken = self._dialogue.inquiry.spoken
        sources = sorted({spoken[formula] for formula in move.because if formula in spoken})
        origin = listing(f"move {id}" for id in sources) if sources else "the agreed terms"
        return f"in reply to move {move.to}, {reply} (from {origin})"

    def _numbered(self, node: Node) -> str:
        surrendered = ", and all the others surrender to it" if node.surrendered else ""
        return f"{node.id}. {clause(self._dialogue, node.id, self._words)}{surrendered}."


def _verb(subjects: Sequence[str], singular: str, plural: str) -> str:
    return singular if len(subjects) == 1 else plural


def _object(agents: Sequence[str]) -> str:
    return f"{names(agents)} {_verb(agents, 'objects', 'object')}"
