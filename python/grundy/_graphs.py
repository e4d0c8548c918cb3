"""A solved game as a networkx graph, and a graph as a game."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any

from ._errors import InputError, LimitError, RulesError
from ._native import have_same_classes, integer
from ._recipes import Recipe
from ._results import Step

if TYPE_CHECKING:
    import networkx

    from ._game import Game
    from ._solver import Solver

# From each node to its targets, with the reward of each edge that leads there.
Edges = dict[Hashable, dict[Hashable, list[object]]]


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
    # Equal states of different classes are one node to networkx, so they must play alike.
    twins = {_node(start): [_node(start)]}
    waiting = [start]
    while waiting:
        game = waiting.pop()
        node, mover, result = _node(game), game.to_move, solver.solve(game, moves=True)
        if result.value is None or result.moves is None or result.limit:
            raise LimitError(result.limit or "this solver finds no values")
        edges = []
        for (move, position), choice in zip(game._position.options(), result.moves, strict=True):
            after = game._of(game._name, Recipe("play", (move,), game._recipe), position)
            target = _node(after)
            if not any(have_same_classes(target, twin) for twin in twins.setdefault(target, [])):
                twins[target].append(target)
                waiting.append(after)
            reward, again = _lead(after, mover) - _lead(game, mover), after.to_move == mover
            is_best = choice.value == result.value
            edge = {"move": move, "reward": reward, "again": again, "best": is_best}
            edges.append((node, target, edge))
        value = result.value - _lead(game, mover)
        known_edges = graph.edges([node], data=True)
        if "value" not in graph.nodes[node]:
            outcome = "win" if value > 0 else "loss" if value < 0 else "draw"
            graph.add_node(node, outcome=outcome, value=value, remoteness=result.remoteness)
            graph.add_edges_from(edges)
        elif graph.nodes[node]["value"] != value or _ends(known_edges) != _ends(edges):
            raise RulesError(
                f"the states {twins[node]} play differently, but are equal, so networkx cannot tell "
                "them apart; use frozen dataclasses, or add a field"
            )
        if len(graph) > most:
            raise InputError(f"the game has more than {most} states; allow more with `most`")
    return graph


def _ends(edges: Iterable[tuple[Any, Any, dict[str, Any]]]) -> set[Hashable]:
    return {(target, edge["reward"], edge["again"]) for _, target, edge in edges}


def copy_edges(graph: networkx.Graph[Any], reward: str | None) -> Edges:
    edges: Edges = {node: {} for node in graph}
    for node, targets in graph.adjacency():
        for target, edge in targets.items():
            parallel = edge.values() if graph.is_multigraph() else [edge]
            edges[node][target] = [] if reward is None else [each.get(reward) for each in parallel]
    return edges


def cross_edge(edges: Edges, reward: str, node: Hashable, target: Hashable) -> Step:
    rewards = edges[node][target]
    if None in rewards:
        raise InputError(f"the edge from {node!r} to {target!r} has no {reward!r}")
    return Step(target, max(map(integer, rewards)))


def no_points(_: Hashable) -> int:
    return 0
