"""The little English grammar that is sure. Whatever it does not cover goes into quotes."""

import re

_VERBS = """accept allow belong contain depend earn employ encrypt exceed include know own prefer
provide require sell serve speak"""
_TAKES_S = "|".join(f"{verb}s" for verb in _VERBS.split())
"""Verbs that nobody uses as plural nouns, unlike "costs", "sales" and "supplies"."""

_SLOT = r"\?\w+"
_SIMPLE = re.compile(
    rf"""(?P<subject>(?:[Tt]he\ )?[^\W\d]+(?:\ (?:of|in|for|at)\ {_SLOT})?|{_SLOT})\ (?P<verb>
      is|are|was|were|{_TAKES_S}|(?:has|have)(?=\ (?:an?\ |the\ |been\ |\?))|will|can
    )(?P<rest>(?:\ [\w?%/.-]*[\w%])+)""",
    re.VERBOSE,
)
_TAKES_MODAL = re.compile(rf"I|[Ww]e|[Yy]ou|[Tt]hey|[Ii]t|[Tt]here|{_SLOT}")
"""After any other subject, "can" or "will" may be a noun, as in "the trash can"."""
_HAS_SCOPE = re.compile(
    r"""(?<!\?)\b(that|which|who|what|where|if|when|while|because|since|until|unless|and|or|but|so
    |as|to|all|both|either|neither|every\w*|each|some\w*|any\w*|many|much|more|most|less|least|few
    |little|several|half|one|two|three|four|five|others?|another|no|not|none|nobody|nothing|never
    |always|often|seldom|still|already|also|too|just|even|rather|quite|almost|perhaps|maybe|\w+ly
    |is|are|was|were|will|can|may|might|must|should)\b""",
    re.IGNORECASE | re.VERBOSE,
)
"""Words beside which "not" may deny something other than the whole, as in "some are not late"."""

_VERB_FIRST = re.compile(rf"(?:is|are|was|were|has|have|{_TAKES_S})(?: |$)")
_NO_NOUN = re.compile(
    r"^(?:can|will|may|must|should|not|no|the|an?) |(?:[^siu]s|[^e]ed|ic|ble|ful|ous"
    r"|\b(?:of|to|than|for|on|in|at|by|with|from|until|before|after|over|under|not))$"
)
_JOINS = re.compile(r'\b(?:and|or|if|then|unless)\b|, |[;"]', re.IGNORECASE)


def in_quotes(text: str) -> str:
    if re.fullmatch('"[^"]+"', text):
        return text
    return '"' + text.replace('"', "'") + '"'


def is_verb_phrase(name: str) -> bool:
    """Whether a name can follow its subject, as "is open" and "serves" can."""
    return bool(_VERB_FIRST.match(name))


def as_subject(name: str) -> str | None:
    """The name after "the", unless it looks like no singular noun."""
    return None if _NO_NOUN.search(name) or is_verb_phrase(name) else f"the {name}"


def has_joints(text: str) -> bool:
    """Whether a text could be taken for several, among others that are joined to it."""
    return bool(_JOINS.search(text))


def has_verb(text: str) -> bool:
    return bool(re.search(r" (?:is|are|was|were|has|have|will) ", text))


def denied(clause: str) -> str | None:
    """The opposite of a simple clause, made at its verb. The clause may have variables."""
    if not (found := _SIMPLE.fullmatch(clause)):
        return None
    subject, verb, rest = found.groups()
    is_modal = verb in ("can", "will")
    if _HAS_SCOPE.search(subject + rest) or (is_modal and not _TAKES_MODAL.fullmatch(subject)):
        return None
    if verb in ("is", "are", "was", "were", "will") or rest.startswith(" been "):
        return f"{subject} {verb} not{rest}"
    forms = {"can": "cannot", "has": "does not have", "have": "do not have"}
    return f"{subject} {forms.get(verb) or f'does not {verb[:-1]}'}{rest}"
