"""The facts of a domain as numbered variables: one for each agent that holds a belief on it."""

from collections.abc import Iterable, Mapping, Sequence

from moot_protocols.logic import Literal, atom_of, negate
from moot_protocols.values import split

Claims = frozenset[int]
"""Values of variables: `v` says that variable number v is true, and `~v` that it is false."""

NOTHING: Claims = frozenset()


def variable_of(claim: int) -> int:
    """The variable that a claim gives a value to."""
    return max(claim, ~claim)


def overwritten(claims: Claims, news: Claims) -> Claims:
    """Both sets of claims together; where they conflict, `news` wins."""
    return claims.difference([~claim for claim in news]) | news if news else claims


def believed(precondition: Literal) -> Literal:
    """`~rain` for each of `~rain`, `~bel(rain)` and `bel(not(rain))`."""
    name, arguments = split(atom_of(precondition))
    if name not in ("bel", "not") or len(arguments) != 1:
        return precondition
    inner = believed(arguments[0])
    return negate(inner) if (name == "not") != precondition.startswith("~") else inner


class Facts:
    """Numbers each belief in a domain, and converts between literals and claims."""

    def __init__(self, agents: Sequence[str], facts: Mapping[str, bool | Sequence[str]]) -> None:
        private = {f: holders for f, holders in facts.items() if not isinstance(holders, bool)}
        self.held = tuple(tuple(f for f in private if agent in private[f]) for agent in agents)
        """For each agent, by seat, the facts on which it has a private belief."""
        self.variables: list[tuple[int | None, str]] = [
            *((seat, fact) for seat, held in enumerate(self.held) for fact in held),
            *((None, fact) for fact in facts if fact not in private),
        ]
        """The holder and the fact of each variable. Common knowledge has no holder."""
        self._number = {variable: number for number, variable in enumerate(self.variables)}
        first = len(self.held[0])
        self._own = range(first), range(first, first + len(self.held[1]))
        self.given: Claims = frozenset(
            self.claim(0, fact if value else negate(fact))
            for fact, value in facts.items()
            if fact not in private
        )
        """The values of the facts that are common knowledge."""

    def own(self, seat: int) -> range:
        """The variables that are one agent's beliefs."""
        return self._own[seat]

    def claim(self, seat: int, literal: Literal) -> int:
        """A literal as a claim: on this agent's belief if it has one, and else on the holder's."""
        keys = ((holder, atom_of(literal)) for holder in (seat, 1 - seat, None))
        number = next(self._number[key] for key in keys if key in self._number)
        return ~number if literal.startswith("~") else number

    def for_all(self, literals: Iterable[Literal]) -> Claims:
        """Literals as claims on both agents' beliefs. A later literal overrules an earlier one."""
        claims = NOTHING
        for literal in literals:
            claims = overwritten(claims, frozenset(self.claim(seat, literal) for seat in (0, 1)))
        return claims

    def holder(self, claim: int) -> int | None:
        """The seat of the agent whose belief a claim is about; None for common knowledge."""
        return self.variables[variable_of(claim)][0]

    def literal(self, claim: int) -> Literal:
        fact = self.variables[variable_of(claim)][1]
        return fact if claim >= 0 else negate(fact)

    def literals(self, claims: Iterable[int]) -> list[Literal]:
        """The claims as literals, in the order in which the facts were declared."""
        return list(dict.fromkeys(map(self.literal, sorted(claims, key=variable_of))))
