"""The sets of faulty copies of the core: known faults, mechanical mutants, and caps."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Mutant:
    name: str
    path: Path
    source: str
    tests: str = ""  # a filter for the tests that must kill it, in place of `verify`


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
            tests = "".join(line[2:] for line in lines if line[0] == "=")
            yield Mutant(name, Path(path), source[:start] + new + source[end:], tests)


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


FUNCTION = re.compile(r"^\w[^;{}]*?(\w+)\(([^;{}()]*)\)\n\{\n(.*?)^\}", re.DOTALL | re.MULTILINE)
LOOP = re.compile(
    r"""(?:^\#pragma.*\n)?\ *
        (?: (?P<head>for\ \([^;]*;)(?P<test>[^;]*);
          | (?<!\}\ )(?<!\})(?P<keyword>while\ \()(?P<condition>(?s:.*?))\)(?=(?:\ \{)?\n) )""",
    re.VERBOSE | re.MULTILINE,
)
# The length of a table or a constant cannot grow with the input.
FIXED = re.compile(r"^[^&]*<=? ([A-Z_]{3,}\b|\w+ \+ PB_LENGTH|\d+\b)")
PARAMETER = re.compile(r"(?:^|, *|\n *)(?:size_t|uint64_t) (\w+)(?=,|$)")
LOCAL = re.compile(r"\bconst size_t (\w+) =([^;]*);")
CONVERSION = re.compile(r"\(double\)((?:\w|->|\.)+(?![\w(\[.]|->)|\([^()]*\))")
MEMBER = r"(\w+(?:(?:->|\.)\w+)+)"
COUNTER = re.compile(rf"\+\+{MEMBER}\b(?![\[.-])|(?<![\w>.\]]){MEMBER}\+\+")

Edit = tuple[str, int, int, str]  # what is capped, and the span of a body with its new text


def top_level(text: str) -> list[str]:
    """The parts between the commas that no bracket encloses."""
    parts = [""]
    for piece in text.split(","):
        parts[-1] += piece
        if len(re.findall(r"[(\[{]", parts[-1])) == len(re.findall(r"[)\]}]", parts[-1])):
            parts.append("")
        else:
            parts[-1] += ","
    return parts[:-1]


def caps_in(parameters: str, body: str) -> Iterator[Edit]:
    """A cap on each loop, size, conversion of a count, and counter of one function."""
    for name in PARAMETER.findall(parameters):
        if not re.search(rf"\(void\){name}\b|\b{name} < PB_LENGTH", body):
            yield f"the parameter {name}", 0, 0, f"{name} = CAPPED({name});\n"
    for loop in LOOP.finditer(body):
        test = (loop["test"] or loop["condition"] or "1").strip()
        head, end = (loop["head"], ";") if loop["head"] else (loop["keyword"], ")")
        if not FIXED.search(test):
            yield (f"the loop on {test}", *loop.span(),
                   f"for (size_t turns_ = 0, once_ = 1; once_; once_ = 0)"
                   f" {head} turns_++ < CAP && ({test}){end}")
    for local in LOCAL.finditer(body):
        parts = top_level(f"{local[1]} ={local[2]}")
        for k, part in enumerate(parts):
            name, value = map(str.strip, part.split("=", 1))
            capped = [*parts[:k], f"{name} = CAPPED({value})", *parts[k + 1:]]
            if name.isidentifier():
                yield f"the size {name}", *local.span(), f"const size_t {','.join(capped)};"
    for number in CONVERSION.finditer(body):
        yield f"the number {number[1]}", *number.span(), f"(double)CAPPED({number[1]})"
    for counter in COUNTER.finditer(body):
        name = counter[1] or counter[2]
        yield f"the counter {name}", *counter.span(), f"({name} = CAPPED({name}), {counter[0]})"


def cap_mutants(cap: int) -> Iterator[Mutant]:
    """Each lets one loop, size or counter of the core go no further than `cap`."""
    macros = f"#define CAP {cap}\n#define CAPPED(x) ((x) > CAP ? CAP : (x))\n"
    harmless = {name for _, *names in blocks(HERE / "harmless.txt") for name in names}
    for path in sorted(Path("core").rglob("*.c")):
        source = path.read_text()
        for function in FUNCTION.finditer(source):
            seen: Counter[str] = Counter()
            for what, start, end, new in caps_in(function[2], function[3]):
                name = " ".join(f"{path.name}, {function[1]}: {what}".split())
                seen[name] += 1
                name += f" ({seen[name]})" if seen[name] > 1 else ""
                body = function.start(3)
                before, after = source[: body + start], source[body + end:]
                if name not in harmless:
                    yield Mutant(name, path, macros + before + new + after)


def explained_survivors() -> dict[str, str]:
    """From coverage/survivors/: each paragraph is a reason, then the mutants that it covers."""
    return {
        name.strip(): reason
        for listing in sorted((HERE / "survivors").glob("*.txt"))
        for reason, *names in blocks(listing)
        for name in names
    }
