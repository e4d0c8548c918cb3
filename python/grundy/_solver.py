"""A solver that keeps its tables."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from ._errors import InputError
from ._native import Settings, Tables
from ._results import Choice, Infinite, Result
from ._values import Value

if TYPE_CHECKING:
    from ._game import Game


class Options(TypedDict, total=False):
    """The keywords that every search takes."""

    time: float
    """Seconds, for each question."""
    memory: int
    """Bytes, for the tables."""
    threads: int
    """For a built-in game or a script. By default, one for each core."""
    solver: str
    """One of "auto", "minimax", "win-lose", "alpha-beta", "retrograde", "nimbers" or "sums"."""
    misere: bool
    """By default, as the game was opened."""
    hints: bool
    symmetry: bool


def settings(options: Options) -> Settings:
    unknown = options.keys() - Options.__annotations__.keys()
    if unknown:
        known = ", ".join(Options.__annotations__)
        raise TypeError(f"there is no option {min(unknown)!r}; a search takes {known}")
    flags = options.get("misere"), options.get("hints", True), options.get("symmetry", True)
    limits = options.get("time"), options.get("memory"), options.get("threads")
    return Settings(*limits, options.get("solver", "auto"), *flags)


class Solver:
    """Answers questions, and keeps what it learns for the next ones about the same rules."""

    def __init__(self, **options: Unpack[Options]) -> None:
        self._options = options
        self._settings = settings(options)
        self._tables = Tables()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has the same options, and empty tables."""
        return partial(type(self), **self._options), ()

    def solve(
        self,
        game: Game,
        *,
        outcome_only: bool = False,
        moves: bool = False,
        line: bool = False,
        within: int | None = None,
    ) -> Result:
        """Who wins, by how much, and a best move. At a limit, the outcome is "unknown".

        `moves` asks for every move's value too, and `line` for perfect play to the end. `within`
        asks only whether either side can force a win in so many plies.
        """
        if within is not None and not 0 <= within < 2**32:
            raise InputError(f"`within` is a number of plies, not {within}")
        asked = (outcome_only, moves, line)
        found = self._tables.solve(game._position, self._settings, asked, within)
        if found["moves"] is not None:
            found["moves"] = [Choice(*choice) for choice in found["moves"]]
        return Result(**found)

    def nimber(self, game: Game) -> int:
        """The nimber of an impartial game."""
        return self._tables.nimber(game._position, self._settings)

    def loopy_nimber(self, game: Game) -> int | Infinite:
        """Smith's generalised nimber of a loopy or an impartial game."""
        nimber, exits = self._tables.loopy_nimber(game._position, self._settings)
        return Infinite(tuple(exits)) if nimber is None else nimber

    def genus(self, game: Game) -> str:
        """The genus of an impartial game, such as `4^146`."""
        return self._tables.genus(game._position, self._settings)

    def value(self, game: Game) -> Value:
        """The canonical form of a partizan or an impartial game."""
        return Value(self._tables.form(game._position, self._settings))
