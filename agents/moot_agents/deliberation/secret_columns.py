"""What an agent does about rules that read a secret column, its own or another's."""

from collections import Counter

from moot_agents.deliberation.discretion import Discretion
from moot_agents.deliberation.plan import CannotGoOn
from moot_agents.deliberation.pooling import PooledBeliefs
from moot_protocols.deliberation import Dialogue, Move, Terms
from moot_protocols.logic import Rule
from moot_protocols.logic.trees import split

MAX_TESTS_OF_A_SECRET = 3
"""How many different tests or rules each other agent may put to one secret column. Each halves the
range in which a value may lie."""


class SecretColumns:
    """A rule that the agent must apply alone may need a column that its holder keeps secret too.
    Nobody can then check the rule, so no option escapes it."""

    def __init__(
        self, name: str, terms: Terms, mind: PooledBeliefs, discretion: Discretion
    ) -> None:
        self._name, self._mind, self._discretion = name, mind, discretion
        self.reads: set[str] = set()
        """The others' columns that such rules read."""
        self._tests: Counter[tuple[str, str]] = Counter()
        for rule in (*discretion.probes(), *filter(discretion.reads_secret, terms.agreed_rules)):
            self._note_reads(rule)

    def _note_reads(self, rule: Rule) -> None:
        read = (name for name, arguments in map(split, rule.conditions) if len(arguments) == 2)
        foreign = (name for name in read if name[0] != "~" and name not in self._discretion.columns)
        self.reads.update(filter(self._discretion.can_say, foreign))

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        for rule in move.because if move.by != self._name else ():
            is_new = dialogue.inquiry.spoken.get(rule) == len(dialogue.moves)
            if is_new and isinstance(rule, Rule) and (read := self._discretion.reads_secret(rule)):
                self._tests.update({(move.by, split(condition)[0]) for condition in read})
                self._note_reads(rule)
        for column in self.reads & dialogue.requirements.secret.keys():
            self._mind.theory.expect_values(column)

    def check(self) -> None:
        for (agent, column), count in self._tests.items():
            if count > MAX_TESTS_OF_A_SECRET:
                cause = f"{agent} has put {count} rules to it, which would show its values"
                raise CannotGoOn(f"cannot keep {column} secret and go on: {cause}")
