"""The cycles of a directed graph."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

N = TypeVar("N", bound=Hashable)


def components(graph: Mapping[N, Iterable[N]]) -> Iterator[list[N]]:
    """The strongly connected components, each before those that it leads to.

    This is Kosaraju's method without recursion.
    """
    finished, seen = [], set()
    incoming = defaultdict(list)
    for root in graph:
        stack = [(root, False)]
        while stack:
            node, done = stack.pop()
            if done:
                finished.append(node)
            elif node not in seen:
                seen.add(node)
                stack.append((node, True))
                for successor in graph.get(node, ()):
                    incoming[successor].append(node)
                    stack.append((successor, False))
    for root in reversed(finished):
        if root in seen:
            seen.remove(root)
            component = [root]
            for node in component:
                fresh = seen.intersection(incoming[node])
                seen -= fresh
                component.extend(fresh)
            yield component
