"""Fails if the folders' includes go round in a circle. Run by `make lint`."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

UMBRELLA = Path("theorems/pairbound.h")  # it gathers the installed headers, and nothing includes it


def main() -> int:
    folders: TopologicalSorter[str] = TopologicalSorter()
    for path in map(Path, sys.argv[1:]):
        included = re.findall(r'#include "(.*)/', path.read_text()) if path != UMBRELLA else []
        folders.add(str(path.parent), *set(included) - {str(path.parent)})
    try:
        folders.prepare()
    except CycleError as circle:
        print("These folders include each other:", " <- ".join(circle.args[1]), file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
