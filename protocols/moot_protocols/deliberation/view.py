"""A deliberation in words: its moves, its trees, and why the winner won."""

from collections.abc import Iterator

import moot_protocols
from moot_protocols import Branch, Panel, Tree
from moot_protocols.declaration import wording
from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.moves import Move, do
from moot_protocols.deliberation.outcome import OUTCOME_RULES
from moot_protocols.deliberation.tree import Node
from moot_protocols.logic import Literal, defeats
from moot_protocols.view import listing

_PHRASES = {
    "propose": "proposes {about}",
    "why-propose": "asks why {option} should be chosen",
    "reject": "rejects {option}",
    "why-reject": "asks why {option} should be rejected",
    "drop-propose": "drops the proposal of {option}",
    "drop-reject": "drops the rejection of {option}",
    "why": "asks why {about}",
    "concede": "concedes {about}",
    "retract": "retracts {questioned}",
    "prefer": "prefers {about[0]} to {about[1]}",
    "prefer-equal": "finds {about[0]} and {about[1]} equally good",
    "skip": "ends the turn",
}
_MAX_INDENT = 12


class View(moot_protocols.View[Dialogue]):
    def topic(self) -> str:
        terms = self.dialogue.terms
        return f"{listing(terms.agents)} look for a way to achieve {terms.goal}."

    def sentence(self, move_id: int) -> str:
        move = self.dialogue.moves[move_id - 1]
        reply = f" (to {move.to})" if move.to else ""
        return f"{self._clause(move_id)}{reply}."

    def _clause(self, move_id: int) -> str:
        move = self.dialogue.moves[move_id - 1]
        if move.act == "argue":
            return f"{move.by} {self._argues(self.dialogue.nodes[move_id])}"
        target = self.dialogue.nodes.get(move.to or 0)
        phrase = _PHRASES[move.act].format(
            about=move.about,
            option=target and target.option,
            questioned=target and target.move.about,
        )
        return f"{move.by} {phrase}"

    def _argues(self, node: Node) -> str:
        assert node.argument and node.parent
        claim, option = node.move.literal, node.option
        if node.argument.is_bare:
            return f"vouches for {claim}"
        stance = {do(option): f"for {option}", "~" + do(option): f"against {option}"}.get(claim)
        if stance is None and claim.startswith("~("):
            stance = f"that the rule {claim[1:]} does not apply"
        return f"argues {stance or 'that ' + claim}, because {'; '.join(node.move.because)}"

    def remarks(self) -> Iterator[str]:
        move: Move = self.dialogue.moves[-1]
        if move.to:
            option = self.dialogue.target(move).option
            if (status := self.dialogue.status(option)) != self.dialogue.status_before:
                yield f"{option} is now {status}"

    def is_routine(self, move_id: int) -> bool:
        return self.dialogue.moves[move_id - 1].act == "skip"

    def panels(self) -> Iterator[Panel]:
        branches = {
            id: Branch(id, self._clause(id), "in" if node.is_in else "out", [], self._detail(node))
            for id, node in self.dialogue.nodes.items()
        }
        for id, move in enumerate(self.dialogue.moves, 1):
            if move.to:
                branches[move.to].children.append(branches.get(id) or Branch(id, self._clause(id)))
        for option, roots in self.dialogue.proposals.items():
            for root in roots:
                yield Tree(option, self.dialogue.status(option), branches[root.id])

    def _detail(self, node: Node) -> list[str]:
        """The structure of an argument, a step to a line, and where it strikes its target."""
        if node.argument is None or node.parent is None:
            return []
        lines = []
        for literal, source in node.argument.steps.items():
            if literal == node.option:
                lines.append(f"{literal}: assumed in this tree")
            elif literal == source:
                lines.append(
                    f"{literal}: {'agreed' if literal in node.argument.axioms else 'premise'}"
                )
            elif literal.removeprefix("~") == do(node.option):
                lines.append(f"{literal}: by the practical syllogism")
            else:
                lines.append(f"{literal}: by {source}")
        if target := node.parent.argument:
            for attack in defeats(node.argument, target, self.dialogue.ordering):
                lines.append(f"It {attack.kind} move {node.parent.id} on {attack.on}.")
        return lines

    def headline(self) -> str:
        return self.dialogue.outcome() or "no decision"

    def explanation(self) -> Iterator[str]:
        winners, name = self.dialogue.winners(), self.dialogue.terms.settings.outcome
        yield f'The outcome rule is "{name}". {wording(OUTCOME_RULES[name])}'.rstrip()
        if not self.dialogue.proposals:
            yield "Nothing was proposed."
        elif not winners:
            yield "No option meets it."
        else:
            yield from self._why_it_won(winners)
        for option in self.dialogue.proposals:
            if option not in winners[:1]:
                yield from self._why_it_lost(option, winners)

    def _why_it_won(self, winners: list[Literal]) -> Iterator[str]:
        winner = winners[0]
        if len(winners) > 1:
            yield f"{listing(winners)} tie, and {winner} was proposed first."
        root = max(self.dialogue.proposals[winner], key=lambda root: root.is_in)
        if not root.is_in:
            yield f"{winner} wins although an objection to it stands."
        elif not root.attackers:
            yield f"{winner} wins, and nobody objected to it."
        else:
            yield f"{winner} wins, and every objection to it was answered:"
            for node in root.winning_parts(just_one=True):
                yield "  " * min(node.depth + 1, _MAX_INDENT) + self._numbered(node)

    def _why_it_lost(self, option: Literal, winners: list[Literal]) -> Iterator[str]:
        status, root = self.dialogue.status(option), self.dialogue.proposals[option][0]
        if status == "justifiable":
            yield f"{option} is justifiable too{self._tally(option, winners)}."
        elif status == "invalid":
            yield f"{option} is invalid: {root.move.by}, who proposed it, dropped it."
        else:
            yield f"{option} is only defensible, for this stands unanswered:"
            for node in root.winning_parts():
                if node.is_in and (node.surrendered or not node.attackers):
                    yield f"  {self._numbered(node)}"

    def _tally(self, option: Literal, winners: list[Literal]) -> str:
        if not winners:
            return ""
        votes = [order.compare(winners[0], option) for order in self.dialogue.preferences.values()]
        return f"; {votes.count(1)} prefer {winners[0]} to it, and {votes.count(-1)} the reverse"

    def _numbered(self, node: Node) -> str:
        return f"{node.id}. {self._clause(node.id)}."
