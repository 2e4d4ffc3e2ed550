from dataclasses import replace

import pytest

from conformance.core.cases import Case
from conformance.core.failure import Cause, Failure, Frame
from conformance.core.report import Report, Result
from conformance.core.values import Difference


@pytest.fixture
def passing():
    results = (
        Result("python", "dice", "passed", 1200),
        Result("port", "dice", "passed", 1200),
        Result("port", "cards", "not-offered"),
        Result("go", "dice", "skipped", note="go is not installed"),
    )
    versions, spec = {"conformance": "0.1.0", "port": "2.4"}, {"dice": "sha256:" + "3f" * 32}
    return Report(
        "certify",
        cases=1200,
        refused=14,
        commands=24310,
        results=results,
        versions=versions,
        spec=spec,
        seed=7,
    )


@pytest.fixture
def failure():
    def state(hp, turn):
        return {"hp": hp, "turn": turn, "hand": [1, 2]}

    return Failure(
        "port",
        "dice",
        "divergence",
        "diverges at step 2",
        "state",
        Case("dice", {"sides": 6}, 1, ["hit", "halve"]),
        2,
        (Difference("/hp", -4, -3),),
        "python",
        (
            Frame(0, expected=state(0, 0), actual=state(0, 0)),
            Frame(1, "hit", state(-7, 0), state(-7, 0)),
            Frame(2, "halve", state(-4, 1), state(-3, 1)),
        ),
        Cause("division", "Truncating division", "-3 for -4.", "Use floor division.", family=True),
        shrunk_from=41,
        reproduce="conformance replay dice-3f9a1c.json --impl port",
    )


@pytest.fixture
def failing(passing, failure):
    results = (passing.results[0], Result("port", "dice", "failed", 1200), *passing.results[2:])
    return replace(passing, results=results, failures=(failure,))


@pytest.fixture
def awkward():
    """A report with markup of every kind wherever a project or an adapter supplies text."""
    text = '</script><img src=x>"&amp;]]>|```\n# [a](b) *c* \x00\x1b[31m\u202e\ud800\uffff'
    sent = text.replace("\ud800", "")  # No JSON that the harness reads may hold a lone surrogate.
    failure = Failure(
        *(text, text, "divergence", text, "state", Case(text, {text: text}, 1, [text]), 1),
        differences=(Difference(f"/{text}", text, 1),),
        frames=(Frame(1, sent, {sent: sent}, {sent: 1}),),
        cause=Cause(text, text, text, text),
        **dict.fromkeys(("against", "hint", "stderr", "origin", "file", "reproduce"), text),
    )
    return Report(
        "certify",
        results=(Result(text, text, "failed", 1, text),),
        failures=(failure,),
        versions={text: text},
        spec={text: text},
        notes=(text,),
        warnings=(text,),
    )
