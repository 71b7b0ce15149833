"""Test your own protocols, strategies and agents."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from moot.testing.conformance import Coverage as Coverage
    from moot.testing.conformance import Nonconformance as Nonconformance
    from moot.testing.conformance import check_protocol as check_protocol

__all__ = ["Coverage", "Nonconformance", "check_protocol"]


def __getattr__(name: str) -> object:
    # Every pytest run on the machine imports this package for its plugin, so it loads lazily.
    if name not in __all__:
        raise AttributeError(f"module 'moot.testing' has no attribute {name!r}")
    return getattr(import_module("moot.testing.conformance"), name)
