"""The connection to a replaying port, against adapters in memory that may say anything."""

import json
import random
from types import SimpleNamespace

import pytest

from conformance.adapter import conversation, draw
from conformance.comparison.outcomes import agree, divergence, same_fault
from conformance.core.cases import Case, Outcome
from conformance.core.draws import Misdraw
from conformance.project.implementation import Implementation
from conformance.transport.chance import LiveDraws, ReplayingConnection
from conformance.transport.launcher import Launcher, Timeouts
from conformance.transport.protocol import AdapterFault, Request, Saved
from tests.toy.memory import connected, suite_in

CASE = Case("game", None, 7, ["a", "b", "c"])
ROLLS = random.Random(7).choices(range(1000), k=4)
"""The model's state at each step of that case."""


def _rolled(generator):
    return generator, draw("roll", lambda: generator.choices(range(1000))[0])


MODEL = SimpleNamespace(
    start=lambda config, seed: _rolled(random.Random(seed)),
    step=lambda config, state, command: _rolled(state[0]),
    save=lambda state: state[1],
)
PORT = SimpleNamespace(start=lambda *_: draw("roll", None), step=lambda *_: draw("roll", None))


def replaying(engine=PORT, *, model=MODEL, forge=lambda result: result):
    """`forge` changes each result on its way to the harness."""

    def start():
        reply = conversation({"game": engine})

        def answer(line):
            fields = json.loads(reply(line))
            if "results" in fields:
                fields["results"] = [*map(forge, fields["results"])]
            return json.dumps(fields).encode()

        return answer

    port = Implementation("port", (), None, in_memory=start, replays_chance=True)
    launcher = Launcher(Timeouts())
    return ReplayingConnection(launcher, port, {"game": LiveDraws(launcher, connected(model).implementation)})


def states(port, *cases):
    return [one.states for one in port.ask(Request("game", None, cases, trace=True)).outcomes]


def test_kept_games_get_the_draws_that_follow_within_a_request_and_across_requests():
    port = replaying()
    first, other = {"game": 0, "seed": 7, "commands": []}, {"game": 1, "seed": 8, "commands": ["a"]}
    assert states(port, first, other, {"game": 0, "commands": ["a"]})[::2] == [ROLLS[:1], ROLLS[:2]]
    assert states(port, {"game": 0, "commands": ["b", "c"]}, first) == [ROLLS[1:], ROLLS[:1]]
    assert states(port, {"game": 0, "commands": ["a"]}) == [ROLLS[:2]]


def test_a_saved_state_gets_the_draws_of_its_own_game():
    assert states(replaying(), {"state": Saved(-1, CASE, 2), "commands": ["c"]}) == [[-1, ROLLS[3]]]


def test_a_misdraw_in_a_resumed_game_is_counted_from_the_seed():
    port = replaying(SimpleNamespace(start=PORT.start, step=lambda *_: 0))
    [outcome] = port.ask(Request("game", None, [{"state": Saved(-1, CASE, 2), "commands": ["c"]}])).outcomes
    assert outcome.misdraw.sentence == 'misses the draw "roll" at step 3'


@pytest.mark.parametrize(
    ("drawn", "sentence"),
    [
        ([["roll"], [], ["roll"], ["roll"]], 'misses the draw "roll" at step 1'),
        ([["roll"], None, ["roll", "roll"], ["roll"]], 'misses the draw "roll" at step 1'),
        ([["roll"], ["roll"], ["roll"], ["roll", "more"]], 'makes an extra draw, "more", at step 3'),
        ([["Roll"], ["roll"], ["roll"], ["roll"]], 'draws "Roll" in place of "roll" at step 0'),
    ],
)
def test_right_states_do_not_excuse_other_draws(drawn, sentence):
    outcome = replaying(forge=lambda result: result | {"drawn": drawn}).run(CASE, trace=True)
    assert outcome.misdraw.sentence == sentence
    assert list(outcome.misdraw.states) == ROLLS[: outcome.misdraw.step]


@pytest.mark.parametrize(
    ("forged", "message"),
    [
        ({}, 'without a list of "drawn"'),
        ({"drawn": None}, "0 lists"),
        ({"drawn": [["roll"]] * 3}, "3 lists"),
        ({"drawn": [["roll"]] * 5}, "5 lists"),
        ({"drawn": ["roll"] * 4}, "not the list of one step"),
        ({"drawn": [[1]] * 4}, "not a label"),
    ],
)
def test_a_port_that_does_not_account_for_every_step_breaks_the_protocol(forged, message):
    with pytest.raises(AdapterFault, match=message):
        replaying(forge=lambda result: {"states": result["states"]} | forged).run(CASE)


def test_a_port_that_answers_just_as_the_reference_does_has_not_replayed():
    request, port = Request.of([CASE]), replaying(forge=lambda result: {"states": result["states"]})
    known = connected(MODEL).ask(request)
    port.send(request)
    port.start().stream.read_line = lambda deadline: known.line
    with pytest.raises(AdapterFault, match="drawn"):
        port.receive(request, known)


def test_a_refusal_excuses_only_the_rest_of_its_own_step():
    def refusing(*drawn):
        return replaying(forge=lambda _: {"error": "no", "drawn": drawn}).run(CASE)

    assert refusing(["roll"], []) == Outcome(error="no")
    assert refusing([], []).misdraw.step == 0
    assert refusing(["roll"], ["other"]).misdraw.step == 1


def test_a_breakdown_of_the_reference_is_named_as_its_own():
    with pytest.raises(AdapterFault) as raised:
        replaying(model=SimpleNamespace(start=lambda *_: 1 / 0, step=None)).run(CASE)
    assert raised.value.message.startswith("could not be given its draws, since model raised an exception")


def test_a_misdraw_agrees_with_no_reference_and_groups_by_its_kind_of_draw(tmp_path):
    suite = suite_in(tmp_path)

    def failure(recorded, label, expected):
        actual = Outcome.of_misdraw(Misdraw(1, 0, [[recorded, 1]], [label]))
        assert not agree(suite, expected, actual)
        return divergence(suite, "port", CASE, expected, actual)

    five = failure("choice(5)", "choice(4)", Outcome(ROLLS))
    assert same_fault(five, failure("choice(9)", "choice(8)", Outcome(ROLLS)))
    refused = failure("shuffle(5)", "choice(4)", Outcome(error="other_draws"))
    assert not same_fault(five, refused)
    assert refused.message.endswith("in a case that should be refused with other_draws")
