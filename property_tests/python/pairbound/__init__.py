"""Put learning-theory bounds on trial against running code.

Each function runs the `pairbound` command of its name, and returns a `Result`. Flags are keywords:
`verify("lei.b1", effort="quick", fail_fast=True)`. `serve` makes an adapter for `audit`.
"""

from .adapter import Request, serve
from .commands import Error, audit, prove, replay, run, search, sweep, train, verify
from .result import Result

__all__ = ["Error", "Request", "Result", "audit", "prove", "replay", "run", "search", "serve",
           "sweep", "train", "verify"]
