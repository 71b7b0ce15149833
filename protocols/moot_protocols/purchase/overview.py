"""A purchase at a glance: why each buyer took what it did, as far as the reader heard."""

from collections import Counter
from collections.abc import Iterator

from moot_protocols import HIDDEN, Sentence, Table
from moot_protocols.phrasing import capped, own_words, stand_ins
from moot_protocols.prose import counted
from moot_protocols.purchase.dialogue import Dialogue
from moot_protocols.purchase.goods import Criteria, Option, plain
from moot_protocols.purchase.phrases import money, named, needs, priced
from moot_protocols.purchase.prospects import Prospect, Prospects
from moot_protocols.view import Block
from moot_protocols.words import Words

_MOST_ROWS, _MOST_FEATURES = 6, 3
_UNHEARD = "a sale can be made in private"


def overview(dialogue: Dialogue, words: Words) -> Iterator[Block]:
    """A row for each item if the record tells of one buyer, and else a row for each buyer."""
    terms = dialogue.terms
    # A copy with gaps tells only of the buyers that its holder dealt with, or heard buy.
    heard = {m.by for m in dialogue.moves if m.audience} | {sale.buyer for sale in dialogue.sales}
    known = [buyer for buyer in terms.buyers if buyer in heard or not dialogue.has_gaps]
    if len(terms.buyers) == 1:
        known = list(terms.buyers)
    stories = [_Story(dialogue, buyer) for buyer in known[:_MOST_ROWS]]
    if len(stories) == 1:
        yield from stories[0].blocks(words)
    elif stories:
        bought = len({sale.buyer for sale in dialogue.sales})
        verb = "were heard to buy" if dialogue.has_gaps else "bought"
        yield f"{bought:,} of the {counted(len(terms.buyers), 'buyer')} {verb}."
        rows = [[s.buyer, words.say(s.purchases()), words.say(s.reason())] for s in stories]
        yield Table("", ("Buyer", "Bought", "Why"), rows)
        if rest := known[_MOST_ROWS:]:
            yield f"The detail has {counted(len(rest), 'more buyer')}."
    if unknown := [buyer for buyer in terms.buyers if buyer not in known]:
        yield f"Whether {named(terms, unknown)} bought anything is not known: {_UNHEARD}."
    yield from stand_ins(dialogue.moves)


class _Story:
    """One buyer's choice. Its budget and its own values are not on the record."""

    def __init__(self, dialogue: Dialogue, buyer: str) -> None:
        self._dialogue, self.buyer = dialogue, buyer
        self._prospects = prospects = Prospects(dialogue, buyer)
        self._criteria, self._bought = prospects.criteria, prospects.bought
        self._others = prospects.ranked(self._criteria)
        self._rivals = [prospect.option for prospect in self._others if not prospect.obstacle]

    def blocks(self, words: Words) -> Iterator[Block]:
        dialogue, buyer = self._dialogue, self.buyer
        if self._bought:
            item = self._bought[0].option.item
            yield words.say(Sentence("{} chose {:name}: {}.", buyer, item, self.reason()))
            last = next(sale for sale in reversed(dialogue.sales) if sale.buyer == buyer)
            yield from own_words(dialogue.moves[dialogue.commitments[buyer][last] - 1])
            yield from map(words.say, self._unsaid())
        elif self._is_unknown():
            yield f"Whether {buyer} bought anything is not known: {_UNHEARD}."
            yield from map(words.say, self._seen())
        else:
            verb = "bought nothing" if self._is_over() else "has not bought yet"
            yield words.say(Sentence("{} {}: {}.", buyer, verb, self.reason()))
        if self._others:
            shown = [*self._bought, *self._others]
            rows = [[*map(words.say, self._row(prospect))] for prospect in shown[:_MOST_ROWS]]
            yield Table("", ("Item", "Price", "Result"), rows)
            if rest := shown[_MOST_ROWS:]:
                yield f"{buyer} heard of {counted(len(rest), 'more item')}."

    def _unsaid(self) -> Iterator[Sentence]:
        """What the record lacks, so that the reason given is not taken for the buyer's own."""
        if not self._rivals:
            return
        differing = _differing(self._bought[0].option, self._rivals)
        unknown: list[str] = [f"{self.buyer}'s budget"]
        if unweighed := [name for name in differing if name not in self._criteria]:
            unknown.append(Sentence("how it values {:name}", capped(unweighed, _MOST_FEATURES)))
        yield Sentence("The record does not show {: or}, which may count too.", unknown)

    def _seen(self) -> Iterator[Sentence]:
        """What the buyer was heard to want, and where it went."""
        dialogue, buyer = self._dialogue, self.buyer
        if wants := next(filter(None, self._prospects.requests), None):
            yield Sentence(
                "{} asked for {:name} with {}.", buyer, dialogue.terms.product, needs(wants)
            )
        hosts: list[str] = []
        unheard: Counter[int] = Counter()
        for move in dialogue.moves:
            if move.act == HIDDEN:
                if hosts and move.by in (buyer, hosts[-1]):
                    unheard[len(hosts) - 1] += 1
            elif move.by == buyer and move.host:
                hosts.append(move.host)
        visits = [
            f"{host} ({counted(unheard[at], 'private move')})" if unheard[at] else host
            for at, host in enumerate(hosts)
        ]
        if visits:
            end = " Then it left." if buyer in dialogue.left else ""
            yield Sentence("{} visited {}.{}", buyer, capped(visits, _MOST_ROWS), end)

    def _is_over(self) -> bool:
        return self._dialogue.finished or self.buyer in self._dialogue.left

    def _is_unknown(self) -> bool:
        """Whether the buyer may have bought in moves that this copy lacks."""
        dialogue = self._dialogue
        has_hidden = any(m.act == HIDDEN and m.by == self.buyer for m in dialogue.moves)
        return has_hidden or (dialogue.has_gaps and bool(dialogue.commitments[self.buyer]))

    def purchases(self) -> str:
        if not self._bought:
            return "not known" if self._is_unknown() else "nothing"
        goods = [Sentence("{} from {}", priced(p.option), p.seller) for p in self._bought]
        return Sentence("{}", capped(goods, _MOST_FEATURES))

    def reason(self) -> str:
        if not self._bought:
            return _UNHEARD if self._is_unknown() else self._why_nothing()
        option, heard = self._bought[0].option, " heard" if self._dialogue.has_gaps else ""
        if not (rivals := self._rivals):
            left = " that was left" if self._others else ""
            return f"it was the only offer{heard}{left}"
        among = f"of the {len(rivals) + len(self._bought)} offers{heard}"
        if len(rivals) < len(self._others):
            among += " that were left"
        cheapest = min(rivals, key=lambda rival: rival.price)
        if cheapest.price >= option.price:
            return f"it was the cheapest {among}"
        text = f"it cost {money(option.price - cheapest.price)} more than the cheapest {among}"
        criteria, cheaper = self._criteria, [r for r in rivals if r.price < option.price]
        if all(rival.merit(criteria) <= option.merit(criteria) for rival in cheaper):
            weighed = [name for name in _differing(option, cheaper) if name in criteria]
            template = "{}, but by {} it is worth the difference for its {:name}"
            return Sentence(template, text, self._source(), weighed)
        features = _features(option, cheapest)
        return Sentence("{}, but has {}", text, features) if features else text

    def _source(self) -> str:
        for adviser, advice in self._prospects.advisers.items():
            if all(advice.get(name) == worth for name, worth in self._criteria.items()):
                return f"{adviser}'s advice"
        return f"{self.buyer}'s own word"

    def _why_nothing(self) -> str:
        if not self._others:
            return "no offer to it was heard" if self._dialogue.has_gaps else "it had no offer"
        open_ = [prospect for prospect in self._others if not prospect.obstacle]
        if not open_:
            return "no offer was left that it could take"
        cheapest = min(open_, key=lambda prospect: prospect.option.price)
        return Sentence(
            "the cheapest offer was {}, and {}", priced(cheapest.option), self._bid(cheapest)
        )

    def _bid(self, prospect: Prospect) -> str:
        if prospect.best_bid is not None:
            return f"{self.buyer} bid at most {money(prospect.best_bid)}"
        return "no bid was heard" if self._dialogue.has_gaps else f"{self.buyer} made no bid"

    def _row(self, prospect: Prospect) -> tuple[str, str, str]:
        option, price = prospect.option, money(prospect.option.price)
        if prospect.source != prospect.seller:
            price += f", says {prospect.source}"
        elif prospect.first_price != option.price:
            price += f", at first {money(prospect.first_price)}"
        if prospect.is_bought:
            result: str = _with("bought", _features(option))
        elif prospect.obstacle or not self._bought:
            result = prospect.obstacle or self._bid(prospect)
        else:
            result = _compared(option, self._bought[0].option, self._criteria)
        return Sentence("{:name}, from {}", option.item, prospect.seller), price, result


def _compared(option: Option, bought: Option, criteria: Criteria) -> str:
    """How an option differs from the one that was bought."""
    dearer = round(option.price - bought.price, 2)
    text = (
        f"{money(abs(dearer))} {'dearer' if dearer > 0 else 'cheaper'}" if dearer else "same price"
    )
    if better := round(option.worth(criteria) - bought.worth(criteria), 2):
        joint = "but" if better * dearer > 0 else "and"
        worth = f"{money(abs(better))} {'more' if better > 0 else 'less'}"
        weighed = [name for name in _differing(option, [bought]) if name in criteria]
        text = Sentence("{}, {} worth {} for its {:name}", text, joint, worth, weighed)
    return _with(text, _features(option, bought))


def _differing(option: Option, others: list[Option]) -> list[str]:
    """The features in which an option differs from any of the others."""
    names = dict.fromkeys(name for each in (option, *others) for name in each.features)
    return [n for n in names if any(o.features.get(n) != option.features.get(n) for o in others)]


def _features(option: Option, other: Option | None = None) -> list[str]:
    """An option's features, less those that it shares with the other."""
    shared = other.features if other else {}
    features = [
        Sentence("{:name} = {:name}", name, str(plain(value)))
        for name, value in option.features.items()
        if value != shared.get(name)
    ]
    return capped(features, _MOST_FEATURES)


def _with(text: str, features: list[str]) -> str:
    return Sentence("{} ({: ;})", text, features) if features else text
