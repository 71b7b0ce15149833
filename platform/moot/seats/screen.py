"""Keeps a seat's secrets out of whatever a language model is shown."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from moot_agents import Brief
from moot_agents.knowledge.phrases import Phrases, strings_in
from moot_protocols.logic import FormulaError, mentions, parse


def formulas_in(brief: Brief) -> tuple[str, ...]:
    """The premises and rules of a brief, in the protocols whose briefs have them."""
    beliefs = getattr(brief, "beliefs", ())
    return beliefs if isinstance(beliefs, tuple) else ()


class Screen:
    """Lets through what has none of a brief's secrets. The rest is dropped, never edited."""

    def __init__(self, brief: Brief) -> None:
        self._brief = brief

    def passes_prose(self, text: str) -> bool:
        """Whether free text has neither a secret's name nor the value of a secret fact."""
        return self._brief.may_write(text)

    def passes_line(self, text: str) -> bool:
        """Whether a sentence of Moot's own names no secret. A secret fact's value may stand in
        it, since a move's number or an option can equal that value."""
        return not self._brief.names_secret(text)

    def repeats_secret(self, refusal: str, record: object) -> bool:
        """Whether a refusal names a secret that it may have from the record. Any other is the
        model's own word, and to hold that back would tell it that it had guessed right."""
        if self.passes_line(refusal):
            return False
        said = " ".join(strings_in(record))
        secrets = (Phrases([secret]) for secret in self._brief.named_secrets)
        return any(secret.first_in(refusal) and secret.first_in(said) for secret in secrets)

    def passes(self, data: Any) -> bool:
        """Whether JSON data, whose strings may be formulas, has no secret."""
        if not self._brief.secret:
            return True
        if isinstance(data, Mapping):
            return all(map(self.passes, data.items()))
        if isinstance(data, list | tuple):
            return all(map(self.passes, data))
        if not self.passes_line(text := str(data)):
            return False
        try:
            return self._brief.is_public(parse(text))
        except FormulaError:
            return True

    @cached_property
    def known_from_secrets(self) -> frozenset[str]:
        """The other atoms of the secret beliefs, less those that an open belief has too."""
        beliefs = formulas_in(self._brief) if self._brief.secret else ()
        shown: set[str] = set()
        hidden: set[str] = set()
        for belief in beliefs:
            (shown if self.passes(belief) else hidden).update(mentions(belief))
        return frozenset(atom for atom in hidden - shown if "?" not in atom)

    def pruned(self, data: Any) -> Any:
        """JSON data less each entry that has a secret."""
        if isinstance(data, Mapping):
            kept = ((k, v) for k, v in data.items() if self.passes(k) and self._may_stay(v))
            return {key: self.pruned(value) for key, value in kept}
        if isinstance(data, list | tuple):
            return [self.pruned(item) for item in data if self._may_stay_listed(item)]
        return data

    def _may_stay(self, value: Any) -> bool:
        return isinstance(value, Mapping | list | tuple) or self.passes(value)

    def _may_stay_listed(self, item: Any) -> bool:
        """A mapping in a list is dropped whole, or a secret item's price would be left in."""
        return all(map(self._may_stay, item.values() if isinstance(item, Mapping) else [item]))
