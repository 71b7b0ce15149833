"""The rules for requirements and tests: who may ask what, and who may answer."""

from moot_protocols import Sentence, rule
from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.moves import Move
from moot_protocols.deliberation.patterns import OPTION
from moot_protocols.deliberation.requirements import ANY_OPTION, Check, answered
from moot_protocols.logic.expressions import ExpressionError, read_expression
from moot_protocols.prose import listing
from moot_protocols.values import Number, split, value_of


@rule("requirement", "commitment")
def may_require(dialogue: Dialogue, move: Move) -> str | None:
    """Only an agent with a veto states a requirement, and it states each once."""
    if not dialogue.terms.has_veto(move.by):
        return f"{move.by} has no veto, and so can insist on nothing."
    for check in dialogue.requirements.declared:
        if (check.move.by, check.move.text) == (move.by, move.text):
            return f"{move.by} required this in move {check.id}."
    return None


@rule("repetition")
def new_names(dialogue: Dialogue, move: Move) -> str | None:
    """What is sought is a plain name, and an agent seeks it once. It is `optional` unless the
    agent could stop a decision anyway, by its veto or by its absence."""
    if not (move.optional or dialogue.terms.can_block(move.by)):
        return f"{move.by} cannot stop a decision, so what it seeks is optional."
    for name in move.literals:
        if split(name)[1] or name[0] in '~("':
            return f"{name} is not the name of a column."
        if move.by in dialogue.requirements.sought.get(name, ()):
            return f"{move.by} has sought {name} already."
    return None


@rule("source", "commitment")
def holds_what_is_sought(dialogue: Dialogue, move: Move) -> str | None:
    """An agent says once that it holds a name, after another has sought it. Under `sources` only
    the agents named hold it. A column is written `price`, and a claim `certified(?option)`."""
    state, held = dialogue.requirements, set()
    for name, arguments in map(split, move.literals):
        if not state.sought.get(name, {}).keys() - {move.by} or arguments not in ((), (OPTION,)):
            return f"nobody else has sought {name}."
        if name in held or move.by in (*state.columns.get(name, ()), *state.claims.get(name, ())):
            return f"{move.by} has said already that it holds {name}."
        if not dialogue.terms.may_vouch(move.by, name):
            sources = listing(dialogue.terms.sources_of(name) or ["nobody"], "or")
            return f"{move.by} is no source for {name}; that is for {sources} to say."
        held.add(name)
    return None


@rule("test", "locution")
def has_a_holder(dialogue: Dialogue, move: Move) -> str | None:
    """A test is an expression whose columns some other agent holds, all of them. It is put once,
    and its answers serve everyone."""
    state = dialogue.requirements
    try:
        names = (expression := read_expression(move.text)).names
    except ExpressionError as error:
        return f"{error}."
    if not set(state.holders(names)) - {move.by}:
        return f"no other agent has said that it holds {listing(sorted(names))}."
    test = state.test_of(str(expression), move.wants)
    return f"move {test.id} put this test." if test else None


@rule("answer", "commitment")
def may_answer(dialogue: Dialogue, move: Move) -> str | None:
    """A requirement is answered by the agent that stated it, a test by an agent that holds all
    its columns, and a `why` by the agent whose answer it questions."""
    if (check := dialogue.requirements.checks.get(move.to or 0)) is None:
        return f"move {move.to} is no requirement, test or question about an answer."
    if move.by not in (respondents := dialogue.requirements.respondents(check)):
        return f"move {move.to} is for {listing(respondents, 'or')} to answer."
    return None


@rule("answer", "locution")
def fits_question(dialogue: Dialogue, move: Move) -> str | None:
    """An answer gives a `result` for options that have been named, or for all if it lists none.
    Where values are wanted it gives `values` instead, or the result `unknown`. Only the answer to
    a requirement has `given`, tests that have been answered for its options, or `claims`."""
    state = dialogue.requirements
    check = state.checks[move.to or 0]
    if move.result and (move.values or move.rest is not None):
        return "an answer has a result or values, and not both."
    if move.result != "unknown" and (move.cause or move.column):
        return "only the result unknown has a cause or a column."
    if check.move.act != "why" and check.move.wants == "result":
        if not move.result:
            return f"move {move.to} wants a result: yes, no or unknown."
    elif move.result in ("yes", "no") or (move.about and not move.result):
        return f"move {move.to} wants values, or the result unknown."
    if check.move.wants in ("top", "order"):
        for option, term in move.values:
            if not isinstance(value_of(term), Number):
                return Sentence("the value for {:name} is not a number.", option)
    for option, _ in answered(move) if check.move.act != "why" else ():
        if option != ANY_OPTION and option not in dialogue.inquiry.options:
            return Sentence("{:name} has not been named.", option)
    for claim in move.claims:
        if check.move.act != "require" or move.by not in state.sought.get(claim, ()):
            return f"{claim} is no claim that {move.by} has sought for a requirement."
    for id in move.given:
        if check.move.act != "require" or not _is_answered(state.checks.get(id), move):
            return f"move {id} is no test that has been answered for these options."
    return None


def _is_answered(test: Check | None, move: Move) -> bool:
    if test is None or not test.names:
        return False
    options = move.literals or (ANY_OPTION,)
    return all(any(test.answer(by, option) for by in test.answers) for option in options)


@rule("repetition")
def changes_answer(dialogue: Dialogue, move: Move) -> str | None:
    """An answer says something new. It replaces what its speaker said of the same options."""
    check = dialogue.requirements.checks[move.to or 0]
    said = check.answers.get(move.by, {})
    if any(option not in said or said[option].value != new for option, new in answered(move)):
        return None
    is_same = move.rest in (None, check.rest.get(move.by))
    return f"{move.by} has said all this already." if is_same else None


@rule("reply", "locution")
def questions_an_answer(dialogue: Dialogue, move: Move) -> str | None:
    """A `why` may also reply to another agent's yes or no. It is then about one of the options
    answered for, once."""
    if not dialogue.questions_answer(move):
        return None
    answer = dialogue.moves[(move.to or 0) - 1]
    if answer.by == move.by:
        return f"move {move.to} is {move.by}'s own."
    if answer.result not in ("yes", "no") or move.about not in answer.literals:
        return Sentence("move {} says neither yes nor no of {:name}.", move.to, move.about)
    for check in dialogue.requirements.checks.values():
        if (check.move.to, check.move.about) == (move.to, move.about):
            return f"move {check.id} asked this."
    return None
