"""The commands as functions: keywords become flags, and the command does the work."""

from __future__ import annotations

import fcntl
import hashlib
import json
import logging
import os
import shlex
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Union

from .result import Result

Word = Union[str, "os.PathLike[str]"]

# Silent unless someone listens. pytest does, and shows it when a test fails.
log = logging.getLogger("pairbound")
log.addHandler(logging.NullHandler())


class Error(Exception):
    """The command gave no result. The message is its own, and names the cause."""


def executable() -> str:
    """The command that was installed with the package; without one, that named by $PAIRBOUND."""
    carried = Path(__file__).with_name("pairbound")
    if carried.exists():
        return str(carried)
    if "PAIRBOUND" in os.environ:
        return os.environ["PAIRBOUND"]
    raise Error("this copy of the package has no command. Install it with pip, or set PAIRBOUND")


# ---- from keywords to flags ----

def _words(value: object) -> list[str]:
    """One word for each item of a collection; for anything else, one word."""
    if isinstance(value, (str, bytes, os.PathLike)):
        return [os.fsdecode(value)]
    if isinstance(value, Iterable):
        return [word for item in value for word in _words(item)]
    return [str(value)]


def _assignment(flag: str, name: str, value: object) -> str:
    if flag == "range" and isinstance(value, (tuple, list)):
        return f"{name}=" + "..".join("" if end is None else str(end) for end in value)
    return f"{name}=" + ",".join(_words(value))


def _flag(keyword: str, value: object) -> list[str]:
    flag = keyword.rstrip("_").replace("_", "-")
    if value is None or isinstance(value, bool):
        return [f"--{flag}"] if value else []
    if isinstance(value, Mapping):
        return [f"--{flag}={_assignment(flag, *item)}" for item in value.items()]
    if flag == "positive":  # which takes its list in one word
        return ["--positive=" + ",".join(_words(value))]
    return [f"--{flag}={word}" for word in _words(value)]


# ---- running ----

@contextmanager
def _own_folder(command: str, words: list[str]) -> Iterator[Path]:
    """Each different call has a folder, so that none replaces another's witness."""
    call = repr([word for word in words if word != "--resume"])
    folder = Path("pairbound-out", f"{command}-{hashlib.sha256(call.encode()).hexdigest()[:8]}")
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / ".turn", "w") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)  # equal calls wait for each other
        yield folder


def _wait_for(words: list[str]) -> tuple[int, str, str]:
    with subprocess.Popen([executable(), *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          encoding="utf-8", errors="replace") as process:
        try:
            printed, said = process.communicate()
        except BaseException:
            process.terminate()  # on which it saves what it has, and ends an audit's subject
            process.communicate()
            raise
    return process.returncode, printed, said


def _run(command: str, words: list[str], out: Path | None) -> Result:
    with NamedTemporaryFile() as document:
        status, printed, said = _wait_for([*command.split(), f"--json-file={document.name}",
                                           *([f"--out={out}"] if out else []), *words])
        found = document.read()
    text = (printed + said).rstrip()
    if not found or status < 0:
        raise Error(text if status >= 0 else f"ended by signal {-status}\n{text}")
    sys.stderr.write(said)
    if status != 0:
        log.warning("%s ended with status %d\n%s", command, status, text)
    # A report in that folder is this run's if the result beside it is.
    if out and (out / "result.json").is_file() and (out / "result.json").read_bytes() == found:
        report = (out / "report.html").read_text("utf-8")
        return Result(status, json.loads(found), text, out, report)
    return Result(status, json.loads(found), text)


def run(command: str, *operands: Word | Iterable[Word], **flags: object) -> Result:
    """Runs any command, as in `run("explain", "lei.b1")`.

    A keyword is a flag: `fail_fast=True` is --fail-fast, and `as_` is --as. A list repeats the
    flag, and a dict repeats it with NAME=VALUE. Raises `Error` if the command gives no result.
    """
    out = flags.pop("out", None)
    words = [word for item in flags.items() for word in _flag(*item)] + ["--", *_words(operands)]
    if out is not None:
        return _run(command, words, Path(*_words(out)))
    if command in ("replay", "train", "list", "explain", "data", "new") or flags.get("check"):
        return _run(command, words, None)  # these fill no folder
    with _own_folder(command.replace(" ", "-"), words) as folder:
        return _run(command, words, folder)


def verify(*claims: Word | Iterable[Word], **flags: object) -> Result:
    """Tries the claims that these patterns or .claim files name; without any, all of them."""
    return run("verify", *claims, **flags)


def search(claim: Word, **flags: object) -> Result:
    """Maximises lhs/rhs of one claim, and shrinks and saves what is found."""
    return run("search", claim, **flags)


def sweep(case: Word, **flags: object) -> Result:
    """Measures both sides of a case file or a claim along `vary`, as in `vary={"t": "1..64"}`."""
    return run("sweep", case, **flags)


def prove(*claims: Word, **flags: object) -> Result:
    """Encloses the worst lhs/rhs over a class of losses; or, with `check`, checks a certificate."""
    return run("prove", *claims, **flags)


def replay(case: Word, **flags: object) -> Result:
    """Evaluates one case file, such as a witness."""
    return run("replay", case, **flags)


def train(data: Word, **flags: object) -> Result:
    """Runs a solver on a LIBSVM file. The weights are `result.json["w"]`."""
    return run("train", data=data, **flags)


def audit(*command: Word | Iterable[Word], **flags: object) -> Result:
    """Tries outside code: a .py file, which this Python runs, or any command."""
    words = _words(command)
    if len(words) == 1 and isinstance(command[0], str) and not os.path.exists(words[0]):
        words = shlex.split(words[0])
    if words and words[0].endswith(".py"):
        words.insert(0, sys.executable)
    return run("audit", words, **flags)
