"""Worked derivations, homework checking and handouts for probability."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import P, decide, events, find, load, n, prove
    from .core.errors import InputError
    from .derive.answer import Answer, Solution

__all__ = ["Answer", "InputError", "P", "Solution", "decide", "events", "find", "load", "n", "prove"]


def __getattr__(name: str) -> Any:
    # On demand, so that the command loads only what it needs.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".api", __name__), name)


def __dir__() -> list[str]:
    return __all__
