"""Makes an argument of the reasons that a person picks, by adding the steps between them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any

from moot.seats.forms.base import Forms
from moot.seats.forms.questions import Answers, Part, Unfinished, items_of
from moot_protocols import FieldKind, Move
from moot_protocols.logic import Formula, Literal, Rule, Theory
from moot_protocols.logic.arguments import forward
from moot_protocols.prose import listing

_ARGUMENTS_TRIED = 20


class ArguingForms(Forms):
    """The base for the forms of a protocol whose moves give premises and rules under `because`."""

    @cached_property
    def _theory(self) -> Theory:
        """The adviser's own theory if it has one, since that includes its tables' rows."""
        own = getattr(getattr(self.adviser, "mind", None), "theory", None)
        return own if isinstance(own, Theory) else Theory(self.beliefs)

    def arguments(
        self, claim: Literal, option: Literal | None = None, uses_option: bool = False
    ) -> list[Sequence[Formula]]:
        """The seat's own arguments for a claim, as a move would list them."""
        found = self._theory.arguments(
            claim, option, using_assumption=uses_option, allowed=self.brief.is_public
        )
        return [argument.listed(option) for argument in islice(found, _ARGUMENTS_TRIED)]

    def reasons(
        self, claim: Literal, option: Literal | None = None, uses_option: bool = False
    ) -> Part:
        """Asks why a claim holds. The seat's beliefs that support it are listed first. Picking
        part of one of the seat's own arguments gives that whole argument."""
        own = self.arguments(claim, option, uses_option)
        supporting = dict.fromkeys(chain.from_iterable(own))
        bare = [] if uses_option or claim.startswith("~(") else [claim]

        def worded(formula: Formula) -> str:
            if formula == claim:
                return f"I give my word: {self.words.clause(claim)}"
            return self.words.clause(formula) + " (supports this)" * (formula in supporting)

        items = dict(items_of(chain(supporting, bare, self.beliefs), worded))
        kind = FieldKind(
            "formula", "many", "Your reasons", lambda _: items, is_open=True, words=items
        )
        part = self.asker.part("because", kind)

        def read(answers: Answers) -> Sequence[Formula]:
            picked = [formula for formula in part.read(answers) or () if formula != claim]
            if not picked:
                return [claim] if part.read(answers) else []
            whole = (listed for listed in own if set(picked) <= set(listed))
            return next(whole, None) or self._bridged(picked, claim, option, uses_option)

        return Part(part.questions, read)

    def _bridged(
        self, picked: list[Formula], claim: Literal, option: Literal | None, uses_option: bool
    ) -> list[Formula]:
        """The reasons, with a new rule that leads from them to the claim if none of them does."""
        rules = [formula for formula in picked if isinstance(formula, Rule)]
        derived = forward([*filter(None, [option]), *picked])
        if claim in derived or any(rule.is_general for rule in rules):
            return picked  # the referee says what is missing or to spare
        used = dict.fromkeys(condition for rule in rules for condition in rule.conditions)
        if missing := [self.words.quoted(needed) for needed in used if needed not in derived]:
            raise Unfinished(f'A reason that starts with "if" also needs {listing(missing)}.')
        ends = [end for end in derived if end not in used and (end != option or uses_option)]
        return [*picked, Rule(ends, claim)] if ends else picked

    def remarks(self, move: Move) -> Iterator[str]:
        fields: Mapping[str, Any] = vars(move)
        for rule in fields["because"]:
            if isinstance(rule, Rule) and rule not in self._theory:
                yield f"This adds a step of your own: {self.words.clause(rule)}."
