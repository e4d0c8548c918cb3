"""Misère play, periods, and states that are equal but not the same."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

import grundy

STORED = Path(__file__).resolve().parents[2] / "tests" / "data" / "format-1"


@cache
def wins_misere(stones):
    return not stones or any(not wins_misere(stones - k) for k in (1, 2) if k <= stones)


def subtraction(stones, takes="1,2", **keywords):
    return grundy.game("subtraction", "--take", takes, stones, **keywords)


def test_a_game_that_is_opened_misere_is_played_so(tmp_path):
    solver = grundy.Solver()
    for stones in range(1, 8):
        game, outcome = subtraction(stones, misere=True), "win" if wins_misere(stones) else "loss"
        assert solver.solve(game).outcome == outcome
        assert (solver.nimber(game) != 0) == wins_misere(stones)
        assert game.prove(tmp_path / "proof").outcome == outcome
        assert (solver.solve(game.play("take 1 from heap 1")).outcome == "win") == wins_misere(
            stones - 1
        )
        assert (solver.solve(subtraction(stones)).outcome == "win") == (stones % 3 != 0)


def test_tables_and_sums_keep_misere_play():
    rows = grundy.table(lambda n: subtraction(n, misere=True), range(5))
    assert [row["outcome"] == "win" for row in rows] == list(map(wins_misere, range(5)))
    assert "nimber" not in rows[0]
    one = grundy.game("nim", 1, misere=True)
    assert (one + one).solve().outcome == "win"


@pytest.mark.parametrize(
    "question",
    [
        lambda: subtraction(1, misere=True).solve(misere=False),
        lambda: subtraction(1, misere=True).value(),
        lambda: subtraction(1, misere=True) + subtraction(1),
        lambda: grundy.game("{1|0}").solve(misere=True),
        lambda: grundy.game(STORED / "stones.lua", 2, db=STORED / "stones").solve(misere=True),
        lambda: grundy.game(STORED / "stones.lua", 2, db=STORED / "stones", misere=True),
    ],
)
def test_two_conventions_are_never_mixed(question):
    with pytest.raises(grundy.InputError, match="misère|misere"):
        question()


def test_a_database_answers_in_its_own_convention():
    result = grundy.game(STORED / "stones.lua", 14, db=STORED / "stones").solve()
    assert (result.outcome, result.nodes) == ("loss", 0)


def test_a_solver_reads_the_database_of_each_game():
    solver = grundy.Solver()
    assert solver.solve(grundy.game("tictactoe")).solver != "database"
    assert solver.solve(grundy.game("tictactoe", db=STORED / "tictactoe")).solver == "database"


@pytest.mark.parametrize(
    "family",
    [
        lambda n: subtraction(n, f"1,{max(2, n // 2)}"),
        lambda n: subtraction(n, "1" if n == 41 else "1,2"),
        lambda n: subtraction(min(n, 30)),
        lambda n: subtraction(n, misere=n == 40),
    ],
)
def test_a_period_is_proved_only_for_one_heap_under_one_set_of_rules(family):
    found = grundy.period(family, up_to=60)
    assert found is None or not found.proved


def test_a_heap_game_is_its_own_family():
    assert grundy.period(grundy.game("kayles", 0)) == grundy.Period(12, 71, proved=True)


class Red(NamedTuple):
    stones: int


class Blue(NamedTuple):
    stones: int


@dataclass(frozen=True)
class Box:
    content: object


@pytest.mark.parametrize(
    "wrap", [lambda it: it, lambda it: (it, 0), lambda it: frozenset([it]), Box]
)
@pytest.mark.parametrize("twins", [(Blue(1), Red(1)), (Red(1), (1,)), (1, True), (1, 1.0)])
def test_equal_states_of_two_classes_are_two_states(wrap, twins):
    path = ["start", *map(wrap, twins)]
    following = {repr(state): path[place + 1 : place + 2] for place, state in enumerate(path)}
    game = grundy.Game("start", lambda state: following[repr(state)])
    assert game.solve().outcome == "loss"
    with pytest.raises(grundy.RulesError, match="networkx"):
        game.to_networkx()


def test_equal_states_that_play_alike_are_one_node():
    game = grundy.Game(2, lambda n: [1, True] if n == 2 else [0] if n else [])
    assert list(game.to_networkx().edges()) == [(2, 1), (2, 1), (1, 0)]


def test_a_short_win_is_found_or_ruled_out():
    morris = grundy.game("morris", 3)
    assert (morris.solve(within=8).outcome, morris.solve(within=8).no_win_within) == ("unknown", 8)
    assert (morris.solve(within=20).outcome, morris.solve(within=20).remoteness) == ("win", 9)
