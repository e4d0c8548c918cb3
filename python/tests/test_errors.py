"""Faults in the rules, limits, and Ctrl-C."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

import grundy


def countdown(n):
    return [n - 1] if n else []


def test_an_exception_comes_back_as_itself():
    fault = KeyError("mine")

    def moves(n):
        if n == 73:
            raise fault
        return countdown(n)

    with pytest.raises(KeyError) as raised:
        grundy.solve(100, moves)
    assert raised.value is fault
    assert "73" in "".join(fault.__notes__)
    assert raised.traceback[-1].name == "moves"


def test_an_unhashable_state_is_named():
    with pytest.raises(TypeError, match="hashable"):
        grundy.solve(1, lambda n: [[n]])


def test_equal_states_with_different_moves_are_found():
    class Careless(int):
        def __eq__(self, other):
            return True

        def __hash__(self):
            return 0

    with pytest.raises(grundy.RulesError, match="equal"):
        grundy.Game(Careless(3), lambda n: [Careless(m) for m in range(n)]).check()


def test_a_false_hint_is_found():
    with pytest.raises(grundy.RulesError, match="bounds"):
        grundy.Game(4, countdown, bounds=lambda _: (1, 1)).check()


def test_a_limit_gives_unknown():
    assert grundy.solve(0, lambda n: [n + 1, n + 2], time=0.1).outcome == "unknown"


def test_a_move_that_may_circle_is_no_best_move():
    def take(n):
        return [n - k for k in (1, 3, 4) if k <= n]

    def formula(n):
        return (-1, -1) if n % 7 in (0, 2) else (1, 1)

    stones = 7 * 10**12 + 3
    result = grundy.solve(stones, take, bounds=formula, time=2)
    assert (result.outcome, result.best_move, result.progress) == ("win", None, False)
    assert grundy.solve(stones, take, bounds=formula, acyclic=True).best_move % 7 in (0, 2)


def test_a_reward_on_a_far_cycle_is_refused():
    def moves(state):
        if state == "start":
            return [("over", 0), (50_000, 0)]
        return [] if state == "over" else [(max(state - 1, 0), int(state == 0))]

    script = Path(__file__).resolve().parents[2] / "tests" / "data" / "engine" / "far-reward.lua"
    for game in grundy.Game("start", moves, rewards=True), grundy.game(script, 50_000):
        with pytest.raises(grundy.RulesError, match="cycle"):
            game.solve(outcome_only=True)


def test_deep_play_needs_no_recursion():
    assert grundy.solve(1_000_001, countdown).outcome == "win"


@pytest.mark.parametrize(
    "question",
    [
        lambda: grundy.game("no-such-game"),
        lambda: grundy.game("nim", "x"),
        lambda: grundy.game("tictactoe").play("z9"),
        lambda: grundy.Value("{1|"),
        lambda: grundy.Value(5).atomic_weight,
        lambda: grundy.Value("+-1").cool(-1),
    ],
)
def test_bad_input_is_refused(question):
    with pytest.raises(grundy.InputError):
        question()


def test_a_proof_never_replaces_its_script(tmp_path):
    script = tmp_path / "over.lua"
    text = (
        "function start() return 0 end function moves() return {} end function score() return 0 end"
    )
    script.write_text(text)
    with pytest.raises(grundy.InputError, match="replace"):
        grundy.game(script).prove(script)
    assert script.read_text() == text


def test_another_games_proof_is_refused(tmp_path):
    grundy.Game(5, countdown).prove(tmp_path / "proof")
    with pytest.raises(grundy.Error):
        grundy.Game(6, countdown).verify(tmp_path / "proof")


@pytest.mark.parametrize(
    "game", ["grundy.Game(0, lambda n: [n + 1, n + 2])", "grundy.game('othello', 8)"]
)
def test_ctrl_c_ends_an_endless_search(game):
    program = f"""
import grundy, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
game = {game}
threading.Timer(0.2, print, ["searching"], dict(flush=True)).start()
try:
    game.solve(memory=1 << 30)
except KeyboardInterrupt:
    print(grundy.game("nim", 1).solve().outcome)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as child:
        assert child.stdout.readline() == b"searching\n"
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60)[0] == b"win\n"
