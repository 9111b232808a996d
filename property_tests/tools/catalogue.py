"""Usage: catalogue.py PAIRBOUND FOLDER. Writes catalogue.md and errata.md from the claims."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Claim = dict[str, Any]

NOTICE = "<!-- Written by `make docs` from the claims' records. Edit those, not this page. -->\n"

CATALOGUE = """# Catalogue

Each claim's lines are the formulas that are evaluated. `pairbound explain ID` says what their
names mean. A claim is *printed* if the paper states it, *reconstructed* if we rebuilt it from a
proof or a summary, and *derived* if we worked it out: a derived constant is not the authors'.
"""

ERRATA = """# Errata

These statements are false as we read them, and `verify` expects them to be violated. We had only
the appendix of Lei, Liu and Ying (2021) and the poster of Kar et al. (2013) with the start of its
supplement, so the full papers may repair any of them. Some are misprints, clashes of notation or
our own reading; each entry says which. The commands run from the top of the tree, and exit with
status 1.
"""


def prose(text: str) -> str:
    return re.sub(r"([*_<\[`\\])", r"\\\1", text)


def lines_of(claim: Claim) -> Iterator[str]:
    yield "```"
    for line in claim["lines"]:
        name = f"{line['name']}: " if len(claim["lines"]) > 1 else ""
        condition = f", where {line['when']}" if "when" in line else ""
        yield f"{name}{line['lhs']} {line['relation']} {line['rhs']}{condition}"
    yield "```\n"


def opening(claim: Claim) -> Iterator[str]:
    yield f"## {claim['id']}\n"
    yield f"**{prose(claim['title'])}.** {prose(claim['source'])}. " \
          f"Provenance: {claim['provenance']}. Kind: {claim['kind']}.\n"
    yield prose(claim["statement"]) + "\n"
    yield from lines_of(claim)


def anchor(claim: Claim) -> str:
    return "#" + str(claim["id"]).replace(".", "").lower()


def catalogue(claims: list[Claim]) -> Iterator[str]:
    yield from (NOTICE, CATALOGUE, "| claim | title | expected |", "|---|---|---|")
    for claim in claims:
        title = prose(claim["title"]).replace("|", "\\|")
        yield f"| [{claim['id']}]({anchor(claim)}) | {title} | {claim['expected']} |"
    for claim in claims:
        yield ""
        yield from opening(claim)
        parts = {
            "Hypotheses": [f"{prose(h['name'])} (`{h['formula']}`)" for h in claim["hypotheses"]],
            "Instances": [prose(instance["name"]) for instance in claim["instances"]],
            "Controls": [prose(control["name"]) for control in claim["controls"]],
        }
        yield from (f"- {name}: {'; '.join(items)}." for name, items in parts.items() if items)
        if "powerless" in claim:
            yield f"- Powerless: {prose(claim['powerless'])}"
        if "erratum" in claim:
            yield f"- Known to be false: see the [errata](errata.md{anchor(claim)})."


def errata(claims: list[Claim]) -> Iterator[str]:
    yield from (NOTICE, ERRATA)
    for claim in (claim for claim in claims if "erratum" in claim):
        witness = Path("fixtures/witnesses") / f"{claim['id']}.json"
        yield from opening(claim)
        yield f"**What is wrong.** {prose(claim['erratum'])}\n"
        yield f"**Repair.** {prose(claim['repair'])}\n"
        yield f"```sh\npairbound replay {witness}\n```\n"


def main() -> None:
    command, folder = sys.argv[1:]
    claims = json.loads(subprocess.check_output([command, "list", "--full", "--json"]))["claims"]
    for name, page in (("catalogue.md", catalogue), ("errata.md", errata)):
        (Path(folder) / name).write_text("\n".join(page(claims)).rstrip() + "\n")


if __name__ == "__main__":
    main()
