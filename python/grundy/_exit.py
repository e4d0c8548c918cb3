"""Ends the searches of daemon threads when the program does.

Python kills such a thread where it stands, and that aborts the process if native code is under way.
"""

import sys
import threading
import time
from traceback import walk_stack
from types import FrameType

from ._native import begin_exit, end_thread

# Seconds. The rules may be asleep, or waiting for input.
_LONGEST_WAIT = 2


def end_searches() -> None:
    begin_exit()
    for thread in _busy_threads():
        end_thread(thread)
    end = time.monotonic() + _LONGEST_WAIT
    while _busy_threads() and time.monotonic() < end:
        time.sleep(0.005)


def _busy_threads() -> list[int]:
    frames = sys._current_frames()
    del frames[threading.get_ident()]
    return [thread for thread, frame in frames.items() if _is_in_grundy(frame)]


def _is_in_grundy(latest: FrameType) -> bool:
    return any(frame.f_globals.get("__package__") == __package__ for frame, _ in walk_stack(latest))
