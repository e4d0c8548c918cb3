"""The rules of the Lua files beside this one, solved with functools.cache: cached.py GAME SIZE."""

import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import TypeVar

S = TypeVar("S")


def solve(
    start: S,
    moves: Callable[[S], list[int]],
    play: Callable[[S, int], tuple[S, int]],
    score: int,
) -> int:
    @cache
    def value(state: S) -> int:
        best = None
        for move in moves(state):
            after, reward = play(state, move)
            worth = reward - value(after)
            if best is None or worth > best:
                best = worth
        return score if best is None else best

    return value(start)


def deal(n: int) -> list[int]:
    return [i * i * 7919 % 10007 for i in range(n + 1)]


def cards_table(n: int) -> int:
    cards = deal(n)

    def moves(state: tuple[int, int]) -> list[int]:
        return [] if state[0] > state[1] else [0, 1]

    def play(state: tuple[int, int], side: int) -> tuple[tuple[int, int], int]:
        left, right = state
        if side == 0:
            return (left + 1, right), cards[left]
        return (left, right - 1), cards[right]

    return solve((1, n), moves, play, 0)


def cards_integer(n: int) -> int:
    cards = deal(n)

    def moves(state: int) -> list[int]:
        return [] if state >> 16 > state & 0xFFFF else [0, 1]

    def play(state: int, side: int) -> tuple[int, int]:
        if side == 0:
            return state + (1 << 16), cards[state >> 16]
        return state - 1, cards[state & 0xFFFF]

    return solve(1 << 16 | n, moves, play, 0)


def chomp_table(side: int) -> int:
    def moves(rows: tuple[int, ...]) -> list[int]:
        return [
            row * 16 + keep
            for row, length in enumerate(rows)
            for keep in range(1 if row == 0 else 0, length)
        ]

    def play(rows: tuple[int, ...], bite: int) -> tuple[tuple[int, ...], int]:
        keep, after = bite & 15, list(rows)
        for row in range(bite >> 4, side):
            if after[row] > keep:
                after[row] = keep
        return tuple(after), 0

    return solve((side,) * side, moves, play, -1)


def chomp_integer(side: int) -> int:
    spared = [
        ~sum((255 << bite % 8 & 255) << 8 * row for row in range(bite // 8, 8))
        for bite in range(64)
    ]

    def moves(board: int) -> list[int]:
        return [bite for bite in range(1, 64) if board >> bite & 1]

    def play(board: int, bite: int) -> tuple[int, int]:
        return board & spared[bite], 0

    return solve(sum((1 << side) - 1 << 8 * row for row in range(side)), moves, play, -1)


def main() -> None:
    games = (cards_table, cards_integer, chomp_table, chomp_integer)
    game = next(game for game in games if game.__name__ == sys.argv[1])
    print(game(int(sys.argv[2])))


sys.setrecursionlimit(100_000)
threading.stack_size(256 << 20)
threading.Thread(target=main).start()
