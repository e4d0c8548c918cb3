"""Built-in games, scripts, networkx, pandas and notebooks."""

from fractions import Fraction
from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree

import networkx
import pandas
import pytest

import grundy

COOKBOOK = Path(__file__).resolve().parents[2] / "games" / "lua"


def test_perfect_play_from_the_empty_board_is_a_draw():
    game, solver = grundy.game("tictactoe"), grundy.Solver()
    for _ in range(9):
        result = solver.solve(game)
        assert result.outcome == "draw"
        game = game.play(result.best_move)
    assert game.is_over


def test_a_script_opens_by_its_path():
    assert grundy.game(COOKBOOK / "toppling-dominoes.lua", "XO").value() == grundy.Value("*")


def test_kayles_has_its_published_period():
    assert grundy.period(lambda n: grundy.game("kayles", n)) == grundy.Period(12, 71, proved=True)


def test_nodes_stay_the_users_objects():
    start, middle, end = object(), object(), object()
    graph = networkx.DiGraph([(start, middle), (middle, end), (start, end)])
    game = grundy.token_game(graph, start)
    assert game.solve().best_move is end
    solved = game.to_networkx()
    assert dict(solved.nodes(data="outcome")) == {start: "win", middle: "win", end: "loss"}
    assert [to for _, to, best in solved.out_edges(start, data="best") if best] == [end]


def test_weights_are_rewards():
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from([(0, 1, 5), (1, 2, 4), (0, 2, 2)])
    assert grundy.token_game(graph, 0, reward="weight").solve().value == 2


def test_a_table_is_a_data_frame():
    frame = pandas.DataFrame(grundy.table(lambda *it: grundy.game("nim", *it), range(4), range(5)))
    assert len(frame) == 20
    assert (frame.nimber == frame.n ^ frame.m).all()


def test_pictures_are_svg_and_text_stays_text():
    game = grundy.Game("<b>&", lambda text: [text[1:]] if text else [], show=str)
    for shown in grundy.game("tictactoe"), game.draw(), grundy.Value("+-1").thermograph():
        assert ElementTree.fromstring(shown._repr_svg_()).tag.endswith("svg")
    assert "<b>&" in "".join(ElementTree.fromstring(game.draw().svg).itertext())


def test_a_reward_is_a_whole_number_of_any_class():
    def value(*rewards):
        graph = networkx.MultiDiGraph([("a", "b", {"weight": reward}) for reward in rewards])
        return grundy.token_game(graph, "a", reward="weight").solve().value

    assert value(3.0) == value(Fraction(3), 1) == value(pandas.Series([3.0])[0]) == 3
    for reward in 2.5, float("nan"), float(2**53), "3":
        with pytest.raises(grundy.RulesError, match="integer"):
            value(3, reward)
    with pytest.raises(grundy.InputError, match="from 'a' to 'b' has no 'weight'"):
        value(None)


def test_later_changes_to_a_graph_do_not_reach_its_games():
    graph = networkx.DiGraph([(0, 1, {"weight": 5})])
    plain, weighted = grundy.token_game(graph, 0), grundy.token_game(graph, 0, reward="weight")
    graph.add_weighted_edges_from([(0, 1, -1), (1, 2, 9)])
    assert (plain.solve().outcome, weighted.solve().value) == ("win", 5)


def test_the_wheel_has_the_notices_of_what_it_bundles():
    notices = (files("grundy") / "THIRD-PARTY-LICENSES.txt").read_text(encoding="utf-8")
    for title in "pyo3 v", "mlua v", "petgraph v", "tree-sitter-lua v", "Rust's standard library":
        assert f"==== {title}" in notices
    for holder in "Lua.org, PUC-Rio", "Meta Platforms", "Unicode, Inc.", "WHATWG":
        assert holder in notices
    assert "GNU GENERAL PUBLIC LICENSE" not in notices
