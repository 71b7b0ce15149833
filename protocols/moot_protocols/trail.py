"""Undo steps, so that taking moves back costs no more than playing them did."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")

Undo = tuple[Callable[..., object], tuple[Any, ...]]


class Trail:
    """Changes a dialogue's state and, inside `Dialogue.tentatively`, notes how to change it back.

    A step is noted before its change is made, and does no harm if the change never was. So an
    update that is interrupted half way is taken back too.
    """

    __slots__ = ("steps",)

    CACHES = frozenset({"steps"})  # they are no part of a dialogue's state

    def __init__(self) -> None:
        self.steps: list[Undo] | None = None
        """None outside `tentatively`."""

    # To call before changing something in the ordinary way

    def keep(self, *containers: dict[Any, Any] | set[Any]) -> None:
        """Save copies of small containers, which may then change in any way."""
        if (steps := self.steps) is not None:
            for container in containers:
                steps.append((_refill, (container, container.copy())))

    def keep_length(self, *containers: list[Any] | dict[Any, Any]) -> None:
        """Save the lengths of lists or dicts, which may then gain entries at the end."""
        if (steps := self.steps) is not None:
            steps.append((_truncate, (containers, [*map(len, containers)])))

    def keep_attributes(self, owner: object) -> None:
        """Save what an object's attributes refer to. It must have a `__dict__`."""
        if self.steps is not None:
            self.steps.append((_reassign, (vars(owner), vars(owner).copy())))

    def on_undo(self, function: Callable[..., object], *arguments: object) -> None:
        """Have a function called if what follows is taken back."""
        if self.steps is not None:
            self.steps.append((function, arguments))

    # To make one change

    def assign(self, owner: object, name: str, value: object) -> None:
        """`setattr(owner, name, value)`, for an attribute that exists."""
        if self.steps is not None:
            self.steps.append((setattr, (owner, name, getattr(owner, name))))
        setattr(owner, name, value)

    def put(self, mapping: dict[K, V], key: K, value: V) -> None:
        """`mapping[key] = value`."""
        if self.steps is not None:
            if key in mapping:
                self.steps.append((mapping.__setitem__, (key, mapping[key])))
            else:
                self.steps.append((mapping.pop, (key, None)))
        mapping[key] = value

    def put_all(self, mapping: dict[K, V], keys: Collection[K], value: V) -> None:
        """`mapping[key] = value` for each key."""
        if self.steps is not None:
            self.keep_length(mapping)
            self.on_undo(mapping.update, {key: mapping[key] for key in keys if key in mapping})
        for key in keys:
            mapping[key] = value

    def delete(self, mapping: dict[K, V], keys: Collection[K]) -> None:
        """`del mapping[key]` for each key."""
        if self.steps is not None and keys:
            # Only the last key can be put back in its place without rebuilding the dict.
            if len(keys) == 1 and (last := next(reversed(mapping))) in keys:
                self.steps.append((mapping.__setitem__, (last, mapping[last])))
            else:
                self.keep(mapping)
        for key in keys:
            del mapping[key]

    def add(self, members: set[K], item: K) -> None:
        """`members.add(item)`."""
        if self.steps is not None and item not in members:
            self.steps.append((members.discard, (item,)))
        members.add(item)

    def add_all(self, members: set[K], items: Iterable[K]) -> None:
        """`members.update(items)`."""
        if self.steps is not None:
            items = set(items) - members
            self.steps.append((members.difference_update, (items,)))
        members.update(items)

    def undo(self, count: int) -> None:
        """Run and forget the steps after the first `count`, the latest first."""
        steps = self.steps or []
        while len(steps) > count:
            function, arguments = steps.pop()
            function(*arguments)


def _refill(container: dict[Any, Any] | set[Any], saved: Any) -> None:
    container.clear()
    container.update(saved)


def _reassign(attributes: dict[str, Any], saved: dict[str, Any]) -> None:
    # Not `_refill`: an interruption between its two steps would leave an object with nothing.
    attributes.update(saved)
    while len(attributes) > len(saved):
        del attributes[next(name for name in attributes if name not in saved)]


def _truncate(containers: Iterable[list[Any] | dict[Any, Any]], lengths: list[int]) -> None:
    for container, length in zip(containers, lengths, strict=True):
        while len(container) > length:
            if isinstance(container, dict):
                container.popitem()
            else:
                list.pop(container)  # a `MoveLog` refuses its own `pop`
