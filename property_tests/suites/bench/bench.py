"""Prints pairbound's speed and memory as ratios, in Markdown. Rivals run in turn, and each figure
is the median of the rounds' ratios, because a machine's speed drifts."""

import argparse
import json
import lzma
import resource
import shlex
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import twins
from baseline import PASSES, seconds_a_repetition
from sklearn.datasets import load_svmlight_file
from sklearn.preprocessing import normalize

Row = tuple[str, str, str]
Timer = Callable[[], float]

TWIN_STEPS = 1000


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.build = Path(options.build)
        self.command, self.folder = str(self.build / "pairbound"), self.build / "bench"
        self.folder.mkdir(exist_ok=True)

    def ratio(self, above: Timer, below: Timer) -> tuple[float, float, float]:
        """The median ratio, and the medians of the two."""
        rounds = [(above(), below()) for _ in range(self.options.rounds)]
        median = statistics.median
        return (median(a / b for a, b in rounds), median(a for a, _ in rounds),
                median(b for _, b in rounds))

    def synthetic_file(self, rows: int, features: int, nonzeros: int) -> Path:
        """Sparse rows have values of 1, and dense ones six digits."""
        path = self.folder / f"{rows}x{features}x{nonzeros}"
        rng = np.random.default_rng(0)
        if not path.exists():
            with path.with_suffix(".new").open("w") as file:
                for i in range(rows):
                    if nonzeros < features:
                        columns = np.sort(rng.choice(features, nonzeros, replace=False))
                        entries = [f"{k + 1}:1" for k in columns]
                    else:
                        values = rng.uniform(-1, 1, features)
                        entries = [f"{k + 1}:{x:.6f}" for k, x in enumerate(values)]
                    print("+1" if i % 2 else "-1", *entries, file=file)
            path.with_suffix(".new").rename(path)
        return path

    def experiment(self, data: list[str], repetitions: int, threads: int = 1) -> list[str]:
        return [self.command, "experiment", "stability", *data, "--repetitions", str(repetitions),
                "--threads", str(threads), "--out", str(self.folder / "out"), "--json"]

    def repetition(self, data: list[str], repetitions: int, threads: int = 1) -> Timer:
        """Leaves out the loading of the data, as the baseline does."""
        def timer() -> float:
            run = subprocess.run(self.experiment(data, repetitions, threads), capture_output=True)
            return float(json.loads(run.stdout)["run"]["seconds"]) / repetitions
        return timer

    def peak_bytes(self, command: list[str], feed: str = "true") -> float:
        report = self.folder / "memory"
        timed = shlex.join(["/usr/bin/time", "-f", "%M", "-o", str(report), *command])
        subprocess.run(f"{feed} | {timed}", shell=True, check=True, capture_output=True)
        return 1024 * float(report.read_text())

    def paths(self) -> list[str]:
        """The SIMD paths that this processor runs, from the quickest."""
        tiny = self.experiment(["--synthetic", "9x2"], 1)
        return [path for path in ("avx512", "avx2")
                if subprocess.run([*tiny, "--path", path], capture_output=True).returncode == 0]

    def against_numba(self, name: str, data: list[str], x: Any, y: Any,
                      repetitions: int) -> Iterator[Row]:
        seconds_a_repetition(x[:10], y[:10], 1)
        for path in self.paths() or ["portable"]:
            ratio, numba, ours = self.ratio(
                lambda: seconds_a_repetition(x, y, max(repetitions // 10, 1)),
                self.repetition([*data, "--path", path], repetitions))
            yield (f"experiment over numba, {name}, {path}", f"{ratio:.1f}x",
                   f"{1e3 * ours:.3g} ms a repetition, against {1e3 * numba:.3g}")

    def experiments(self) -> Iterator[Row]:
        for name, given, shape in (("a3a", self.options.a3a, (3185, 122, 14)),
                                   ("usps", self.options.usps, (7291, 256, 256))):
            path = Path(given) if given else self.synthetic_file(*shape)
            with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as file:
                x, y = load_svmlight_file(file)
            labels = np.unique(y)
            positive = y == labels[1] if len(labels) == 2 else y < labels[len(labels) // 2]
            y = np.where(positive, 1, -1)
            x = normalize(x.toarray() if name == "usps" else x)
            yield from self.against_numba(name if given else f"synthetic in the shape of {name}",
                                          ["--data", str(path)], x, y, 100)
        x = normalize(np.random.default_rng(0).uniform(-1, 1, (7000, 5000)))
        yield from self.against_numba("synthetic 7000x5000", ["--synthetic", "7000x5000"], x,
                                      np.resize([1, -1], 7000), 5)

    def replay(self, claim: str, x: Any, y: Any, runs: int) -> Timer:
        """Seconds a step of both twins. A run of one trial shows what the rest costs."""
        text, many, one = (self.folder / name for name in ("by_hand.claim", "many", "one"))
        text.write_text(twins.BY_HAND)
        twins.write_case(many, claim, x, y, TWIN_STEPS, runs + 1)
        twins.write_case(one, claim, x, y, TWIN_STEPS, 1)
        replay = [self.command, "replay", "--claims", text]
        above, below = (cpu(partial(subprocess.run, [*replay, case], capture_output=True,
                                    check=True)) for case in (many, one))
        return lambda: (above() - below()) / (runs * TWIN_STEPS)

    def twins(self) -> Iterator[Row]:
        for rival, loop, claim, rows, features, runs in (
                ("numba", twins.in_numba, "lei.thm6.exp", 8, 2, 8000),
                ("numba", twins.in_numba, "lei.thm6.exp", 64, 32, 8000),
                ("numba", twins.in_numba, "lei.thm6.exp", 256, 256, 4000),
                ("CPython", twins.in_python, "by.hand", 8, 2, 100)):
            x, y = twins.neighbours(rows, features)
            loop(x, y, 1, 1)
            seconds = cpu(partial(loop, x, y, TWIN_STEPS, runs))
            ratio, theirs, ours = self.ratio(lambda: seconds() / (runs * TWIN_STEPS),
                                             self.replay(claim, x, y, max(runs, 4000)))
            name = "sampled twin runs" if rival == "numba" else "a twin-run loop in text"
            yield (f"{name} over {rival}, d = {features}", f"{ratio:.1f}x",
                   f"{1e9 * ours:.0f} ns a step, against {1e9 * theirs:.0f}")

    def peak(self) -> Iterator[Row]:
        """A quarter of the pairs are active, and cost 16 runs 2 multiply-adds a feature."""
        work = PASSES * (7000 * 4 // 5) / 4 * 5000 * 16 * 4e-9
        for path in self.paths():
            seconds = self.repetition(["--synthetic", "7000x5000", "--path", path], 5)
            share, rate, peak = self.ratio(
                lambda: work / seconds(),
                lambda: float(subprocess.check_output([self.build / f"peak-{path}"])))
            yield (f"share of the FMA peak, synthetic 7000x5000, {path}", f"{share:.0%}",
                   f"{rate:.0f} of {peak:.0f} GFLOP/s")

    def threads(self) -> Iterator[Row]:
        """This ratio is wanted to within a few percent, so it gets five times the rounds."""
        for shape, repetitions in (("3185x122x14", 1000), ("7291x256", 200), ("7000x5000", 10)):
            one, two = (self.repetition(["--synthetic", shape], repetitions, k) for k in (1, 2))
            low, median, high = statistics.quantiles(
                one() / two() for _ in range(5 * self.options.rounds))
            yield (f"two threads over one, {shape}", f"{median:.2f}x",
                   f"quartiles {low:.2f} and {high:.2f}")

    def readers(self) -> Iterator[Row]:
        for name, shape in (("sparse", (680000, 122, 14)), ("dense", (15000, 256, 256))):
            path = self.synthetic_file(*shape)
            size = path.stat().st_size / 1e6
            ours = wall(lambda: subprocess.run([self.command, "data", path], capture_output=True))
            rivals = {  # with -c 0, liblinear reads the file and then stops
                "liblinear's": wall(lambda: subprocess.run(["liblinear-train", "-c", "0", path],
                                                           capture_output=True)),
                "scikit-learn's": wall(lambda: load_svmlight_file(str(path))),
            }
            for rival, timer in rivals.items():
                ratio, theirs, own = self.ratio(timer, ours)
                yield (f"reader over {rival}, {size:.0f} MB {name}", f"{ratio:.1f}x",
                       f"{size / own:.0f} MB/s, against {size / theirs:.0f}")

    def train(self, path: Path, flags: str) -> Timer:
        """The whole command, with its reading of the file."""
        command = [self.command, "train", "--data", str(path), *flags.split()]
        return wall(lambda: subprocess.run(command, capture_output=True, check=True))

    def sparse(self) -> Iterator[Row]:
        narrow, wide = (self.synthetic_file(20000, features, 50) for features in (10**4, 10**6))
        for flags in ("--ridge 0.01", "--radius 1", "--average step", "--solver olp",
                      "--solver oam", "--solver localized", "--radius 0.1 --eta 1"):
            ratio, above, below = self.ratio(self.train(wide, flags), self.train(narrow, flags))
            yield (f"`train {flags}`, 1e6 features over 1e4", f"{ratio:.1f}x the time",
                   f"{above:.2f} s, against {below:.2f}")

    def risk(self) -> Iterator[Row]:
        given = self.options.a9a
        path = Path(given) if given else self.synthetic_file(32561, 123, 14)
        name = "a9a" if given else "synthetic in the shape of a9a"
        for loss in ("logistic", "hinge"):
            ratio, exact, none = self.ratio(self.train(path, f"--loss {loss} --risk exact"),
                                            self.train(path, f"--loss {loss} --risk none"))
            yield (f"`train` with the exact {loss} risk over none, {name}",
                   f"{ratio:.1f}x the time", f"{1e3 * exact:.0f} ms, against {1e3 * none:.0f}")

    def proofs(self) -> Iterator[Row]:
        def prove(steps: int) -> Timer:
            command = [self.command, "prove", "descent.rate", "--out", str(self.folder / "out"),
                       "--claims", "fixtures/claims/descent.claim",
                       "--set", f"T={steps},eta=1,L=1,sigma=0"]
            return wall(lambda: subprocess.run(command, capture_output=True, check=True))
        ratio, long, short = self.ratio(prove(20), prove(10))
        yield ("`prove` on gradient descent, 20 steps over 10", f"{ratio:.1f}x the time",
               f"{long:.2f} s, against {short:.2f}")

    def memory(self) -> Iterator[Row]:
        row = "for (k = 1; k <= 3072; k++) row = row \" \" k \":\" 1 + k % 7"
        feed = f"awk 'BEGIN {{ {row}; for (i = 0; i < 50000; i++) print i % 2 row }}'"
        peak = self.peak_bytes(self.experiment(["--data", "-"], 1), feed)
        yield ("peak memory over the matrix, dense 50000x3072 from text",
               f"{peak / (8 * 50000 * 3072):.2f}x", f"{peak / 1e6:.0f} MB")
        small, large = (self.peak_bytes(
            [self.command, "train", "--solver", "olp", "--buffer", "16", "--data", "-"],
            f"awk 'BEGIN {{ for (i = 0; i < {rows}; i++) print i % 2, \"1:\" i % 7, "
            "2 + i % 50 \":1\" }'") for rows in (10**6, 10**7))
        yield ("peak memory of OLP, 10 million rows over 1 million", f"{large / small:.2f}x",
               f"{large / 1e6:.1f} MB, against {small / 1e6:.1f}")

    def scaling(self) -> Iterator[Row]:
        for rows, features, nonzeros in ((3185, 122, 14), (30000, 122, 14), (7291, 256, 256)):
            small, large = (self.experiment(["--synthetic", f"{n}x{features}x{nonzeros}"], 20)
                            for n in (rows, 10 * rows))
            ratio, _, _ = self.ratio(wall(lambda: subprocess.run(large, capture_output=True)),
                                     wall(lambda: subprocess.run(small, capture_output=True)))
            yield (f"ten times the rows, from {rows}x{features}", f"{ratio:.1f}x the time",
                   f"{self.peak_bytes(large) / self.peak_bytes(small):.1f}x the memory")


def wall(action: Callable[[], object]) -> Timer:
    def timer() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start
    return timer


def cpu(action: Callable[[], object]) -> Timer:
    """The processor's time, of this process and of its children."""
    def used() -> float:
        return sum(resource.getrusage(who).ru_utime
                   for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    def timer() -> float:
        start = used()
        action()
        return used() - start
    return timer


def main() -> None:
    parts = ["twins", "experiments", "peak", "threads", "readers", "sparse", "risk", "memory",
             "scaling", "proofs"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build")
    parser.add_argument("--a3a", help="the real file, in place of synthetic data of its shape")
    parser.add_argument("--usps", help="likewise")
    parser.add_argument("--a9a", help="likewise")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="*", choices=parts, default=parts)
    bench = Bench(parser.parse_args())
    print("| measure | ratio | detail |\n|---|--:|---|")
    for part in bench.options.only:
        for row in getattr(bench, part)():
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
