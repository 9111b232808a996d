"""The subject's side of the audit's protocol."""

from __future__ import annotations

import json
import os
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TextIO

Request = dict[str, Any]
Operation = Callable[[Request], object]

# The keys of each reply, for a function that returns only their values.
KEYS = {"train": ["w"], "online": ["w"], "loss": ["value", "gradient"], "pairs": ["pairs"],
        "buffer": ["slots"], "batches": ["batches"]}
VECTORS = ("w", "average", "gradient")


def _take_pipes() -> tuple[TextIO, TextIO]:
    """Keeps the requests and replies on descriptors that neither C code nor a child process knows.

    What is printed from here on, or still waits in a buffer, goes to standard error.
    """
    requests, replies = open(os.dup(0), encoding="utf-8"), open(os.dup(1), "w", encoding="utf-8")
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return requests, replies


def _plain(value: Any) -> Any:
    """An array, a tensor or another collection as lists of numbers."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return value.__array__().tolist() if hasattr(value, "__array__") else list(value)


def _flat(vector: Any) -> list[Any]:
    """A row, a column or a matrix as one list, row by row."""
    if not isinstance(vector, (int, float, list)):
        vector = _plain(vector)
    if not isinstance(vector, list):
        return [vector]
    return [x for row in vector for x in ([row] if isinstance(row, float) else _flat(row))]


def _reply(operation: Operation, request: Request) -> str:
    keys = KEYS[request["op"]]
    answer: Any = operation(request)
    if answer is None:
        raise TypeError(f"the function returned None, and not {' and '.join(keys)}")
    if not isinstance(answer, Mapping):
        answer = dict(zip(keys, answer if len(keys) > 1 else [answer]))
    return json.dumps({key: _flat(value) if key in VECTORS else value
                       for key, value in answer.items() if value is not None}, default=_plain)


def serve(*, name: str | None = None, tasks: Sequence[str] = (), losses: Sequence[str] = (),
          policies: Sequence[str] = (), variant: Mapping[str, object] | None = None,
          precision: Literal["double", "single"] = "double", **operations: Operation) -> None:
    """Answers an audit's requests until there are no more.

    The named keywords are what `hello` declares. Each other one, such as `train=fit`, gives the
    function for that request. It takes the request, and returns the reply or just its values: w
    for `train`, and (value, gradient) for `loss`. Arrays and tensors may stand for lists.
    """
    if not operations or operations.keys() - KEYS.keys():
        raise TypeError(f"serve needs a function for one or more of {', '.join(KEYS)}, "
                        f"and was given {', '.join(operations) or 'none'}")
    lists = {"ops": list(operations), "tasks": tasks, "losses": losses, "policies": policies}
    hello = json.dumps({  # by its first key the audit finds it after whatever was printed before
        "preamble": True, "protocol": 1, "name": name or os.path.basename(sys.argv[0]),
        "precision": precision, "variant": dict(variant or {}),
        **{key: [words] if isinstance(words, str) else words for key, words in lists.items()},
    }, default=_plain)
    requests, replies = _take_pipes()
    for line in requests:
        request = json.loads(line)
        op = request["op"]
        try:
            reply = hello if op == "hello" else _reply(operations[op], request)
        except Exception as error:
            traceback.print_exc()
            reply = json.dumps({"error": f"{type(error).__name__}: {error}"})
        print(reply, file=replies, flush=True)
