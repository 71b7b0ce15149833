"""Reads a brief's list of secrets, and finds likely mistakes with them."""

import re
from collections.abc import Iterable, Iterator

from moot_agents.hints import Hint, Vocabulary
from moot_agents.knowledge.phrases import Phrases, strings_in
from moot_agents.strategy import Brief
from moot_protocols import Terms
from moot_protocols.logic.fields import without_comment
from moot_protocols.tables.table import predicate_for


def by_line(value: object) -> object:
    """Read a block of text as a list, with one entry to a line and `#` before a comment."""
    if isinstance(value, str) and "\n" in value:
        return [text for line in value.splitlines() if (text := without_comment(line))]
    return value


def exposures(name: str, brief: Brief, terms: Terms) -> Iterator[Hint]:
    """A hint for each secret number in public words, each note that is kept from a model, and
    each sentence of a rule or a goal that is held back for one of its words."""
    # Such an entry is not dropped: the number may be a coincidence, and the gap would point at it.
    for key, words in terms.words.items() if brief.secret else ():
        if not brief.may_write(re.sub(r"[^\d.,]+", " ; ", words)):
            text = f"the words for {key} are public, and have a number that {name} keeps secret"
            yield Hint(text, "words", item=key)
    for number, note in enumerate(brief.notes, 1):
        if not brief.may_write(note):
            text = f"paragraph {number} of {name}'s notes has a secret, so it is kept from a model"
            yield Hint(text, "agents", name, "notes")
    for sentence in sorted(brief.secret_sentences - brief.named_secrets):
        if {sentence, f"~{sentence}"}.isdisjoint(strings_in(getattr(brief, "beliefs", ()))):
            text = f"{sentence} has the words of a secret, so {name} never mentions it"
            yield Hint(text, "agents", name, "secret")


def idle_secrets(name: str, brief: Brief, words: Iterable[str]) -> Iterator[Hint]:
    """A hint for each secret that is none of these words: a mistyped one protects nothing.

    `words` are those of this brief and the terms alone, since another agent's use of a word does
    not show that this agent meant it. They are read only if there is a secret.
    """
    if brief.secret:
        found = {predicate_for(word) for word in brief.named_secrets - brief.secret_names()}
        alike = {secret for secret in brief.secret_names() if predicate_for(secret) in found}
        alike |= {s for s in brief.secret_names() if any(map(Phrases([s]).first_in, brief.notes))}
        for secret, guess in Vocabulary(words).strays(sorted(brief.secret_names() - alike)):
            text = f'neither {name}\'s brief nor the terms mention the secret "{secret}"{guess}'
            yield Hint(text, "agents", name, "secret", item=secret)
