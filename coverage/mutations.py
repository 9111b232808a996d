"""The two sets of faulty copies of the core: known faults, and mechanical mutants."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Mutant:
    name: str
    path: Path
    source: str


def blocks(path: Path) -> list[list[str]]:
    """The paragraphs of a file, without its comments."""
    text = re.sub(r"(?m)^#.*\n", "", path.read_text())
    return [block.splitlines() for block in text.strip().split("\n\n") if block]


def known_faults() -> Iterator[Mutant]:
    """From coverage/faults/. White space in the text to replace is ignored."""
    for listing in sorted((HERE / "faults").glob("*.txt")):
        for name, path, *lines in blocks(listing):
            old, new = ("\n".join(line[2:] for line in lines if line[0] == sign) for sign in "-+")
            source = Path(path).read_text()
            found = list(re.finditer(r"\s*".join(map(re.escape, "".join(old.split()))), source))
            if len(found) != 1:
                raise SystemExit(f"{listing}: '{name}' matches {len(found)} places in {path}")
            start, end = found[0].span()
            yield Mutant(name, Path(path), source[:start] + new + source[end:])


SWAPS = {
    "+": "-", "-": "+", "*": "/", "/": "*", "+=": "-=", "-=": "+=", "*=": "/=", "/=": "*=",
    "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "&&": "||", "||": "&&",
    "true": "false", "false": "true", "fmax": "fmin", "fmin": "fmax",
}

# clang-format puts spaces around a binary operator, and none after a unary one or a pointer's star.
TOKEN = re.compile(
    r"""(?P<skip>/\*.*?\*/|"(?:\\.|[^"\\])*"|^\#.*?$|\{0\})
      | (?<=[ ])(?P<operator>[-+*/<>=!]=|[-+*/<>]|&&|\|\|)(?=\s)
      | \b(?P<word>true|false|fmax|fmin)\b
      | (?<![\w.])(?P<number>\d+(?:\.\d+)?)(?![\w.])
      | (?<=[ (\[{])(?P<minus>-)(?=[\w(])""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def replacement(token: re.Match[str]) -> str:
    if token["number"]:
        return str(int(token[0]) + 1 if token[0].isdigit() else 2 * float(token[0]))
    return "+" if token["minus"] else SWAPS[token[0]]


def mechanical_mutants() -> Iterator[Mutant]:
    """One for each operator, comparison and constant. A name shows the changed place in brackets,
    and has no line number, so that it survives edits elsewhere."""
    for path in sorted([*Path("core/model").glob("*.c"), *Path("core/solver").glob("*.c")]):
        source = path.read_text()
        for token in TOKEN.finditer(source):
            if token["skip"]:
                continue
            before, after, new = source[: token.start()], source[token.end():], replacement(token)
            left, right = before.rpartition("\n")[2].lstrip(), after.partition("\n")[0]
            name = f"{path.name}: {left[-40:]}[{token[0]} to {new}]{right[:30]}".rstrip()
            yield Mutant(name, path, before + new + after)


def explained_survivors() -> dict[str, str]:
    """From coverage/survivors/: each paragraph is a reason, then the mutants that it covers."""
    return {
        name.strip(): reason
        for listing in sorted((HERE / "survivors").glob("*.txt"))
        for reason, *names in blocks(listing)
        for name in names
    }
