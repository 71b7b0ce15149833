"""The sentences of a negotiation, with their formulas kept apart from their words."""

from itertools import chain

from moot_protocols import Sentence
from moot_protocols.bargaining.dialogue import Dialogue
from moot_protocols.bargaining.domain import OPEN, Proposal
from moot_protocols.bargaining.moves import Preference
from moot_protocols.logic import atom_of
from moot_protocols.logic.parser import rule_in
from moot_protocols.phrasing import phrasing

_APPEALS = {
    "prevailing-practice": "prevailing practice",
    "counterexample": "a counterexample",
    "past-promise": "a past promise",
    "self-interest": "self-interest",
}


def values(proposal: Proposal | None) -> Sentence:
    """`price = 10, quality = high`."""
    pairs = (proposal or {}).items()
    return Sentence(", ".join("{:name} = {:name}" for _ in pairs) or "anything", *chain(*pairs))


def ordered(preference: Preference) -> Sentence:
    return Sentence("{} over {}", *(values(dict(side)) for side in preference))


def stated(claim: str) -> Sentence:
    """A claim, worded to follow "that"."""
    if (atom := atom_of(claim))[0] != "(":
        return Sentence("{:clause}", claim)
    verb = "applies" if atom == claim else "does not apply"
    return Sentence("the rule ({:clause}) {}", rule_in(atom), verb)


def thing(claim: str) -> Sentence:
    """A claim, worded as what is held or retracted."""
    if (atom := atom_of(claim))[0] != "(":
        return Sentence("{:quoted}", claim)
    noun = "the rule" if atom == claim else "the denial of the rule"
    return Sentence("{} ({:clause})", noun, rule_in(atom))


def case(dialogue: Dialogue, id: int) -> Sentence:
    """A move's claim, with its support."""
    move = dialogue.moves[id - 1]
    claim = stated(move.about or "")
    if move.because == (move.about,):
        return Sentence("{}, on its word", claim)
    return Sentence("{}, because {:clause ;}", claim, move.because) if move.because else claim


def _whom(dialogue: Dialogue, id: int) -> str:
    if len(dialogue.terms.agents) == 2:
        return ""
    return f" {dialogue.moves[id - 1].to or dialogue.moves[id - 2].by}"


def _in_return(dialogue: Dialogue, id: int) -> str:
    wants = dialogue.moves[id - 1].wants
    return Sentence(" in return for {:clause}", wants) if wants else ""


def _change(dialogue: Dialogue, id: int) -> str:
    for issue, value in (dialogue.moves[id - 1].change or {}).items():
        template = (
            ", and would move {:name}" if value == OPEN else ", and would move {:name} to {:name}"
        )
        return Sentence(template, issue, value)
    return ""


def _challenged(dialogue: Dialogue, id: int) -> str:
    about = dialogue.moves[id - 1].about
    return stated(about) if about else "the offer was rejected"


def _follows_deal(dialogue: Dialogue, id: int) -> bool:
    return dialogue.agreed_in is not None and id > dialogue.agreed_in


def _requested(dialogue: Dialogue, id: int) -> str:
    asked = dialogue.moves[id - 1].proposal
    if _follows_deal(dialogue, id):
        return Sentence("a better deal with {}", values(asked)) if asked else "a better deal"
    return Sentence("an offer of {}", values(asked))


phrase = phrasing(
    requested=_requested,
    instead=lambda dialogue, id: ", in place of the deal" if _follows_deal(dialogue, id) else "",
    proposal=lambda dialogue, id: values(dialogue.moves[id - 1].proposal),
    kind=lambda dialogue, id: _APPEALS[dialogue.moves[id - 1].kind],
    answered=lambda dialogue, id: dialogue.moves[id - 2].act,
    case=case,
    whom=_whom,
    in_return=_in_return,
    change=_change,
    challenged=_challenged,
)


def asserts(dialogue: Dialogue, id: int) -> Sentence:
    move = dialogue.moves[id - 1]
    if not move.prefer:
        return Sentence("asserts {}", case(dialogue, id))
    prefers = Sentence("prefers {}", ordered(dialogue.preference(move)))
    return Sentence("{}, as it believes {}", prefers, case(dialogue, id)) if move.about else prefers


def accepts(dialogue: Dialogue, id: int) -> str:
    if claim := dialogue.moves[id - 1].about:
        return Sentence("accepts that {}", stated(claim))
    return f"accepts the {'promise' if dialogue.moves[id - 2].act == 'promise' else 'offer'}"


def retracts(dialogue: Dialogue, id: int) -> Sentence:
    move = dialogue.moves[id - 1]
    if move.prefer:
        return Sentence("no longer prefers {}", ordered(dialogue.preference(move)))
    if move.will:
        return Sentence("takes back the threat of {:clause}", move.will)
    claim = move.about or dialogue.moves[id - 2].about
    return Sentence("takes back {}", thing(claim) if claim else "the rejection")
