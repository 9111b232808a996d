"""Tests of the Python package, for pytest. They run on the sources and on an installed copy."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from pathlib import Path

import pairbound
import pytest

TOP = Path(__file__).resolve().parents[2]
HEART = TOP / "fixtures/data/heart_scale"
FALSE_CLAIM = '''claim mine.false "<script>alert(1)</script> & more":
    given x: positive
    check x <= 2
'''
HINGE = '''import ctypes, os, pairbound
print("a banner\\nand half a line", end="", flush=True)
def hinge(r):
    print("noise", flush=True), os.write(1, b"noise"), ctypes.CDLL(None).puts(b"noise")
    dx = [(a - b) * (r["y"] > r["y2"]) for a, b in zip(r["x"], r["x2"])]
    gap = (r["y"] > r["y2"]) - sum(a * b for a, b in zip(r["w"], dx))
    return max(gap, 0), [SIGN * a * (gap > 0) for a in dx]
pairbound.serve(name="<b>mine</b>", tasks=["auc"], losses="hinge", loss=hinge)
'''


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(name, text):
    Path(name).write_text(text)
    return Path(name)


def python(*words, **options):
    return subprocess.run([sys.executable, *words], capture_output=True, text=True, **options)


def tags_in(html):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(html)
    return dict(tags)


def replies(program, *requests):
    asked = "".join(json.dumps(request) + "\n" for request in requests)
    done = python("-c", "import pairbound\n" + program, input=asked)
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_result_is_the_commands():
    result = pairbound.verify("lei.b1", effort="quick", seed=7, fail_fast=True, resume=False)
    direct = json.loads(python("-m", "pairbound", "verify", "lei.b1", "--effort", "quick",
                               "--seed", "7", "--fail-fast", "--json").stdout)
    assert result and result.check() is result and result.status == 0
    assert {**result.json, "run": None} == {**direct, "run": None}
    assert "lei.b1" in str(result) and (result.out / "junit.xml").exists()


def test_lists_dicts_and_paths_become_flags():
    result = pairbound.verify(["lei.b1"], effort="quick", assume=["-f <= 0", "L > 0"],
                              range={"d": (2, 3)}, out=Path("a folder"))
    assert result.out == Path("a folder") and result.json["claims"][0]["sizes"]["d"] == [2, 3]
    assert len(result.json["settings"]["assume"]) == 2
    rows = written("rows", "1 1:1\n2 1:2\n3 1:-1\n")
    w = [pairbound.train(rows, positive=labels).json["w"] for labels in ([1, 2], "1,2", 2)]
    assert w[0] == w[1] != w[2]


def test_a_refusal_is_raised_and_a_notice_shown(capsys):
    with pytest.raises(pairbound.Error, match="--efort"):
        pairbound.verify(efort="quick")
    with pytest.raises(pairbound.Error, match="absent.svm"):
        pairbound.train("absent.svm")
    pairbound.verify("lei.b1", effort="quick", resume=True)
    assert "notice" in capsys.readouterr().err


def test_each_witness_outlives_later_and_simultaneous_calls():
    bounds = ["0.1*rhs", "0.2*rhs", "0.2*rhs"]
    with ThreadPoolExecutor() as pool:
        found = pool.map(lambda b: pairbound.search("lei.b1", bound=b, effort="quick"), bounds)
    for bound, result in zip(bounds, found):
        again = pairbound.replay(result.json["claims"][0]["witness"])
        assert not result and again.json["verdict"] == "violated" and bound in again.text


def test_users_text_stays_text_in_a_notebook():
    claims = written("<i>.claim", FALSE_CLAIM)
    outer = tags_in(pairbound.verify(claims, effort="quick", out="<u>")._repr_html_())
    assert set(outer) == {"pre", "details", "summary", "iframe"}
    report = outer["iframe"]["srcdoc"]
    assert "alert(1)" in report and "script" not in tags_in(report)
    assert set(tags_in(pairbound.train(HEART, out="<u>")._repr_html_())) == {"pre"}


def test_noise_stays_out_of_the_protocol():
    adapter = written("my adapter.py", HINGE.replace("SIGN", "-1"))
    result = pairbound.audit(adapter, effort="quick").check()
    assert {"id": "loss.definition", "verdict": "holds"} in [
        {key: check[key] for key in ("id", "verdict")} for check in result.json["checks"]]
    assert result.json["subject"] == "<b>mine</b>" and "b" not in tags_in(result._repr_html_())


def test_a_failing_test_shows_the_witness():
    written("false.claim", FALSE_CLAIM)
    written("wrong.py", HINGE.replace("SIGN", "1"))
    written("test_mine.py", '''import pairbound, sys
def test_claim():
    assert pairbound.verify("false.claim", effort="quick").ok
def test_code():
    pairbound.audit([sys.executable, "wrong.py"], fail_fast=True).check()
''')
    shown = python("-m", "pytest", "test_mine.py").stdout
    assert "2 failed" in shown and "pairbound replay pairbound-out/verify-" in shown
    assert any(line.startswith("E ") and '"op": "loss"' in line for line in shown.splitlines())


@pytest.mark.parametrize("returned", [
    "(1, 2.0)", "np.float32([[1, 2]])", "[np.float32(1), np.int64(2)]", "{'w': np.arange(1, 3)}"])
def test_w_may_be_any_array(returned):
    program = f"import numpy as np\npairbound.serve(train=lambda r: {returned})"
    assert replies(program, {"op": "train"}) == [{"w": [1, 2]}]


def test_a_fault_in_the_function_is_its_reply():
    hello, failed, forgot, served = replies(
        "pairbound.serve(variant={'batch': 4}, train=lambda r: 1/0, online=print,\n"
        "                buffer=lambda r: range(2))",
        *({"op": op} for op in ("hello", "train", "online", "buffer")))
    assert hello["ops"] == ["train", "online", "buffer"] and hello["variant"] == {"batch": 4}
    assert "ZeroDivisionError" in failed["error"] and "returned None" in forgot["error"]
    assert served == {"slots": [0, 1]}
    with pytest.raises(TypeError, match="was given fit"):
        pairbound.serve(fit=print)


def test_an_interrupt_ends_the_subject():
    written("slow.py", "import os, time\nos.symlink(str(os.getpid()), 'pid')\ntime.sleep(600)")
    caller = subprocess.Popen([sys.executable, "-c", "import pairbound, signal\n"
                               "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
                               "pairbound.audit('slow.py')"])
    while not os.path.islink("pid") and caller.poll() is None:
        time.sleep(0.02)
    caller.send_signal(signal.SIGINT)
    assert caller.wait() == -signal.SIGINT
    assert not Path("/proc", os.readlink("pid")).exists()


def test_a_sweep_shows_its_plot():
    result = pairbound.sweep("lei.thm3", data=HEART, loss="logistic", effort="quick",
                             vary={"n": [4, 8]}, set={"t": "n", "eta": "1/sqrt(t)"}).check()
    assert [point["set"]["t"] for point in result.json["points"]] == [4, 8]
    shown = tags_in(result._repr_html_())
    assert "open" in shown["details"] and "svg" in tags_in(shown["iframe"]["srcdoc"])


def test_a_proof_leaves_a_certificate_that_checks():
    proof, = pairbound.prove("lei.thm6.exp", set={"n": 2, "t": 1, "eta": 1, "G": 1}).json["proofs"]
    assert proof["verdict"] == "proved" and pairbound.prove(check=proof["certificate"]).ok
    assert pairbound.prove(check=written("empty.json", "{}")).status == 1
