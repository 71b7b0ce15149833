"""Which of its beliefs an agent may say."""

from collections.abc import Callable, Iterable, Iterator
from typing import cast

from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.repertoire import spoken_form
from moot_protocols.deliberation import Terms
from moot_protocols.deliberation.patterns import OPTION
from moot_protocols.logic import Formula, Literal, Rule
from moot_protocols.logic.grounding import Probe
from moot_protocols.logic.knowledge import Signature, signature_of
from moot_protocols.logic.parser import predicate_of
from moot_protocols.values import split


class Discretion:
    """An agent's beliefs, divided into those that it may tell and those that it applies alone."""

    def __init__(
        self, name: str, brief: Brief, terms: Terms, can_say: Callable[[Formula], bool]
    ) -> None:
        self._name, self._terms, self.can_say = name, terms, can_say
        self.beliefs: dict[Formula, None] = {}
        self.sayable: dict[Formula, None] = {}
        self.hidden: set[Signature] = set()
        """The claims that the agent draws from a secret by a general rule."""
        self._secrets, self.secret_values = brief.named_secrets, brief.secret_values
        self.columns = {column for table in brief.tables for column in table.columns}
        self.tables = [
            table.without({*self._secrets, *(c for c in table.columns if not self.may_tell(c))})
            for table in brief.premise_tables
        ]
        """Less their secrets."""
        self.whole_tables = brief.premise_tables if self._secrets else self.tables
        self.learn(brief.beliefs)

    def learn(self, formulas: Iterable[Formula], withdrawn: Iterable[Formula] = ()) -> None:
        for formula in withdrawn:
            self.beliefs.pop(formula, None)
        self.beliefs |= dict.fromkeys(spoken_form(formula, self._terms) for formula in formulas)
        general = [rule for rule in self.rules() if rule.is_general]
        while more := {signature_of(r) for r in general if self._needs_secret(r)} - self.hidden:
            self.hidden |= more
        self.sayable = dict.fromkeys(filter(self.may_tell, self.beliefs))

    def rules(self) -> Iterator[Rule]:
        return (belief for belief in self.beliefs if isinstance(belief, Rule))

    def may_tell(self, formula: Formula) -> bool:
        terms = self._terms
        is_its_to_say = terms.may_vouch(self._name, formula)
        is_sayable = self.can_say(formula) and not self.keeps_back(formula)
        return is_sayable and is_its_to_say and formula not in terms.agreed_formulas

    def keeps_back(self, formula: Formula) -> bool:
        """Whether others would misapply a rule of the agent's, for want of what a secret gives."""
        is_own_rule = bool(self.hidden) and isinstance(formula, Rule) and formula in self.beliefs
        return is_own_rule and self._needs_secret(cast(Rule, formula))

    def _needs_secret(self, rule: Rule) -> bool:
        claims = (*rule.conditions, *rule.exceptions)
        return not self.can_say(rule) or any(map(self._is_hidden, claims))

    def _is_hidden(self, claim: Literal) -> bool:
        if claim[0] == "?":
            return False
        return signature_of(claim) in self.hidden or not self.can_say(claim)

    def secret_premises(self) -> list[Literal]:
        return [b for b in self.beliefs if not (isinstance(b, Rule) or self.can_say(b))]

    def reads_secret(self, rule: Rule) -> list[Literal]:
        """Those of a rule's conditions that only this agent's secret columns or facts can meet."""
        names = self._secrets and self.columns.union(map(predicate_of, self.secret_premises()))
        read = (c for c in rule.conditions if c[0] != "?" and split(c)[0] in names)
        return [condition for condition in read if split(condition)[0] in self._secrets]

    def probes(self) -> Iterator[Probe]:
        """Each general rule that is not told, without its secret conditions and its comparisons,
        so that the questions asked for that rule do not depend on the secret."""
        for rule in self.rules():
            is_told = rule in self.sayable or rule in self._terms.agreed_formulas
            if rule.is_general and not is_told:
                secret = list(filter(self._is_hidden, rule.conditions))
                kept = [condition for condition in rule.conditions if condition not in secret]
                yield Probe(
                    kept or [OPTION], rule.conclusion, exceptions=(*rule.exceptions, *secret)
                )
