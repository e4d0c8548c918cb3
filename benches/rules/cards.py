"""The rules of cards.lua as a Python user would solve them."""

import functools
import sys
import threading

cards = [i * 7919 % 1000 for i in range(1501)]


@functools.cache
def best(left: int, right: int) -> int:
    if left > right:
        return 0
    return max(cards[left] - best(left + 1, right), cards[right] - best(left, right - 1))


sys.setrecursionlimit(10**6)
threading.stack_size(1 << 28)
threading.Thread(target=lambda: print(best(1, 1500))).start()
