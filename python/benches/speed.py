"""Games of Python functions in grundy, beside the programs of benches/rules: speed.py [GAME]"""

import subprocess
import sys
import time
from pathlib import Path

import grundy

RIVALS = Path(__file__).resolve().parents[2] / "benches" / "rules"
SIDE = 4
NEIGHBOURS = ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))
CARDS = [i * 7919 % 1000 for i in range(1501)]


def connected(board: str, who: str) -> bool:
    seen = set()
    stack = [(0, i) if who == "X" else (i, 0) for i in range(SIDE)]
    while stack:
        r, c = stack.pop()
        if 0 <= r < SIDE and 0 <= c < SIDE and (r, c) not in seen and board[r * SIDE + c] == who:
            seen.add((r, c))
            if (r if who == "X" else c) == SIDE - 1:
                return True
            stack += [(r + y, c + x) for y, x in NEIGHBOURS]
    return False


def hex_moves(state: tuple[str, str]) -> list[tuple[str, str]]:
    board, me = state
    you = "O" if me == "X" else "X"
    if connected(board, you):
        return []
    return [(board[:i] + me + board[i + 1 :], you) for i in range(SIDE * SIDE) if board[i] == "."]


def card_moves(state: tuple[int, int]) -> list[tuple[tuple[int, int], int]]:
    left, right = state
    if left > right:
        return []
    return [((left + 1, right), CARDS[left]), ((left, right - 1), CARDS[right])]


def solve(game: str) -> grundy.Result:
    if game == "hex":
        return grundy.solve(("." * SIDE * SIDE, "X"), hex_moves)
    return grundy.solve((1, 1500), card_moves, score=lambda _: 0, rewards=True)


def timed(*words: object) -> tuple[float, int]:
    """The seconds that a whole process takes, and the value that it prints."""
    began = time.perf_counter()
    output = subprocess.check_output([sys.executable, *map(str, words)])
    return time.perf_counter() - began, int(output)


def race() -> None:
    for game, setup in ("hex", [SIDE]), ("cards", []):
        (own, value), (rival, same) = timed(__file__, game), timed(RIVALS / f"{game}.py", *setup)
        assert value == same
        print(f"{game}: {own:.2f} s; functools.cache {rival:.2f} s; speed {rival / own:.2f}")


if __name__ == "__main__":
    if sys.argv[1:]:
        print(solve(sys.argv[1]).value)
    else:
        race()
