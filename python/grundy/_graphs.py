"""A solved game as a networkx graph."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from ._errors import InputError, LimitError

if TYPE_CHECKING:
    import networkx

    from ._game import Game
    from ._solver import Solver


def _node(game: Game) -> Hashable:
    state: Hashable = game.state
    return (state, game.side) if game.side and game._position.is_python() else state


def _lead(game: Game, player: str) -> int:
    first, second = game.points
    return first - second if player == "first" else second - first


def solved_graph(start: Game, solver: Solver, most: int) -> networkx.MultiDiGraph[Any]:
    import networkx

    graph: networkx.MultiDiGraph[Any] = networkx.MultiDiGraph()
    graph.add_node(_node(start))
    waiting = [start]
    while waiting:
        game = waiting.pop()
        node, mover, result = _node(game), game.to_move, solver.solve(game, moves=True)
        if result.value is None or result.moves is None or result.limit:
            raise LimitError(result.limit or "this solver finds no values")
        value = result.value - _lead(game, mover)
        outcome = "win" if value > 0 else "loss" if value < 0 else "draw"
        graph.add_node(node, outcome=outcome, value=value, remoteness=result.remoteness)
        for (move, position), choice in zip(game._position.options(), result.moves, strict=True):
            after = game._of(game._name, position)
            if _node(after) not in graph:
                waiting.append(after)
            reward, again = _lead(after, mover) - _lead(game, mover), after.to_move == mover
            is_best = choice.value == result.value
            graph.add_edge(node, _node(after), move=move, reward=reward, again=again, best=is_best)
        if len(graph) > most:
            raise InputError(f"the game has more than {most} states; allow more with `most`")
    return graph
