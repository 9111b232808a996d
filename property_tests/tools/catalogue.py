"""Usage: catalogue.py PAIRBOUND FOLDER. Writes catalogue.md and errata.md from the claims."""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Claim = dict[str, Any]

NOTICE = "<!-- Written by `make docs` from the claims' records. Edit those, not this page. -->\n"

CATALOGUE = """# Catalogue

Each claim's lines are the formulas that are evaluated. `pairbound explain ID` says what their
names mean. A line that we added to a printed claim is named in its statement.

| provenance | claims | means |
|---|--:|---|
| printed | {printed} | the paper states it, in a lemma or in a proof |
| reconstructed | {reconstructed} | we rebuilt it from a proof, a summary or its usual wording, \
repaired it, or chose one reading of it |
| derived | {derived} | we worked it out. Its constants are not the authors' |
"""

ERRATA = """# Errata

`verify` expects these statements to be violated. We had only the appendix of Lei, Liu and Ying
(2021) and the poster of Kar et al. (2013) with the start of its supplement, so the full papers may
repair any of them. The commands run from the top of the tree, and exit with status 1.
"""

SLIPS = """## Printed slips

These {count} are false as they stand in our copies.
"""

READINGS = """## Readings of ours

These {count} are no errata of the authors. Each is false under a reading or a reconstruction that
we chose, and is kept to show why another is needed. An id that ends in `.printed` or `.literal`
means only that the reading stays close to the letter.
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


def opening(claim: Claim, heading: str) -> Iterator[str]:
    yield f"{heading} {claim['id']}\n"
    yield f"**{prose(claim['title'])}.** {prose(claim['source'])}. " \
          f"Provenance: {claim['provenance']}. Kind: {claim['kind']}.\n"
    yield prose(claim["statement"]) + "\n"
    yield from lines_of(claim)


def anchor(claim: Claim) -> str:
    return "#" + str(claim["id"]).replace(".", "").lower()


def is_slip(claim: Claim) -> bool:
    return bool(claim["provenance"] == "printed")


def expectation(claim: Claim) -> str:
    if "erratum" not in claim:
        return "holds"
    return "violated: a printed slip" if is_slip(claim) else "violated: a reading of ours"


def catalogue(claims: list[Claim]) -> Iterator[str]:
    yield from (NOTICE, CATALOGUE.format_map(Counter(claim["provenance"] for claim in claims)))
    yield from ("| claim | title | provenance | expected |", "|---|---|---|---|")
    for claim in claims:
        title = prose(claim["title"]).replace("|", "\\|")
        yield f"| [{claim['id']}]({anchor(claim)}) | {title} | {claim['provenance']} | " \
              f"{expectation(claim)} |"
    for claim in claims:
        yield ""
        yield from opening(claim, "##")
        parts = {
            "Hypotheses": [f"{prose(h['name'])} (`{h['formula']}`)" for h in claim["hypotheses"]],
            "Instances": [prose(instance["name"]) for instance in claim["instances"]],
            "Controls": [prose(control["name"]) for control in claim["controls"]],
        }
        yield from (f"- {name}: {'; '.join(items)}." for name, items in parts.items() if items)
        if "powerless" in claim:
            yield f"- Powerless: {prose(claim['powerless'])}"
        if "erratum" in claim:
            yield f"- Expected to be [{expectation(claim)}](errata.md{anchor(claim)})."


def erratum(claim: Claim) -> Iterator[str]:
    yield from opening(claim, "###")
    yield f"**What is wrong.** {prose(claim['erratum'])}\n"
    yield f"**Repair.** {prose(claim['repair'])}\n"
    yield f"```sh\npairbound replay fixtures/witnesses/{claim['id']}.json\n```\n"


def errata(claims: list[Claim]) -> Iterator[str]:
    yield from (NOTICE, ERRATA)
    for introduction, slips in ((SLIPS, True), (READINGS, False)):
        group = [claim for claim in claims if "erratum" in claim and is_slip(claim) == slips]
        yield introduction.format(count=len(group))
        for claim in group:
            yield from erratum(claim)


def main() -> None:
    command, folder = sys.argv[1:]
    claims = json.loads(subprocess.check_output([command, "list", "--full", "--json"]))["claims"]
    for name, page in (("catalogue.md", catalogue), ("errata.md", errata)):
        (Path(folder) / name).write_text("\n".join(page(claims)).rstrip() + "\n")


if __name__ == "__main__":
    main()
