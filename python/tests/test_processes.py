"""Forks, pickles, hash seeds, the garbage collector and the end of the program."""

import copy
import gc
import itertools
import multiprocessing
import os
import pickle
import subprocess
import sys
import weakref

import networkx
import pytest

import grundy

ENDLESS = """
function start(n) return n end
function moves(n) while n == 1 do end return {} end
function score() return 0 end
"""


def countdown(n):
    return [n - 1] if n else []


def sides(n, side):
    return countdown(n) if side == "left" else []


def run(program, **environment):
    command = [sys.executable, "-c", program]
    return subprocess.check_output(
        command, env=os.environ | environment, stderr=subprocess.STDOUT, text=True, timeout=60
    )


@pytest.fixture
def endless(tmp_path):
    path = tmp_path / "endless.lua"
    path.write_text(ENDLESS)
    return path


def test_time_stops_a_script(endless):
    game = grundy.game(endless, 1)
    assert [game.solve(time=0.1).outcome for _ in range(2)] == ["unknown", "unknown"]
    with pytest.raises(grundy.LimitError):
        game.check(time=0.1)
    assert grundy.game(endless, 0).solve().outcome == "draw"


def test_time_stops_an_endless_list_of_moves():
    assert grundy.solve(0, itertools.count, time=0.05).outcome == "unknown"


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_pool_solves_games(method, endless):
    games = [grundy.game("nim", 3), grundy.game("nim", 0), grundy.game(endless, 1)]
    solver = grundy.Solver(time=1)
    assert solver.solve(games[0]).outcome == "win"
    with multiprocessing.get_context(method).Pool(1) as pool:
        results = pool.map_async(solver.solve, games).get(timeout=60)
    assert [result.outcome for result in results] == ["win", "loss", "unknown"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: grundy.game("tictactoe").play("b2", "a2"),
        lambda: grundy.game("nim", 1, misere=True),
        lambda: grundy.game("domineering", "2x3").impartial() + grundy.game("nim", 2),
        lambda: grundy.Game(0, countdown).at(5000).play(*range(4999, 0, -1)),
        lambda: grundy.Game.partizan(2, sides).first("right"),
        lambda: grundy.token_game(networkx.DiGraph([(0, 1, {"w": 4})]), 0, reward="w").play(1),
    ],
)
def test_a_copy_is_the_same_game(make):
    def facts(game):
        return str(game), game.to_move, game.points, game.moves(), game.solve().value

    game = make()
    for twin in pickle.loads(pickle.dumps(game)), copy.copy(game), copy.deepcopy(game):
        assert facts(twin) == facts(game)


def test_a_pickle_refuses_a_script_that_has_changed(endless):
    stored = pickle.dumps(grundy.game(endless, 0))
    endless.write_text(ENDLESS.replace("return 0", "return 1"))
    with pytest.raises(grundy.InputError, match="changed"):
        pickle.loads(stored)


@pytest.mark.parametrize(
    "make",
    [
        lambda player: grundy.Game(9, player.moves),
        lambda player: grundy.Game(9, player.moves, impartial=True) + grundy.game("nim", 1),
        lambda player: grundy.Game((9, player), lambda s: [(n, s[1]) for n in countdown(s[0])]),
    ],
)
def test_a_cycle_of_references_is_freed_once_nothing_uses_it(make):
    class Player:
        def moves(self, stones):
            return countdown(stones)

    player = Player()
    player.game, player.solver = make(player), grundy.Solver()
    outcome = player.solver.solve(player.game).outcome
    kept, player = player.game, weakref.ref(player)
    gc.collect()
    assert player().solver.solve(kept).outcome == outcome
    del kept
    gc.collect()
    assert player() is None


@pytest.mark.parametrize(
    "work",
    [
        "grundy.solve(0, lambda n: [n + 1])",
        "grundy.solve(0, lambda n: [time.sleep(0.001) for _ in itertools.count()])",
        "grundy.game('othello', 8).solve(memory=1 << 26)",
        "[grundy.solve(9, lambda n: range(n)) for _ in itertools.count()]",
    ],
)
def test_the_program_may_end_while_a_daemon_thread_searches(work):
    program = f"""
import grundy, itertools, threading, time
threading.Thread(target=lambda: {work}, daemon=True).start()
time.sleep(0.2)
print("done")
"""
    assert run(program) == "done\n"


WORDS = """
import dataclasses, grundy
WORDS = frozenset("ant tea art toe eel lot tab bee era ale".split())
Chain = dataclasses.make_dataclass("Chain", ["last", "left"], frozen=True, slots=True)
def legal(s): return {word for word in s.left if word[0] == s.last}
def play(s, word): return Chain(word[-1], s.left - {word})
def options(s, side=None): return [play(s, word) for word in legal(s)]
start = Chain("a", WORDS)
"""


@pytest.mark.parametrize(
    "game", ["Game(start, legal, play)", "Game(start, options)", "Game.partizan(start, options)"]
)
def test_a_proof_holds_under_any_hash_seed(game, tmp_path):
    proof, strategy = str(tmp_path / "proof"), tmp_path / "strategy.json"
    program = f"{WORDS}game = grundy.{game}\n"
    proved = run(f"{program}print(game.prove({proof!r}))", PYTHONHASHSEED="0")
    program += f"print(game.verify({proof!r}))\ngame.prove({str(strategy)!r})"
    strategies = set()
    for seed in "1234":
        assert run(program, PYTHONHASHSEED=seed) == proved
        strategies.add(strategy.read_text())
    assert len(strategies) == 1


def test_a_stored_proof_may_number_the_moves_as_they_are_listed(tmp_path):
    script = tmp_path / "nim.lua"
    script.write_text("""
        function start() return 5 end
        function moves(n) local all = {} for k = 1, n do all[k] = n - k end return all end
        function score() return -1 end
    """)
    grundy.game(script).prove(tmp_path / "proof")
    assert grundy.Game(5, lambda n: range(n)[::-1]).verify(tmp_path / "proof").outcome == "win"


def test_a_set_of_moves_that_has_no_order_gives_no_proof(tmp_path):
    game = grundy.Game(0, lambda state: {object(), object()} if state == 0 else [])
    with pytest.raises(grundy.RulesError, match="__repr__"):
        game.prove(tmp_path / "proof")
