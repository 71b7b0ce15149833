"""Why the winner won, what holds each loser back, and what was left unsaid."""

from collections.abc import Hashable, Iterator
from itertools import islice
from typing import get_args

from moot_protocols.declaration import wording
from moot_protocols.deliberation.dialogue import Dialogue, OptionStatus
from moot_protocols.deliberation.hindsight import Hindsight, is_open, playable, standing
from moot_protocols.deliberation.moves import Move, do
from moot_protocols.deliberation.outcome import OUTCOME_RULES
from moot_protocols.deliberation.tree import Node
from moot_protocols.deliberation.wording import case, clause, is_vouching, stance
from moot_protocols.logic import Literal
from moot_protocols.view import counted, listing

# Past these an explanation counts the rest, which the trees show in full.
MAX_WINNING_MOVES = 25
MAX_OBJECTIONS = 3
MAX_REPLIES = 2
_MAX_INDENT = 8


class Explanation:
    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self._winners = dialogue.winners()
        self._hindsight = Hindsight(dialogue)

    def __iter__(self) -> Iterator[str]:
        dialogue, name = self._dialogue, self._dialogue.terms.settings.outcome
        yield f'The outcome rule is "{name}". {wording(OUTCOME_RULES[name])}'.rstrip()
        if not dialogue.proposals:
            yield "Nothing was proposed."
        elif not self._winners:
            yield "No option meets it."
        for winner in self._winners[:1]:
            yield from self._why_it_won(winner)
            yield from self._in_hindsight(winner)
        for status in get_args(OptionStatus):
            for option in dialogue.options_that_are(status):
                if option not in self._winners[:1]:
                    yield from self._why_it_lost(option)
                    yield from self._in_hindsight(option)

    def _why_it_won(self, winner: Literal) -> Iterator[str]:
        if len(self._winners) > 1:
            yield f"{listing(self._winners)} tie, and {winner} was proposed first."
        root = max(self._dialogue.proposals[winner], key=lambda root: root.is_in)
        if not root.is_in:
            yield f"{winner} wins although it is not justifiable:"
            yield from self._objections(winner)
        elif not root.attackers:
            yield f"{winner} wins, and nobody objected to it."
        else:
            yield f"{winner} wins, and every objection to it was answered:"
            part = list(root.winning_parts(just_one=True))
            # A long part is cut from below, so that each objection to the proposal is seen.
            shown = set(sorted(part, key=lambda node: node.depth)[:MAX_WINNING_MOVES])
            for node in filter(shown.__contains__, part):
                yield "  " * min(node.depth + 1, _MAX_INDENT) + self._numbered(node)
            if rest := len(part) - len(shown):
                yield f"  The defence goes on for {counted(rest, 'more move')}."

    def _why_it_lost(self, option: Literal) -> Iterator[str]:
        status, root = self._dialogue.status(option), self._dialogue.proposals[option][0]
        if status == "justifiable":
            yield f"{option} is justifiable{self._tally(option)}."
            return
        if status == "invalid":
            yield f"{option} is invalid: {root.move.by}, who proposed it, dropped it."
        else:
            yield f"{option} is only defensible, for this stands against it:"
        yield from self._objections(option)

    def _tally(self, option: Literal) -> str:
        if not self._winners:
            return ""
        winner, orders = self._winners[0], self._dialogue.preferences.values()
        votes = [order.compare(winner, option) for order in orders]
        return f" too; the stated preferences go {votes.count(1)} to {votes.count(-1)} for {winner}"

    def _objections(self, option: Literal) -> Iterator[str]:
        nodes = standing(self._dialogue, option)
        # First the objections to the proposal itself, then the last words that uphold them.
        nodes.sort(key=lambda node: (node.depth > 1, bool(node.attackers), node.depth))
        distinct: dict[Hashable, Node] = {}
        for node in nodes:
            distinct.setdefault(node.content, node)
        most = 1 if self._dialogue.status(option) == "invalid" else MAX_OBJECTIONS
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
            return f"To overturn it, {replies}. That would make {node.option} justifiable."
        return f"To overturn it, {replies}."

    def _replies(self, node: Node) -> Iterator[str]:
        dialogue, act = self._dialogue, node.move.act
        if act == "reject":
            yield f"ask why {node.option} should be rejected"
        for premise in dialogue.questionable(node):
            if playable(dialogue, node, "why", about=premise):
                yield f"ask why {premise}"
                break
        claims = dialogue.claims_against(node)
        if act == "why" and playable(dialogue, node, "argue", about=claims[0], because=claims):
            yield f"vouch for {claims[0]}"
        tried = {attacker.move.about for attacker in node.attackers if attacker.argument}
        claims.reverse()  # the claim itself first, and undercutters last
        for claim in sorted(claims, key=lambda claim: claim.startswith("~(")):
            yield f"argue {'anew ' if claim in tried else ''}{stance(claim, node.option)}"

    def _in_hindsight(self, option: Literal) -> Iterator[str]:
        """Speaks only where the dialogue and grounded semantics disagree about an option."""
        hindsight = self._hindsight
        justified = hindsight.justifies(option)
        if justified == (self._dialogue.status(option) == "justifiable"):
            return
        verb = "justify" if justified else "do not justify"
        yield f"  Yet the arguments spoken, taken together, {verb} {option} (grounded semantics)."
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
        reply = f"vouch for {move.about}" if is_vouching(move) else f"argue {case(move, option)}"
        spoken = self._hindsight.first_spoken
        sources = sorted({spoken[formula] for formula in move.because if formula in spoken})
        origin = listing(f"move {id}" for id in sources) if sources else "the agreed terms"
        return f"in reply to move {move.to}, {reply} (from {origin})"

    def _numbered(self, node: Node) -> str:
        surrendered = ", and all the others surrender to it" if node.surrendered else ""
        return f"{node.id}. {clause(self._dialogue, node.id)}{surrendered}."
