"""The rules of hex.lua as a Python user would solve them: hex.py SIDE MOVES..."""

import functools
import sys

N = int(sys.argv[1])
NEIGHBOURS = ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))


def connected(board: str, who: str) -> bool:
    seen = set()
    stack = [(0, i) if who == "X" else (i, 0) for i in range(N)]
    while stack:
        r, c = stack.pop()
        if 0 <= r < N and 0 <= c < N and (r, c) not in seen and board[r * N + c] == who:
            seen.add((r, c))
            if (r if who == "X" else c) == N - 1:
                return True
            stack += [(r + y, c + x) for y, x in NEIGHBOURS]
    return False


@functools.cache
def wins(board: str, me: str) -> bool:
    you = "O" if me == "X" else "X"
    return not connected(board, you) and any(
        not wins(board[:i] + me + board[i + 1:], you) for i in range(N * N) if board[i] == "."
    )


cells, mover = ["."] * N * N, "X"
for move in sys.argv[2:]:
    cells[(int(move[1]) - 1) * N + ord(move[0]) - 97] = mover
    mover = "O" if mover == "X" else "X"
print(1 if wins("".join(cells), mover) else -1)
