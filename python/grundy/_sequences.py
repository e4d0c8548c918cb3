"""Many positions at once, for finding a pattern."""

from collections.abc import Callable, Iterable
from itertools import product
from typing import Any, Unpack

from ._errors import LimitError
from ._game import Game
from ._native import apparent_period
from ._results import Period
from ._solver import Options, Solver, settings

Family = Game | Callable[..., Game]


def _member(family: Family, *terms: Any) -> Game:
    if isinstance(family, Game):
        return family.at(terms[0] if len(terms) == 1 else terms)
    return family(*terms)


def table(
    family: Family, *ranges: Iterable[Any], **options: Unpack[Options]
) -> list[dict[str, Any]]:
    """A record for each term of one range, or each pair from two, as `pandas.DataFrame` takes them.

    `family` is a game of Python functions, whose state the terms are; or a function from the terms
    to a game. A record has `n` (and `m`), `outcome` and `value`; for an impartial game also
    `nimber`, and for a partizan one `form`.
    """
    if len(ranges) not in (1, 2):
        raise TypeError("a table takes one range or two")
    solver, records = Solver(**options), []
    for terms in product(*ranges):
        game = _member(family, *terms)
        is_normal = not game._position.is_misere(settings(options))
        result = solver.solve(game)
        record = dict(zip("nm", terms, strict=False), outcome=result.outcome, value=result.value)
        if is_normal and game.is_impartial:
            record["nimber"] = solver.nimber(game)
        elif is_normal and game.side:
            record["form"] = solver.value(game)
        records.append(record)
    return records


def period(family: Family, up_to: int = 1000, **options: Unpack[Options]) -> Period | None:
    """The period of the nimbers for 0 to `up_to`; or of the outcomes, if the game has no nimbers.

    `family` is as for `table`, or a built-in heap game in normal play, whose period is proved where
    it can be. A function counts as one if each term gives one heap of that size, by the same rules.
    """
    heap_game = family if isinstance(family, Game) else _heap_game(family, up_to)
    known = heap_game._position.period(settings(options), up_to + 1) if heap_game else None
    if known is None:
        solver = Solver(**options)
        has_nimbers = _member(family, 0).is_impartial
        games = (_member(family, n) for n in range(up_to + 1))
        terms = [solver.nimber(it) if has_nimbers else _sign(solver, it) for it in games]
        known = apparent_period(terms), False
    found, proved = known
    return None if found is None else Period(found[0], found[1], proved)


def _heap_game(family: Callable[..., Game], up_to: int) -> Game | None:
    first = family(0)
    is_one_game = all(family(n)._position.heap_like(first._position) == n for n in range(up_to + 1))
    return first if is_one_game else None


def _sign(solver: Solver, game: Game) -> int:
    result = solver.solve(game, outcome_only=True)
    if result.outcome == "unknown":
        raise LimitError(result.limit)
    return ["loss", "draw", "win"].index(result.outcome)
