"""The program that starts `child.py`, and kills it when the search that asked for it has ended.

A paused process cannot notice that the search was killed, so this one, which is never paused, does
that for it. Standard input is a pipe from the search, which closes however the search ends.
Standard error is the child's input, since not every system passes on a fourth open file.
"""

import os
import signal
import subprocess
import sys
import threading


def kill_when_told(child: "subprocess.Popen[bytes]") -> None:
    """Wait for a byte on standard input, or for its end, and kill the child."""
    os.read(0, 1)
    child.kill()


if __name__ == "__main__":
    for number in signal.Signals:  # These may be sent to the search and the guard together.
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK"):
            signal.signal(number, lambda *_: None)
    child = subprocess.Popen(sys.argv[1:], stdin=sys.stderr, stderr=subprocess.DEVNULL)
    threading.Thread(target=kill_when_told, args=[child], daemon=True).start()
    child.wait()
    os._exit(0)  # The search is waiting, and there is nothing to clean up.
