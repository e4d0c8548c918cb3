"""Built-in games, scripts, networkx, pandas and notebooks."""

from pathlib import Path
from xml.etree import ElementTree

import networkx
import pandas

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
