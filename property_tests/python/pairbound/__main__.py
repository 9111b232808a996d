"""`pairbound` and `python -m pairbound`: this process becomes the command."""

import os
import signal
import sys

from .commands import executable


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and so would the command
    os.execv(executable(), ["pairbound", *sys.argv[1:]])


if __name__ == "__main__":
    main()
