"""A negotiation at a glance: who asked for what, who gave way, and what was said to move them."""

from collections.abc import Iterator, Sequence
from itertools import islice

from moot_protocols import Chart, Sentence, Table
from moot_protocols.bargaining.dialogue import Dialogue
from moot_protocols.bargaining.moves import Move
from moot_protocols.bargaining.phrases import ordered, thing, values
from moot_protocols.bargaining.ranges import Range
from moot_protocols.bargaining.stores import Commitment, Offer
from moot_protocols.logic import Rule, negate
from moot_protocols.phrasing import capped, own_words, stand_ins
from moot_protocols.prose import counted, listing
from moot_protocols.view import Block
from moot_protocols.words import Words

_MOST_ISSUES, _MOST_CHARTS, _MOST_ARGUMENTS, _MOST_NAMED = 8, 2, 3, 3
_OPEN = "left open"


class Overview:
    """Tells only what is on the record. What an offer is worth to a party is not."""

    def __init__(self, dialogue: Dialogue, words: Words) -> None:
        self._dialogue, self._terms, self._words = dialogue, dialogue.terms, words
        self._offers = {
            a: store.offers for a, store in dialogue.information.items() if store.offers
        }
        self._contested = [
            issue
            for issue in self._terms.issues
            if len({offer.proposal.get(issue) for offer in dialogue.offers}) > 1
        ]
        self._gaps = {} if dialogue.deal else {i: self._gap(i) for i in self._terms.issues}
        self._apart = [issue for issue, (is_apart, _) in self._gaps.items() if is_apart]

    def blocks(self) -> Iterator[Block]:
        dialogue = self._dialogue
        yield " ".join(self._deal(dialogue.deal) if dialogue.deal else self._no_deal())
        if dialogue.deal or dialogue.finished:
            yield from own_words(next(m for m in reversed(dialogue.moves) if m.act != "close"))
        yield from stand_ins(dialogue.moves)
        if len(dialogue.offers) > 1:
            issues = self._issues()
            yield self._table(issues[:_MOST_ISSUES])
            if rest := issues[_MOST_ISSUES:]:
                yield f"The detail has {counted(len(rest), 'more issue')}."
        yield from islice(self._arguments(), _MOST_ARGUMENTS)
        yield from self._charts()

    def detail(self) -> Iterator[str]:
        """What `blocks` has no room for."""
        name = self._words.name
        for issue in self._issues()[_MOST_ISSUES:] if len(self._dialogue.offers) > 1 else ():
            cells = zip(self._headings(), self._cells(issue), strict=True)
            yield f"{name(issue)}: {'; '.join(f'{heading}: {cell}' for heading, cell in cells)}."
        yield from islice(self._arguments(), _MOST_ARGUMENTS, None)

    # The answer

    def _deal(self, deal: Offer) -> Iterator[str]:
        offers, latest = self._dialogue.offers, deal
        deal = next(offer for offer in offers if offer.fate in ("accepted", "replaced"))
        takers, count = self._named(self._terms.others(deal.by)), offers.index(deal) + 1
        if count == 1:
            yield f"{takers} accepted the first offer, which {deal.by} made in move {deal.move}."
        else:
            failed = counted(count - 1, "other offer")
            yield f"{takers} accepted {deal.by}'s offer of move {deal.move}, after {failed} failed."
        if latest is not deal:
            before = {i: v for i, v in deal.proposal.items() if v != latest.proposal[i]}
            template = "That deal had {}. Then all preferred {}'s offer of move {}, which stands."
            yield self._say(template, values(before or deal.proposal), latest.by, latest.move)
        deeds = [
            Sentence("{}'s {} of {:clause}", agent, kind, deed)
            for kind in ("reward", "promise")
            for agent in self._terms.agents
            for deed in self._dialogue.commitments.of(agent, kind)
        ]
        if deeds:
            yield self._say("The deal includes {}.", deeds)

    def _no_deal(self) -> Iterator[str]:
        dialogue, offers = self._dialogue, self._dialogue.offers
        if dialogue.finished:
            by, rounds = dialogue.moves[-1].by, self._terms.settings.rounds
            spent = (
                "" if dialogue.rounds_left(by) else f", having used its {counted(rounds, 'offer')}"
            )
            yield f"{by} left without a deal{spent}."
        if not offers:
            yield "No offer was made." if dialogue.finished else "No offer has been made."
        elif table := dialogue.table:
            due = [party for party in self._terms.agents if dialogue.offer_to(party)]
            template = "{} offers {}, and waits for an answer from {}."
            yield self._say(template, table.by, values(table.proposal), self._named(due))
        elif supported := [offer for offer in offers if any(offer.answers.values())]:
            nearest = max(reversed(supported), key=lambda offer: sum(offer.answers.values()))
            lacking = [p for p in self._terms.others(nearest.by) if not nearest.answers.get(p)]
            template = "The offer of move {} came nearest, with {}: all but {} accepted it."
            yield self._say(template, nearest.move, values(nearest.proposal), listing(lacking))
        elif len(self._offers) == 1:
            template = "Only {} made an offer, and its last was {}."
            yield self._say(template, offers[-1].by, values(offers[-1].proposal))
        if apart := [self._words.name(issue) for issue in self._apart]:
            verb = "never met" if dialogue.finished else "have not met"
            yield f"The offers {verb} on {listing(capped(apart, _MOST_NAMED), 'or')}."
        elif len(self._offers) > 1 and dialogue.finished:
            yield "The offers met on each issue, but never on all at once."
        for threat in dialogue.threats_due():
            yield self._say("{}'s threat of {:clause} now applies.", threat["by"], threat["will"])

    # The table

    def _issues(self) -> list[str]:
        """Those that still divide the parties first, and those that never did last."""
        return list(dict.fromkeys((*self._apart, *self._contested, *self._terms.issues)))

    def _table(self, issues: Sequence[str]) -> Table:
        rows = [["", *self._headings()], *([self._words.name(i), *self._cells(i)] for i in issues)]
        if len(self._offers) > 2 and len(rows) < len(rows[0]):  # narrower with a row to a party
            rows = list(map(list, zip(*rows, strict=True)))
        return Table("", rows[0], rows[1:])

    def _headings(self) -> list[str]:
        if self._dialogue.deal:
            return [*(f"{agent} first asked" for agent in self._offers), "Agreed", "Gave way"]
        return [*(f"{agent} offered" for agent in self._offers), "Gap"]

    def _cells(self, issue: str) -> list[str]:
        firsts = {agent: offers[0] for agent, offers in self._offers.items()}
        if deal := self._dialogue.deal:
            settled = (None, deal.proposal[issue])
            moved = [a for a, first in firsts.items() if first.proposal.get(issue) not in settled]
            who = self._named(moved) if moved else "nobody"
            if len(moved) == len(self._terms.agents):
                who = "both" if len(moved) == 2 else "all"
            return [*(self._value(offer, issue) for offer in (*firsts.values(), deal)), who]
        return [*(self._course(agent, issue) for agent in self._offers), self._gaps[issue][1]]

    def _offered(self, agent: str, issue: str) -> list[str]:
        """Each value once, in the order in which the agent came to it."""
        proposals = (offer.proposal for offer in self._offers[agent])
        return list(dict.fromkeys(proposal[issue] for proposal in proposals if issue in proposal))

    def _course(self, agent: str, issue: str) -> str:
        """How far an agent came from the first value that it offered."""
        first, *later = self._offered(agent, issue) or [_OPEN]
        if not later:
            return self._words.name(first)
        if span := self._terms.ranges.get(issue):
            furthest = max(later, key=lambda value: abs(span.place(value) - span.place(first)))
            return f"{first}, then as far as {furthest}"
        if len(later) > _MOST_NAMED:
            return self._say(
                "{:name}, then {} others, the last {:name}", first, len(later), later[-1]
            )
        return self._say("{:name}, then {:name}", first, later)

    def _value(self, offer: Offer, issue: str) -> str:
        return self._words.name(offer.proposal[issue]) if issue in offer.proposal else _OPEN

    def _gap(self, issue: str) -> tuple[bool, str]:
        """Whether the parties' offers are apart, and that in words. It goes by all of them, since
        a party may go back on one issue as it gives way on another."""
        offered = [values for agent in self._offers if (values := self._offered(agent, issue))]
        if len(offered) < 2:
            return False, ""
        if span := self._terms.ranges.get(issue):
            places = [[*map(span.place, values)] for values in offered]
            if (gap := max(map(min, places)) - min(map(max, places))) <= 0:
                return False, "none: the offers overlap"
            return True, counted(int(gap), "day") if span.is_dates else f"{gap:f}"
        if common := set(offered[0]).intersection(*offered):
            value = next(value for value in offered[0] if value in common)
            return False, self._say("none: each offered {:name}", value)
        return True, "no value in common"

    # What was said

    def _arguments(self) -> Iterator[str]:
        """First what a party gave up or granted, then what was put to it and still stands."""
        dialogue, say = self._dialogue, self._say
        for claim in dialogue.commitments.ledger:
            if claim.kind == "claim" and claim.lifted:
                yield self._retraction(claim)
        standing: dict[str, int] = {}
        for id, move in enumerate(dialogue.moves, 1):
            is_held = move.about in dialogue.commitments.of(move.by, "claim")
            if move.act == "accept" and move.about and is_held:
                yield say("{} granted {} (move {}).", move.by, thing(move.about), id)
            elif move.act == "threaten":
                text = say("{} threatened {:quoted} if there was no deal", move.by, move.will)
                standing.setdefault(text, id)
            elif move.act == "reward" and not dialogue.deal:
                standing.setdefault(say("{} offered {:clause} as a reward", move.by, move.will), id)
            elif move.about and is_held and move.prefer:
                standing.setdefault(self._wish(move), id)
            elif move.about and is_held and move.act == "appeal":
                standing.setdefault(say("{} argued {}", move.by, thing(move.about)), id)
        yield from (f"{text} (move {id})." for text, id in standing.items())

    def _wish(self, move: Move) -> str:
        (better, worse), ground = self._dialogue.preference(move), thing(move.about or "")
        wish = ordered((better, worse))
        if len(better) == len(worse) == 1 and better[0][0] == worse[0][0]:
            wish = Sentence("{}, not {:name}", values(dict(better)), worse[0][1])
        return self._say("{} wanted {}, and gave as its reason {}", move.by, wish, ground)

    def _retraction(self, claim: Commitment) -> str:
        moves = self._dialogue.moves
        made, text = moves[claim.made - 1], self._say("{} said {}", claim.by, thing(claim.what))
        if made.prefer and made.about == claim.what:
            text = self._wish(made)
        if not (id := rebuttal(self._dialogue, claim)):
            return f"{text}, but took that back (move {claim.lifted})."
        reply = moves[id - 1]
        facts = [thing(f) for f in reply.because if not isinstance(f, Rule)]
        template = "{}. It took that back after {} answered {} (move {})."
        return self._say(template, text, reply.by, facts or thing(reply.about or ""), id)

    # The charts

    def _charts(self) -> Iterator[Chart]:
        """One for each amount. Other values have no order, so they can only be counted."""
        issues, deal = self._terms.issues, self._dialogue.deal
        if amounts := [issue for issue in self._contested if _is_amount(issues[issue])]:
            yield from map(self._chart, amounts[:_MOST_CHARTS])
        elif self._contested:
            last = (deal or self._dialogue.offers[-1]).proposal.items()
            lines = {
                agent: [(offer.move, len(offer.proposal.items() & last)) for offer in offers]
                for agent, offers in self._offers.items()
            }
            title = f"On how many issues each offer matched the {'deal' if deal else 'last'}"
            yield Chart(title, lines, chosen=(deal.move, len(last)) if deal else None)

    def _chart(self, issue: str) -> Chart:
        domain, deal = self._terms.issues[issue], self._dialogue.deal
        named = {
            offer.proposal[issue] for offer in self._dialogue.offers if issue in offer.proposal
        }
        if isinstance(domain, Range):
            heights = {value: float(domain.place(value)) for value in sorted(named)}
        else:
            heights = {value: float(i) for i, value in enumerate(domain) if value in named}
        lines = {
            agent: [(o.move, heights[o.proposal[issue]]) for o in offers if issue in o.proposal]
            for agent, offers in self._offers.items()
        }
        labels = {height: self._words.name(value) for value, height in heights.items()}
        chosen = (deal.move, heights[deal.proposal[issue]]) if deal else None
        return Chart(f"The offers on {self._words.name(issue)}", lines, labels, chosen)

    def _named(self, agents: Sequence[str]) -> str:
        return listing(capped(sorted(agents, key=self._terms.agents.index), _MOST_NAMED))

    def _say(self, template: str, *values: object) -> str:
        return self._words.say(Sentence(template, *values))


def _is_amount(domain: Sequence[str] | Range) -> bool:
    return isinstance(domain, Range) or all(value[0].isdigit() for value in domain)


def rebuttal(dialogue: Dialogue, retracted: Commitment) -> int | None:
    """The last move that argued against a claim, or against its maker's case for it."""
    targets, found = {negate(retracted.what)}, None
    for id in range(retracted.made, retracted.lifted or 0):
        move = dialogue.moves[id - 1]
        if move.about and move.act in ("assert", "appeal"):
            if move.by == retracted.by and negate(move.about) in targets:
                targets.update(move.argument.weak_points)
            elif move.by != retracted.by and move.about in targets:
                found = id
    return found
