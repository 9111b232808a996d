"""Builds faulty copies of the core, and reports which check kills each. Run by `make mutants`."""

import argparse
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from mutations import Mutant, cap_mutants, explained_survivors, known_faults, mechanical_mutants

LEAST_SHARE = 0.95  # of the mechanical mutants, and of the caps
SECONDS = {"recent": 15, "verify": 90, "tests": 60}


@dataclass(frozen=True)
class Fate:
    killer: str  # verify, tests, survived or invalid
    how: str = ""


class Laboratory:
    """Make passes its commands and lists of objects in the environment."""

    def __init__(self, patterns: list[str]) -> None:
        self.patterns = patterns
        self.recent: dict[Path, Counter[str]] = defaultdict(Counter)

    @staticmethod
    def build(mutant: Mutant, folder: Path, program: str) -> bool:
        source, changed = folder / "mutant.c", folder / "mutant.o"
        source.write_text(mutant.source)
        setting = {key: shlex.split(os.environ[key]) for key in ("COMPILE", "LINK", "LIBS")}
        original = f"/{mutant.path.with_suffix('.o')}"
        objects = os.environ[f"{program.upper()}_OBJECTS"].split()
        objects = [str(changed) if name.endswith(original) else name for name in objects]
        commands = [
            [*setting["COMPILE"], "-w", "-g0", "-c", str(source), "-o", str(changed)],
            [*setting["LINK"], "-s", *objects, "-lcriterion", *setting["LIBS"],
             "-o", str(folder / program)],
        ]
        return all(subprocess.run(c, capture_output=True).returncode == 0 for c in commands)

    def verify(self, mutant: Mutant, folder: Path, patterns: list[str], limit: str) -> Fate | None:
        """The limit is on processor time, so that a busy machine kills no mutant."""
        command = ["prlimit", f"--cpu={SECONDS[limit]}", "--core=0", str(folder / "pairbound"),
                   "verify", *patterns, "--effort", "quick", "--fail-fast", "--threads", "1",
                   "--json", "--out", str(folder)]
        run = subprocess.run(command, capture_output=True)
        if run.returncode == -signal.SIGKILL:
            return Fate("verify", "time-out")
        if run.returncode != 1:
            return None if run.returncode == 0 else Fate("verify", "crash")
        claim = next(claim for claim in json.loads(run.stdout)["claims"] if not claim["ok"])
        self.recent[mutant.path][claim["id"]] += 1
        missed = claim["verdict"] == claim["expected"]
        return Fate("verify", f"{claim['id']}: {'missed control' if missed else claim['verdict']}")

    def test(self, mutant: Mutant, folder: Path) -> Fate | None:
        """Its own tests, or else the core's suites: the others go through `verify` again."""
        if not self.build(mutant, folder, "tests"):
            return Fate("invalid", "it does not compile")
        command = [str(folder / "tests"), "--filter", mutant.tests or "core_*/*", "--fail-fast",
                   "--jobs", "1", "--timeout", str(SECONDS["tests"]), "--color=never"]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace",
                             env=os.environ | {"PAIRBOUND": str(folder / "pairbound")})
        failed = re.search(r"\[FAIL\] (\w+::\w+):? *(CRASH|Timed out)?", run.stderr)
        return Fate("tests", failed[0][7:] if failed else "crash") if run.returncode else None

    def try_mutant(self, mutant: Mutant, with_tests: bool) -> Fate:
        """No claim's result depends on the others, so those that killed before may go first."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            if not self.build(mutant, folder, "pairbound"):
                return Fate("invalid", "it does not compile")
            if mutant.tests:
                return self.test(mutant, folder) or Fate("survived")
            recent = [claim for claim, _ in self.recent[mutant.path].copy().most_common(4)]
            return (
                self.verify(mutant, folder, recent or ["lei.K", "lei.alg1"], "recent")
                or self.verify(mutant, folder, ["solver.*"], "recent")
                or self.verify(mutant, folder, self.patterns, "verify")
                or (self.test(mutant, folder) if with_tests else None)
                or Fate("survived")
            )


def check_without_fault(options: argparse.Namespace, tests: str) -> None:
    """Kills mean nothing unless a copy with no change survives."""
    path = Path("core/solver/sgd.c")
    unchanged = Mutant("no change", path, path.read_text(), tests)
    fate = Laboratory(options.claims).try_mutant(unchanged, "mechanical" in options.set)
    if fate.killer != "survived":
        raise SystemExit(f"The code fails without a fault: {fate.killer}, {fate.how}")


def try_set(title: str, mutants: list[Mutant], options: argparse.Namespace) -> bool:
    """Known faults must all die, by `verify` or by the tests that they name. Any other survivor
    needs an explanation, and only a mechanical mutant may be left to the tests."""
    mechanical, reasons = title == "mechanical", explained_survivors()
    laboratory = Laboratory(options.claims)
    mutants = [m for m in mutants if re.search(options.only, f"{m.path} {m.name}")]
    if title != "known":
        mutants = [m for m in mutants if crc32(m.name.encode()) % options.one_in == 0]
    for tests in sorted({m.tests for m in mutants if m.tests}):
        check_without_fault(options, tests)
    fates: list[Fate] = []
    unexplained = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        tried = pool.map(lambda mutant: laboratory.try_mutant(mutant, mechanical), mutants)
        for mutant, fate in zip(mutants, tried):
            reason = reasons.get(mutant.name, "") if fate.killer == "survived" else ""
            unexplained += fate.killer == "survived" and not reason
            print(f"{fate.killer:9} {mutant.name}\n{'':12}{fate.how or reason}", flush=True)
            fates.append(fate)
    count = Counter(fate.killer for fate in fates)
    valid, killed = len(fates) - count["invalid"], count["verify"] + count["tests"]
    abrupt = sum(bool(re.search("crash|time-out|CRASH|Timed out", fate.how)) for fate in fates)
    print(f"\n{title}: {valid} mutants. Killed by verify alone: {count['verify']}. "
          f"With the tests: {killed} ({killed / max(valid, 1):.1%}), {abrupt} of them by a crash "
          f"or a time-out. Unexplained survivors: {unexplained}.\n")
    if title == "known":
        return killed == len(fates)
    # The share of a part of a set says little.
    whole = options.one_in == 1 and not options.only
    return unexplained == 0 and (killed >= LEAST_SHARE * valid or not whole)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    titles = ["known", "mechanical", "caps"]
    parser.add_argument("--set", nargs="+", choices=titles, default=titles, help="only these sets")
    parser.add_argument("--cap", type=int, default=256, help="the size at which the caps bite")
    parser.add_argument("--one-in", type=int, default=1, metavar="N",
                        help="try a fixed sample of the generated sets, chosen by name")
    parser.add_argument("--only", default="", help="a regular expression for a file or a name")
    parser.add_argument("--claims", nargs="*", default=[], help="the patterns given to verify")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    sets = {"known": known_faults(), "mechanical": mechanical_mutants(),
            "caps": cap_mutants(options.cap)}
    check_without_fault(options, "")
    results = [try_set(title, list(made), options) for title, made in sets.items()
               if title in options.set]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
