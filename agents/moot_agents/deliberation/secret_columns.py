"""Keeps a secret, the agent's own or another's, from helping an option to win."""

from collections import Counter
from collections.abc import Callable, Iterable

from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.goals import is_cost
from moot_agents.deliberation.holdings import Holdings
from moot_agents.deliberation.instances import reached
from moot_agents.deliberation.plan import CannotGoOn
from moot_agents.deliberation.witness import Witness
from moot_protocols.deliberation import Dialogue, Move
from moot_protocols.deliberation.rulings import owing
from moot_protocols.logic import Literal, Rule, negate
from moot_protocols.logic.formulas import is_general
from moot_protocols.values import split

MAX_TESTS_OF_A_SECRET = 3
"""How many different tests or rules each other agent may put to one secret column. Each halves the
range in which a value may lie."""


class SecretColumns:
    """A rule or a cost may need a value that the agent cannot be told, or cannot ask for. That
    value is then a gap, so no option escapes the rule."""

    def __init__(self, brief: Brief, witness: Witness, holdings: Holdings) -> None:
        self._brief, self._witness, self._holdings = brief, witness, holdings
        self._name, self._discretion = witness.name, witness.discretion
        self.reads: set[str] = set()
        """The others' columns that are read by rules which the agent must apply alone."""
        self._tests: Counter[tuple[str, str]] = Counter()
        agreed = filter(self._discretion.reads_secret, witness.terms.agreed_rules)
        for rule in (*self._discretion.probes(), *agreed):
            self._note_reads(rule)

    def _note_reads(self, rule: Rule) -> None:
        discretion = self._discretion
        secret_values = {t for c in discretion.reads_secret(rule) for t in split(c)[1][1:]}
        for name, arguments in map(split, rule.conditions):
            if len(arguments) == 2 and name[0] != "~" and name not in discretion.columns:
                if arguments[0] in secret_values:
                    self._witness.mind.theory.expect_values(name)
                elif discretion.can_say(name):
                    self.reads.add(name)

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        for rule in move.because if move.by != self._name and self._brief.secret else ():
            is_new = dialogue.inquiry.spoken.get(rule) == len(dialogue.moves)
            if is_new and isinstance(rule, Rule) and (read := self._discretion.reads_secret(rule)):
                self._tests.update({(move.by, split(condition)[0]) for condition in read})
                self._note_reads(rule)
        if secret := dialogue.requirements.secret.keys() - self._holdings.columns:
            for column in secret & (self.reads | self._valued_by(is_cost)):
                self._witness.mind.theory.expect_values(column)

    def _valued_by(self, counts: Callable[..., bool]) -> set[str]:
        """The columns on which some of the agent's graded goals rest."""
        goals = [g for g, u in self._brief.goals.items() if is_general(g) and counts(g, u)]
        base = self._witness.mind.theory.knowledge
        read = reached(base, goals) if base else ()
        return {name for name, arity in read if arity == 2}

    def bars(self, option: Literal, dialogue: Dialogue) -> bool:
        """Whether the agent has a secret belief about an option, on a claim that another agent's
        requirement rests on. That agent would take its silence to mean that it has none."""
        theory, said = self._witness.mind.theory, dialogue.inquiry.theory
        for name, seekers in dialogue.requirements.sought.items() if self._brief.secret else ():
            if name in self._holdings.claims and seekers.keys() - {self._name}:
                claim = f"{name}({option})"
                if self._holdings.is_secret(name) or not self._brief.is_public(claim):
                    sides = claim, negate(claim)
                    if any(theory.status(s, option) > said.status(s, option) for s in sides):
                        return True
        return False

    def check(self, dialogue: Dialogue, unwanted: Callable[[Literal], bool]) -> None:
        """Raise `CannotGoOn` if the agent can neither keep a secret nor let the dialogue go on."""
        if not self._brief.secret:
            return
        for (agent, column), count in self._tests.items():
            if count > MAX_TESTS_OF_A_SECRET:
                _give_up(
                    column, f"{agent} has put {count} rules to it, which would show its values"
                )
        if dialogue.terms.settings.outcome == "utility":
            shown = self._valued_by(lambda _, utility: "?" in str(utility))
            for column in sorted(shown & self._holdings.columns & self._brief.named_secrets):
                _give_up(column, "under `outcome: utility` its scores would show the values")
        for option in self._at_stake(dialogue):
            if not self._brief.is_public(option) and (self._has_row(option) or unwanted(option)):
                _give_up(option, "another agent has named it, and this one cannot answer for it")
            if not dialogue.terms.has_veto(self._name) and self.bars(option, dialogue):
                _give_up(f"what it knows of {option}", "another agent's requirement needs that")

    def _at_stake(self, dialogue: Dialogue) -> Iterable[Literal]:
        state = dialogue.requirements
        unsaid = (o for o in state.in_play if not self._brief.is_public(o)) if state.checks else ()
        return *dialogue.winners()[:1], *(o for o in unsaid if self._name in owing(o, state))

    def _has_row(self, option: Literal) -> bool:
        return any(table.select([option])[0] for table in self._brief.tables)


def _give_up(secret: str, cause: str) -> None:
    raise CannotGoOn(f"cannot keep {secret} secret and go on: {cause}")
