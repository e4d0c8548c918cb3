"""Texts and orders that are the same in every process, whatever its hash seed."""

import re
from itertools import pairwise
from operator import itemgetter
from typing import Any

from ._errors import RulesError

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+>")


def text(value: object) -> str:
    """The `repr`, with the members of each set in order."""
    shown = repr(value)
    if "{" not in shown:
        return shown
    if isinstance(value, set | frozenset):
        members = sorted(map(text, value), key=lambda member: (len(member), member))
        return shown.partition("{")[0] + "{" + ", ".join(members) + "}" + shown.rpartition("}")[2]
    for part in _parts(value):
        own = repr(part)
        # Each step leads to a shorter text, so an object that refers to itself does no harm.
        if own in shown and own != shown:
            shown = shown.replace(own, text(part))
    return shown


def _parts(value: object) -> list[object]:
    if isinstance(value, tuple | list):
        return list(value)
    names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
    return [getattr(value, name, None) for name in names]


def sort(moves: list[Any], is_set: bool) -> list[Any]:
    """The moves in the order of their texts. Those that look alike stay as they were listed."""
    named = sorted(((_ADDRESS.sub(">", text(move)), move) for move in moves), key=itemgetter(0))
    for (name, _), (following, _) in pairwise(named):
        if is_set and name == following:
            raise RulesError(
                f"a proof needs the moves in order, but a set has two that look like {name}; "
                "return a list, or give their class a __repr__"
            )
    return [move for _, move in named]
