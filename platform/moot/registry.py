"""Finds protocols, briefs and strategies: by entry point, or in the user's own code."""

import hashlib
import importlib
import importlib.util
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

from moot.errors import UsageError
from moot.plugins import importing, installed, registered
from moot_agents import Brief, Strategy
from moot_agents.strategy import StrategyClass
from moot_protocols import Protocol
from moot_protocols.model import did_you_mean, unknown

LLM = "llm"
"""The strategy that every protocol has. It needs an endpoint, so no study plays it unasked."""


def protocol_names() -> list[str]:
    return sorted(installed("protocols").names)


@cache
def protocol(name: str) -> Protocol:
    for found in registered("protocols", name):
        if not isinstance(found, Protocol):
            raise UsageError(f'the entry point for "{name}" is not a moot_protocols.Protocol')
        return found
    raise UsageError(unknown("protocol", name, protocol_names()))


@cache
def brief_type(protocol_name: str) -> type[Brief]:
    return next(iter(registered("briefs", protocol_name)), Brief)


@cache
def strategies(protocol_name: str) -> dict[str, StrategyClass]:
    tables = registered("strategies", protocol_name)
    return {name: strategy for table in tables for name, strategy in table.items()}


def strategy_names(protocol_name: str) -> list[str]:
    """What a brief's `strategy` may be."""
    return [*strategies(protocol_name), LLM]


def strategy(protocol_name: str, choice: str | StrategyClass) -> StrategyClass:
    """A strategy from its registered name, `module:Name`, `file.py:Name`, or the class itself."""
    from moot.seats.advised import Advised  # here, since it imports the whole runtime

    found: object = choice
    if isinstance(choice, str):
        if _names_a_model(choice):
            from moot.seats.llm.strategy import llm_named

            found = llm_named(choice)
        elif ":" in choice:
            found = attribute(choice)
        elif (found := strategies(protocol_name).get(choice)) is None:
            known = unknown(f"{protocol_name} strategy", choice, strategy_names(protocol_name))
            raise UsageError(f"{known}\nName one of your own as file.py:Name.")
    if not (isinstance(found, type) and issubclass(found, Strategy)):
        raise UsageError(f"{choice} is not a subclass of moot.Strategy")
    if issubclass(found, Advised) and not found.has_adviser:
        return found.advised_by(strategies(protocol_name).get("default", Strategy))
    return found


def adviser(protocol_name: str, choice: str | StrategyClass) -> StrategyClass:
    """The strategy that advises whoever takes a seat: its own, or the default in place of `llm`."""
    return strategy(protocol_name, "default" if _names_a_model(choice) else choice)


def _names_a_model(choice: str | StrategyClass) -> bool:
    return isinstance(choice, str) and choice.partition(":")[0] == LLM


def attribute(reference: str) -> object:
    """What `module:name` or `file.py:name` refers to."""
    home, _, name = reference.rpartition(":")
    members = vars(load_module(home))
    if name not in members:
        raise UsageError(f'{home} defines no "{name}"{did_you_mean(name, members)}')
    return members[name]


def load_module(home: str) -> ModuleType:
    """Import a module by name, or a Python file by path, once."""
    if not home.endswith(".py"):
        _add_to_path(Path.cwd())
        with importing(home):
            return importlib.import_module(home)
    path = Path(home).resolve()
    if not path.is_file():
        raise UsageError(f"{home}: no such file")
    # Named after the content too, so that a notebook sees an edit to the file.
    name = f"moot_user_{hashlib.sha256(bytes(path) + path.read_bytes()).hexdigest()[:16]}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec and spec.loader
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        _add_to_path(path.parent)
        try:
            with importing(home):
                spec.loader.exec_module(module)
        except UsageError:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _add_to_path(folder: Path) -> None:
    """A folder goes last, so that a user's files can import each other but shadow nothing."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
