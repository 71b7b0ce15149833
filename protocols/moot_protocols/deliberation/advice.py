"""How to play a deliberation well, for a language model."""

from moot_protocols.deliberation.terms import Terms

_POOLING = """\
Each agent knows things that the others do not, and what all know may mislead. So in your first \
turn give each new fact in your notes that bears on an option, one to a move, with support or \
oppose, even against your favourite. Then {vote} on all that you have heard, and again if news \
changes your mind: only that is a vote."""

_PROPOSING = """\
Only an option that has been proposed can take support(about, text), oppose(about, text) or a \
vote. Propose those that nobody has{pace}, and give their facts then."""

_ARGUING = """\
Those sentences sway only agents that read prose. Built-in agents act on formulas alone: ask about \
your goals, and tell what you know of each open question. In your brief, goals says what each \
result is worth to you."""


def advice(terms: Terms) -> str:
    if not terms.settings.inquiry:
        return "Propose what serves the goal, challenge what does not, and say what you prefer."
    parts = [_POOLING.format(vote="score" if terms.settings.outcome == "utility" else "rank")]
    if not terms.options:
        is_paced = terms.goal and terms.settings.one_proposal
        parts.append(_PROPOSING.format(pace=", one a turn" if is_paced else ""))
    if terms.goal:
        parts.append(_ARGUING)
    return " ".join(parts)
