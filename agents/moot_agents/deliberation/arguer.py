"""The advocate: an agent that has only the paper's acts."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from moot_agents.deliberation.position import beats
from moot_agents.deliberation.repertoire import Repertoire
from moot_agents.deliberation.voter import Voter
from moot_protocols.deliberation import Dialogue, Move, Node, do
from moot_protocols.deliberation.moves import SURRENDERS
from moot_protocols.deliberation.syllogism import bases, basis_of
from moot_protocols.logic import Argument, Formula, Literal, Status


class Arguer(Voter):
    """Defends the options that it wants, attacks the others, and gives way when shown wrong.

    It volunteers nothing. Its registered name is `advocate`.
    """

    def setup(self) -> None:
        super().setup()
        self._repertoire = Repertoire(
            self.mind.theory, self.name, self.terms, self.may_use, self.fault
        )
        self._challenges: dict[Literal, list[int]] = defaultdict(list)
        """In each option's tree, the attacks on this agent's own moves."""
        self._replies: Counter[Literal] = Counter()
        # To save work: for each tree, the state in which it last left nothing to say.
        self._quiet_trees: dict[Literal, Hashable] = {}

    def may_use(self, formula: Formula) -> bool:
        """Whether a premise or rule may go into the agent's arguments."""
        return self.brief.is_public(formula) and formula not in self.mind.unsaid

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        if move.to in dialogue.nodes:
            target = dialogue.target(move)
            self._replies[target.option] += 1
            if move.because:
                self._repertoire.hear(move.because, target.option)
            if target.move.by == self.name != move.by and len(dialogue.moves) in dialogue.nodes:
                self._challenges[target.option].append(len(dialogue.moves))
        elif move.act == "tell":
            self._repertoire.hear(move.because, None)
        elif move.act not in ("propose", "ask", "recant"):
            return
        super().hear(move, dialogue)

    def intentions(self, dialogue: Dialogue) -> Iterator[Move]:
        ranking = self.mind.ranking(dialogue.proposals)
        favourite = next((o for o in ranking if dialogue.status(o) == "justifiable"), None)
        for option, worth in ranking.items():
            wanted = worth > 0 and not (
                favourite and worth < ranking[favourite] and beats(option, favourite, dialogue)
            )
            roots = dialogue.proposals[option]
            state = (wanted, self.mind.theory.version, self._replies[option], len(roots))
            if self._quiet_trees.get(option) != state:
                quiet = True
                for move in self._moves_in_tree(option, wanted, dialogue):
                    if self._would_play(move, dialogue):
                        quiet = False
                        yield move
                if quiet:
                    self._quiet_trees[option] = state
        yield from super().intentions(dialogue)

    def _moves_in_tree(self, option: Literal, wanted: bool, dialogue: Dialogue) -> Iterator[Move]:
        for root in dialogue.proposals[option]:
            if root.is_in != wanted:
                yield from self._attacks(root, dialogue)
        yield from self._surrenders(option, dialogue)

    def _attacks(self, root: Node, dialogue: Dialogue) -> Iterator[Move]:
        by, option, theory = self.name, root.option, self.mind.theory
        tenable = theory.claims(Status.DEFENSIBLE, option)
        justified = theory.claims(Status.JUSTIFIED, option)
        untold, basis_for = self._repertoire.untold, bases(option, self.terms.goal)
        # The deepest come first: answer what was said before opening a new line of attack.
        for node in dialogue.targets(root):
            if node.move.by == by or by in node.given_up_by:
                continue
            if node is root:
                yield from self._objections(root)
            elif node.move.act == "reject":
                yield Move(by=by, act="why-reject", to=node.id)
            for claim in reversed(dialogue.claims_against(node)):
                basis = basis_for.get(claim, claim)
                if basis in tenable:
                    first = _is_first(claim, node)
                    if first or basis in justified or basis in untold or basis != claim:
                        yield from self._argue(claim, node, first)
            for premise in dialogue.questionable(node):
                if premise not in node.questioned and self.mind.doubts(premise, option):
                    yield Move(by=by, act="why", to=node.id, about=premise)

    def _objections(self, root: Node) -> Iterator[Move]:
        """Asking puts the burden on the others, so only a harmful option is rejected outright."""
        acts = ["why-propose"]
        if self._has_case_against(root.option):
            acts.insert(0 if self.mind.worth(root.option) < 0 else 1, "reject")
        made = [attacker.move.act for attacker in root.attackers]
        return (Move(by=self.name, act=act, to=root.id) for act in acts if act not in made)

    def _argue(self, claim: Literal, target: Node, first: bool) -> Iterator[Move]:
        avoid = self._questioned(claim, target)
        for because in self._repertoire.reasons(claim, target.option, first, avoid):
            yield Move(by=self.name, act="argue", to=target.id, about=claim, because=because)

    def _questioned(self, claim: Literal, target: Node) -> frozenset[Literal]:
        """The premises on which an answer to this target may not rest."""
        if target.move.act != "why":
            return frozenset()
        questioned = frozenset(n.move.literal for n in target.path() if n.move.act == "why")
        return questioned - {claim} if self.terms.settings.vouching else questioned

    def _has_case_against(self, option: Literal) -> bool:
        return self._repertoire.has_case("~" + do(option), option)

    def _surrenders(self, option: Literal, dialogue: Dialogue) -> Iterator[Move]:
        """The honest answers to attacks on own moves that the agent no longer stands by."""
        for challenge in self._challenges[option]:
            node = dialogue.nodes[challenge]
            if node.argument and not node.is_in:
                continue
            if self.name not in node.given_up_by and self._gives_up(node, dialogue):
                claim = {"about": node.move.about} if node.argument else {}
                yield Move(by=self.name, act=SURRENDERS[node.move.act], to=node.id, **claim)

    def _gives_up(self, challenge: Node, dialogue: Dialogue) -> bool:
        act, option = challenge.move.act, challenge.option
        if challenge.argument:
            return self._accepts(challenge.argument, option)
        if act == "why":
            return self.mind.theory.status(challenge.move.literal, option) is Status.OVERRULED
        if act == "why-propose":
            return self.mind.worth(option) <= 0
        return act == "why-reject" and not self._has_case_against(option)

    def _accepts(self, argument: Argument, option: Literal) -> bool:
        justified = self.mind.theory.claims(Status.JUSTIFIED, option)
        return (
            basis_of(argument.claim, option, self.terms.goal) in justified
            and all(premise in justified for premise in argument.premises)
            and self.mind.theory.status_of(argument, option) is Status.JUSTIFIED
        )


def _is_first(claim: Literal, target: Node) -> bool:
    """Whether this is the first answer to a question, or the first such objection on a branch.

    Objecting needs nothing new and defending does, so a tie goes against the option, as it does
    under grounded semantics.
    """
    if claim in target.countered:
        return False
    return target.argument is None or (target.supports_option and claim not in target.branch_claims)
