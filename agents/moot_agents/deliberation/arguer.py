"""The default deliberating agent."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator
from itertools import islice

from moot_agents.deliberation.voter import Voter
from moot_protocols.deliberation import Dialogue, Move, Node, do
from moot_protocols.deliberation.syllogism import basis_of
from moot_protocols.logic import Argument, Formula, Literal, Rule, Status

ARGUMENTS_PER_CLAIM = 12
"""A claim can have exponentially many derivations; the agent weighs only the shortest."""


class Arguer(Voter):
    """Defends the options that it wants, attacks the others, and gives way when shown wrong."""

    def setup(self) -> None:
        super().setup()
        self._public: set[Formula] = set()
        self._spoken: dict[Literal, set[Formula]] = defaultdict(set)
        self._challenges: dict[Literal, list[int]] = defaultdict(list)
        """In each option's tree, the attacks on this agent's own moves."""
        self._replies: Counter[Literal] = Counter()
        # This only saves work: it records the state in which a tree left nothing to say.
        self._quiet_trees: dict[Literal, Hashable] = {}

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        if move.to:
            target = dialogue.target(move)
            option = target.option
            self._replies[option] += 1
            self._public.update(move.because)
            self._spoken[option].update(move.because)
            if target.move.by == self.name and len(dialogue.moves) in dialogue.nodes:
                self._challenges[option].append(len(dialogue.moves))
            super().hear(move, dialogue)

    def intentions(self, dialogue: Dialogue) -> Iterator[Move]:
        worth = self.mind.worth
        options = sorted(dialogue.proposals, key=worth, reverse=True)
        favourite = next((o for o in options if dialogue.status(o) == "justifiable"), None)
        for option in options:
            wanted = worth(option) > 0 and not self._threatens(option, favourite, dialogue)
            roots = dialogue.proposals[option]
            state = (wanted, self.mind.theory.version, self._replies[option], len(roots))
            if self._quiet_trees.get(option) != state:
                quiet = True
                for move in self._moves_in_tree(option, wanted, dialogue):
                    if dialogue.is_legal(move) and self.may_say(move, dialogue):
                        quiet = False
                        yield move
                if quiet:
                    self._quiet_trees[option] = state
        yield from super().intentions(dialogue)

    def _threatens(self, rival: Literal, favourite: Literal | None, dialogue: Dialogue) -> bool:
        """Whether a lesser option, once justifiable, would beat the best justifiable one."""
        if favourite is None or self.mind.worth(rival) >= self.mind.worth(favourite):
            return False
        if margin := dialogue.margin(rival, favourite):
            return margin > 0
        return dialogue.proposals[rival][0].id < dialogue.proposals[favourite][0].id

    def _moves_in_tree(self, option: Literal, wanted: bool, dialogue: Dialogue) -> Iterator[Move]:
        for root in dialogue.proposals[option]:
            if root.is_in != wanted:
                # Deepest first: answer what was said before opening a new line of attack.
                for node in reversed(list(root.winning_parts())):
                    if node.is_in and not node.surrendered and node.move.by != self.name:
                        yield from self._attacks(node, dialogue)
        for challenge in self._challenges[option]:
            node = dialogue.nodes[challenge]
            if self.name not in node.given_up_by and (move := self._surrender(node)):
                yield move

    def _attacks(self, node: Node, dialogue: Dialogue) -> Iterator[Move]:
        by, to, option = self.name, node.id, node.option
        if node.move.act == "propose":
            yield Move(by=by, act="why-propose", to=to)
            if self._has_case_against(option):
                yield Move(by=by, act="reject", to=to)
        elif node.move.act == "reject":
            yield Move(by=by, act="why-reject", to=to)
        elif node.attack_is_relevant(self.terms.settings.relevance):
            for claim in reversed(dialogue.claims_against(node)):
                yield from self._argue(claim, node)
            for premise in dialogue.questionable(node):
                if self.mind.doubts(premise, option):
                    yield Move(by=by, act="why", to=to, about=premise)

    def _argue(self, claim: Literal, target: Node) -> Iterator[Move]:
        """Arguments for a claim, as far as they can move the debate on.

        The protocol forbids only exact repeats, and known reasons can be recombined for ever.
        So an argument must tell the others something new, unless it is justified, or is the
        first answer to a question, or the first objection of its kind on this branch.
        """
        option, goal = target.option, self.terms.goal
        basis = basis_of(claim, option, goal)
        status = self.mind.theory.status(basis, option)
        if status is Status.OVERRULED:
            return
        asked = target.argument is None
        nearby = target.attackers if asked else (*target.path(), *target.attackers)
        made = any(n.argument and basis_of(n.move.literal, option, goal) == basis for n in nearby)
        questioned = set()
        if target.move.act == "why":
            questioned = {n.move.literal for n in target.path() if n.move.act == "why"} - {claim}
        if status is Status.JUSTIFIED:
            known = self._spoken[option] if made else set()
            yield from self._moves(claim, target, Status.JUSTIFIED, questioned, known)
        known = set() if not made and (asked or target.supports_option) else self._public
        yield from self._moves(claim, target, Status.DEFENSIBLE, questioned, known)

    def _moves(
        self, claim: Literal, target: Node, status: Status, avoid: set[Literal], known: set[Formula]
    ) -> Iterator[Move]:
        for argument in self._arguments(claim, target.option, status, avoid):
            steps = argument.steps.values()
            because = tuple(self._spoken_form(f) for f in steps if f != target.option)
            if not known.issuperset(because):
                yield Move(by=self.name, act="argue", to=target.id, about=claim, because=because)

    def _arguments(
        self, claim: Literal, option: Literal, status: Status, avoid: Container[Literal] = ()
    ) -> Iterator[Argument]:
        basis = basis_of(claim, option, self.terms.goal)

        def allowed(formula: Formula) -> bool:
            return self.is_public(formula) and formula not in avoid

        arguments = self.mind.theory.arguments(
            basis,
            option,
            at_least=status,
            using_assumption=basis != claim,
            allowed=allowed if avoid or self.brief.secret else None,
        )
        return islice(arguments, ARGUMENTS_PER_CLAIM)

    def _has_case_against(self, option: Literal) -> bool:
        return any(self._arguments("~" + do(option), option, Status.DEFENSIBLE))

    def _spoken_form(self, formula: Formula) -> Formula:
        if isinstance(formula, Rule) and formula not in self.terms.agreed_rules:
            return formula.defeasible()
        return formula

    def _surrender(self, node: Node) -> Move | None:
        """The honest answer to an attack on an own move that the agent no longer stands by."""
        theory, option, move = self.mind.theory, node.option, node.move
        if move.act == "why-propose" and self.mind.worth(option) <= 0:
            return Move(by=self.name, act="drop-propose", to=node.id)
        if move.act == "why-reject" and not self._has_case_against(option):
            return Move(by=self.name, act="drop-reject", to=node.id)
        if move.act == "why" and theory.status(move.literal, option) is Status.OVERRULED:
            return Move(by=self.name, act="retract", to=node.id)
        if node.argument and node.is_in and self._accepts(node.argument, option):
            return Move(by=self.name, act="concede", to=node.id, about=move.about)
        return None

    def _accepts(self, argument: Argument, option: Literal) -> bool:
        theory = self.mind.theory
        return (
            theory.justifies(basis_of(argument.claim, option, self.terms.goal), option)
            and all(theory.justifies(premise, option) for premise in argument.premises)
            and theory.status_of(argument, option) is Status.JUSTIFIED
        )
