"""Belief change by kernels (Definitions 5.1 to 5.4 of the paper)."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import product

from moot_protocols.exchange import Goal, Plan
from moot_protocols.logic import Formula, negate

Kernel = frozenset[Formula]
Incision = Callable[[Sequence[Kernel]], Collection[Formula]]
"""Picks at least one sentence from each kernel that has any, and none from elsewhere."""


def cut_objects_first(kernels: Sequence[Kernel]) -> list[Formula]:
    """An incision that spares plans where it can, since objects are more easily lost."""
    cut: list[Formula] = []
    for kernel in kernels:
        if kernel and kernel.isdisjoint(cut):
            cut.append(min(kernel, key=lambda sentence: (isinstance(sentence, Plan), sentence)))
    return cut


class Base:
    """A belief base: a set of sentences, kept in the order in which they came."""

    def __init__(self, sentences: Iterable[Formula] = ()) -> None:
        self.sentences: dict[Formula, None] = {}
        self.plans: dict[Goal, dict[Plan, None]] = {}
        """The plans among the sentences, by their goal."""
        self._add(sentences)

    def _add(self, sentences: Iterable[Formula]) -> None:
        for sentence in sentences:
            self.sentences[sentence] = None
            if isinstance(sentence, Plan):
                self.plans.setdefault(sentence.conclusion, {})[sentence] = None

    def __contains__(self, sentence: object) -> bool:
        return sentence in self.sentences

    def __iter__(self) -> Iterator[Formula]:
        return iter(self.sentences)

    def kernels(self, targets: Iterable[Formula]) -> list[Kernel]:
        """The choice kernel set: the minimal subsets from which all the targets follow."""
        choices = []
        for target in targets:
            proofs: list[tuple[Formula, ...]] = [(target,)] if target in self.sentences else []
            for plan in self.plans.get(target, ()):
                if all(map(self.sentences.__contains__, plan.conditions)):
                    proofs.append((plan, *plan.conditions))
            if not proofs:
                return []
            choices.append(proofs)
        if len(choices) == 1 == len(choices[0]):
            return [Kernel(choices[0][0])]
        found = dict.fromkeys(Kernel().union(*choice) for choice in product(*choices))
        return [kernel for kernel in found if not any(map(kernel.__gt__, found))]

    def expand(self, sentences: Iterable[Formula]) -> list[Formula]:
        """Add sentences, and return those that are new."""
        added = [sentence for sentence in sentences if sentence not in self.sentences]
        self._add(added)
        return added

    def contract(
        self, targets: Iterable[Formula], incision: Incision = cut_objects_first
    ) -> Collection[Formula]:
        """Cut into every kernel, so that the targets no longer all follow. Returns what went."""
        kernels = self.kernels(targets)
        cut = incision(kernels) if kernels else ()
        for sentence in cut:
            del self.sentences[sentence]
            if isinstance(sentence, Plan):
                del self.plans[sentence.conclusion][sentence]
        return cut

    def revise(self, sentences: Collection[Formula]) -> list[Formula]:
        """Contract by the negations of the sentences, then expand. Returns what is new."""
        if sentences:
            self.contract(map(negate, sentences))
        return self.expand(sentences)
