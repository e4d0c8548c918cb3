"""How a position was made. A pickle holds that, since the native part cannot be written out."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from . import _order
from ._errors import InputError
from ._native import Position
from ._results import Step


class Recipe(NamedTuple):
    """The first step is a function that makes a position, and each later one a method's name."""

    step: Callable[..., Position] | str
    arguments: tuple[Any, ...]
    earlier: Recipe | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        # As a flat list, since a long game would pass the limit on recursion.
        return _linked, (self._steps(),)

    def _steps(self) -> list[tuple[Any, tuple[Any, ...]]]:
        steps = []
        recipe: Recipe | None = self
        while recipe is not None:
            steps.append((recipe.step, recipe.arguments))
            recipe = recipe.earlier
        return steps[::-1]

    def follow(self) -> Position:
        (make, arguments), *later = self._steps()
        position: Position = make(*arguments)
        for method, arguments in later:
            position = getattr(position, method)(*arguments)
        return position

    def words(self) -> list[str]:
        """Those of the setups, among which are the files that were read."""
        make, arguments = self._steps()[0]
        if make is add:
            return [*arguments[0].words(), *arguments[1].words()]
        return arguments[0] if make is reopen else []


def _linked(steps: list[tuple[Any, tuple[Any, ...]]]) -> Recipe | None:
    recipe = None
    for step, arguments in steps:
        recipe = Recipe(step, arguments, recipe)
    return recipe


def of_functions(start: Hashable, functions: dict[str, Any], flags: dict[str, bool]) -> Position:
    for name, function in functions.items():
        if not callable(function) and (function is not None or name == "moves"):
            raise TypeError(f"`{name}` must be a function, but is {function!r}")
    absent = dict.fromkeys(["play", "score", "bounds", "candidates"])
    unset = dict.fromkeys(["rewards", "impartial", "loopy", "partizan"], False)
    said = {name: bool(flag) for name, flag in flags.items()}
    own = {"step": Step, "text": _order.text, "sort": _order.sort}
    return Position(start, {**absent, **unset, **functions, **said, **own})


def reopen(words: list[str], database: str | None, misere: bool, digests: set[str]) -> Position:
    position, _, found = Position.open(words, database, misere)
    if found != digests:
        raise InputError(f"the files of {words[0]} have changed since the game was opened")
    return position


def add(first: Recipe, second: Recipe, names: tuple[str, str]) -> Position:
    return first.follow().plus(second.follow(), names)
