"""Makes the variants of a scenario: other values in it, or another agent first."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from moot import registry
from moot.errors import UsageError
from moot.files.scenario import Scenario, load
from moot.studies.catalogue import kit_of
from moot.studies.kit import Design, Edit
from moot_protocols.model import did_you_mean, unknown


def edit_for(key: str, protocol: str, design: Design, parameters: Sequence[str]) -> Edit:
    """How to put the value of a key that is no parameter of the generator into a scenario."""
    terms = registry.protocol(protocol).terms
    settings = terms.model_fields["settings"].annotation
    assert settings
    short = {name: name for name in terms.model_fields if name not in ("protocol", "agents")}
    short |= {name: f"agents.*.{name}" for name in registry.brief_type(protocol).model_fields}
    short |= {name: f"settings.{name}" for name in settings.model_fields}
    own = {**kit_of(protocol).edits, **design.edits}
    known = {**short, **own}
    if key not in known and "." not in key:
        cause = unknown("key", key, dict.fromkeys([*own, *parameters, *short]))
        raise UsageError(f"{cause}\nA path, such as agents.NAME.FIELD, will also do.")
    target = known.get(key, key)
    if callable(target):
        return target
    return partial(_put_all, [target] if isinstance(target, str) else target)


def edited(source: Scenario | Mapping[str, Any], edits: Sequence[tuple[Edit, Any]]) -> Scenario:
    if not edits:
        return load(source)
    data = source.written() if isinstance(source, Scenario) else _unshared(source)
    for edit, value in edits:
        edit(data, _unshared(value))
    return load(data)


def opened_by(scenario: Scenario, first: str) -> Scenario:
    """The same scenario with the order of turns rotated."""
    terms = scenario.terms
    if not (start := terms.agents.index(first)):
        return scenario
    agents = terms.agents[start:] + terms.agents[:start]
    rotated = terms.model_validate(terms.written() | {"agents": agents})
    return Scenario(rotated, {name: scenario.briefs[name] for name in agents})


def _unshared(value: Any) -> Any:
    """A copy in which, unlike a deep copy, two agents never share one section."""
    if isinstance(value, Mapping):
        return {str(key): _unshared(item) for key, item in value.items()}
    return [_unshared(item) for item in value] if isinstance(value, list | tuple) else value


def _put_all(paths: Sequence[str], data: dict[str, Any], value: object) -> None:
    for path in paths:
        _put(data, path.split("."), 0, value)


def _put(node: Any, steps: list[str], depth: int, value: object) -> None:
    step, path = steps[depth], ".".join(steps)
    if not isinstance(node, dict | list):
        raise UsageError(f"{path}: {'.'.join(steps[:depth])} is a single value, with no parts")
    keys = {str(key): key for key in (node if isinstance(node, dict) else range(len(node)))}
    if step != "*" and step not in keys:
        # A field may be left to its default, and its model will catch a typo. A mistyped name
        # of an agent or a belief would just be added, and the study would vary nothing.
        is_field = depth == 0 or (depth, steps[0]) in ((1, "settings"), (2, "agents"))
        if isinstance(node, list) or not is_field:
            raise UsageError(f'{path}: the scenario has no "{step}"{did_you_mean(step, keys)}')
        node[step], keys[step] = None, step
    for key in keys.values() if step == "*" else [keys[step]]:
        if depth + 1 == len(steps):
            node[key] = value
        else:
            node[key] = {} if node[key] is None else node[key]
            _put(node[key], steps, depth + 1, value)
