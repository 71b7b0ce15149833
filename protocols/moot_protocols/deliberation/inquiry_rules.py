"""The rules for asking, telling and consenting, which the paper does not have."""

from moot_protocols import Sentence, rule
from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.moves import MAX_GRADE, Move
from moot_protocols.deliberation.poll import rest_in
from moot_protocols.deliberation.syllogism import unspeakable
from moot_protocols.logic import atom_of
from moot_protocols.prose import listing


@rule("inquiry", "locution")
def inquiry_is_on(dialogue: Dialogue, move: Move) -> str | None:
    """With `inquiry: false` only the paper's acts are legal."""
    return None if dialogue.terms.settings.inquiry else f"{move.act} needs `inquiry: true`."


@rule("repetition")
def new_questions(dialogue: Dialogue, move: Move) -> str | None:
    """A question is asked only if it is not open. The mutual goal is open from the start, a
    proposal opens its option, and a spoken rule its conditions, its exceptions and whether it
    applies."""
    atoms = set()
    for atom in map(atom_of, move.literals):
        if (id := dialogue.inquiry.questions.get(atom)) is not None:
            return Sentence(
                "{:quoted} has been an open question since {}.",
                atom,
                f"move {id}" if id else "the start",
            )
        if atom in atoms:
            return Sentence("{:quoted} is asked twice: a question covers both its sides.", atom)
        atoms.add(atom)
    return None


@rule("repetition")
def new_survey(dialogue: Dialogue, move: Move) -> str | None:
    """An agent surveys a question once. It makes a survey with no question only if something
    has been said since its last."""
    if not move.about and dialogue.poll.callers.get(move.by) == dialogue.last_spoken:
        return f"nothing has been said since {move.by}'s last survey."
    for atom in map(atom_of, move.literals):
        if (move.by, atom) in dialogue.poll.surveys:
            return Sentence("{} has surveyed {:quoted} already.", move.by, atom)
    return None


@rule("repetition")
def changes_poll(dialogue: Dialogue, move: Move) -> str | None:
    """A poll places each option that it would object to, and says something new."""
    unwanted = set(move.unwanted)
    if unplaced := unwanted.difference(dict(move.scores)):
        return Sentence("{:name} has no place under scores.", min(unplaced))
    poll = dialogue.poll
    is_same = all(poll.stands(move.by, o, place, o in unwanted) for o, place in move.scores)
    if is_same and poll.rest.get(move.by) == rest_in(move):
        return f"{move.by} has said all this already."
    return None


@rule("repetition")
def new_suggestion(dialogue: Dialogue, move: Move) -> str | None:
    """A suggestion has some digest that is new. A digest is the first 12 hexadecimal digits of the
    SHA-256 of an option's name, case-folded and without its quotes and spaces, with the letters
    a to p for 0 to f."""
    is_old = dialogue.poll.suggested.keys() >= set(move.digests)
    return "these have been suggested already." if is_old else None


@rule("waiting", "termination")
def has_cause_to_wait(dialogue: Dialogue, move: Move) -> str | None:
    """A skip is `waiting` only if something has been said since its speaker's last turn."""
    if not move.waiting:
        return None
    if move.forfeit or not dialogue.terms.settings.inquiry:
        return "an agent waits only under `inquiry: true`, and not in a turn that it forfeits."
    if dialogue.last_spoken <= dialogue.consent.last_turn[move.by]:
        return f"nothing has been said since {move.by}'s last turn."
    if dialogue.consent.moves_left(move.by) <= 0:
        return f"{move.by} has made its share of {dialogue.terms.share:,} moves."
    return None


@rule("argument", "locution")
def can_be_told(dialogue: Dialogue, move: Move) -> str | None:
    """What is told is at least one premise or defeasible rule, and does not say what to do."""
    if not move.because:
        return f"a {move.act} lists at least one premise or rule."
    return next(filter(None, (unspeakable(f, dialogue.terms) for f in move.because)), None)


@rule("repetition")
def new_testimony(dialogue: Dialogue, move: Move) -> str | None:
    """An agent tells a thing once, and nothing that is agreed. A second agent that tells it is a
    second witness."""
    for formula in move.because:
        if formula in dialogue.terms.agreed_formulas:
            return Sentence("{:quoted} is agreed already.", formula)
        if id := dialogue.inquiry.witnesses.get(formula, {}).get(move.by):
            return Sentence("{} said {:quoted} in move {}.", move.by, formula, id)
    return None


@rule("repetition", "commitment")
def was_witness(dialogue: Dialogue, move: Move) -> str | None:
    """An agent recants only what it is a witness to."""
    for formula in move.because:
        if move.by not in dialogue.inquiry.witnesses.get(formula, ()):
            return Sentence("{} is no witness to {:quoted}.", move.by, formula)
    return None


@rule("relevance")
def bears_on_a_question(dialogue: Dialogue, move: Move) -> str | None:
    """Each thing told concludes an open question or its negation, or undercuts a spoken rule. A
    question with variables covers its instances, and a general rule bears through any one."""
    if idle := dialogue.inquiry.irrelevant(move.because):
        return Sentence("{:quoted} bears on no open question.", idle[0])
    return None


@rule("source", "commitment")
def from_its_source(dialogue: Dialogue, move: Move) -> str | None:
    """Under `sources` only the agents named tell a premise or rule, or are the first to argue
    from it."""
    for formula in move.because if dialogue.terms.settings.sources else ():
        is_cited = move.act == "argue" and dialogue.inquiry.witnesses.get(formula)
        if not is_cited and not dialogue.terms.may_vouch(move.by, formula):
            sources = listing(dialogue.terms.sources_of(formula) or ["nobody"], "or")
            template = "{} is no source for {:quoted}; that is for {} to say."
            return Sentence(template, move.by, formula, sources)
    return None


@rule("proposed", "locution")
def names_proposals(dialogue: Dialogue, move: Move) -> str | None:
    """Each option named has been proposed, and is named once."""
    named = set()
    for option in move.literals:
        if option not in dialogue.proposals:
            return Sentence("{:name} has not been proposed.", option)
        if option in named:
            return Sentence("{:name} is named twice.", option)
        named.add(option)
    return None


@rule("repetition")
def changes_position(dialogue: Dialogue, move: Move) -> str | None:
    """An objection, a withdrawal, a ranking, a score or a grade changes what its speaker has
    said."""
    if move.act == "grade":
        unchanged = dialogue.grades[move.by] == dict(move.scores)
        return f"these are {move.by}'s grades already." if unchanged else None
    if move.order:
        unchanged = dialogue.preferences[move.by].tiers == tuple(map(frozenset, move.order))
        return f"this is {move.by}'s ranking already." if unchanged else None
    if move.scores:
        unchanged = dialogue.scores[move.by].items() >= set(move.scores)
        return f"these are {move.by}'s scores already." if unchanged else None
    for option in move.literals:
        objects = move.by in dialogue.consent.objections.get(option, ())
        if objects == (move.act == "object"):
            stance = "already objects" if objects else "does not object"
            return Sentence("{} {} to {:name}.", move.by, stance, option)
    return None


@rule("score", "locution")
def grades_in_range(dialogue: Dialogue, move: Move) -> str | None:
    """A grade is a whole number from 0 to 10."""
    is_whole = all(grade in range(MAX_GRADE + 1) for _, grade in move.scores)
    return None if is_whole else f"a grade is a whole number from 0 to {MAX_GRADE}."


@rule("score", "locution")
def scores_count(dialogue: Dialogue, move: Move) -> str | None:
    """Scores are given only under `outcome: utility`."""
    return None if dialogue.terms.settings.outcome == "utility" else "it needs `outcome: utility`."
