"""Spends 0.4 s of CPU time in `Mill.grind`, then as much in a forked child; or goes on for ever."""

import os
import sys
import time


class Mill:
    def grind(self, seconds: float) -> None:
        end = time.process_time() + seconds
        while time.process_time() < end:
            sum(range(50000))


def in_child() -> None:
    Mill().grind(0.4)


def main() -> None:
    print(os.getpid(), flush=True)
    Mill().grind(float("inf") if "forever" in sys.argv else 0.4)
    if os.fork() == 0:
        print(os.getpid(), flush=True)
        in_child()
    else:
        os.wait()


main()
