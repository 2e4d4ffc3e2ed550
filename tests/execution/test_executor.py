"""The executor and the checks of a round, on engines in memory."""

from itertools import combinations

import pytest

from conformance.adapter import Refusal
from conformance.execution.checks import check_round
from conformance.execution.comparator import Comparator
from conformance.execution.executor import Executor
from conformance.execution.games import Game, Save, Turn
from conformance.transport.protocol import SHORT, AdapterFault
from tests.toy.memory import connected, suite_in

OPTIONAL = ("continue", "restore", "picks")
LAST = 65535


class Climb:
    """Each command is added to a total. The game is over at 100, and 5 is legal only on an even total."""

    def __init__(self):
        self.steps = 0

    def start(self, config, seed):
        return {"total": seed}

    def step(self, config, state, command):
        self.steps += 1
        return {"total": state["total"] + command}

    def moves(self, config, state):
        return [] if state["total"] >= 100 else [1, 2, *[5] * (state["total"] % 2 == 0)]


def totals(game):
    return [state["total"] for state in game.states]


def played(suite, engine, *turns, game=None, **options):
    executor, game = Executor(suite, connected(engine, **options)), game or Game(0)
    executor.open({}, [game])
    for turn in turns:
        executor.play({game: turn})
    return executor.round


def mismatches(suite, round_, port, reference=None, *, thorough=False, **options):
    connections = {"model": connected(reference or Climb()), "port": connected(port, "port", **options)}
    check_round(comparator := Comparator(suite, connections), round_, thorough=thorough)
    return [(one.implementation, one.symptom.step) for one in comparator.mismatches]


@pytest.fixture
def suite(tmp_path):
    return suite_in(tmp_path)


@pytest.mark.parametrize("without", [some for count in range(4) for some in combinations(OPTIONAL, count)])
def test_a_game_is_the_same_whatever_the_adapter_offers(suite, without):
    # The second pick cannot hold 5, which is no longer legal. The third holds 2, though the last move is 5
    # again.
    turns = Turn([2]), Turn(picks=[LAST, LAST, 0, 30_000, 30_000]), Turn([80]), Turn(picks=[0] * 50)
    [game] = played(suite, Climb(), *turns, without=without).games
    assert game.commands == [2, 5, 2, 1, 2, 2, 80, *[1] * 6]
    assert totals(game) == [0, 2, 7, 9, 10, 12, 14, *range(94, 101)]
    assert game.moves == []


def test_a_whole_game_takes_one_request_after_its_opening(suite):
    played(suite, Climb(), Turn(picks=[0] * 200), requests=(requests := []))
    assert len(requests) == 2


def test_a_reference_that_must_replay_a_slow_game_times_out_once_and_replays_it_seldom(suite):
    connection, timeouts = connected(engine := Climb(), without=OPTIONAL), []
    ask = connection.ask

    def impatient(request):
        if len(request.cases[0]["commands"]) > 2 * SHORT and not request.allowance:
            timeouts.append(request)
            raise AdapterFault("timeout", "did not reply")
        return ask(request)

    connection.ask = impatient
    executor, game = Executor(suite, connection), Game(0, [1] * 150)
    executor.open({}, [game])
    for _ in range(2):
        executor.play({game: Turn([1] * 250)})
    assert (totals(game), len(timeouts)) == (list(range(150, 651)), 1)
    assert engine.steps < 5 * len(game.commands)


def test_a_crash_among_picks_is_traced_to_its_command(suite):
    class Crashing(Climb):
        def step(self, config, state, command):
            assert state["total"] < 3
            return super().step(config, state, command)

    round_ = played(suite, Crashing(), Turn(picks=[0] * 9))
    assert (round_.fault.kind, round_.games[0].commands) == ("crash", [1, 1, 1, 1])


def test_a_listed_move_that_is_refused_is_named(suite):
    class Refusing(Climb):
        def step(self, config, state, command):
            if state["total"] == 2:
                raise Refusal("no")
            return super().step(config, state, command)

    [game] = played(suite, Refusing(), Turn(picks=[0] * 9)).games
    assert [(one.step, one.commands) for one in game.refusals] == [(2, [1])]


@pytest.mark.parametrize(("without", "steps"), [((), 10), (("restore",), 60)])
def test_a_port_plays_only_the_new_steps_if_it_can_restore(suite, without, steps):
    game = Game(0, [1] * 50, Save(48, b'{"total":48}'))
    round_ = played(suite, reference := Climb(), Turn([1] * 10), game=game)
    assert mismatches(suite, round_, port := Climb(), without=without) == []
    assert (reference.steps, port.steps) == (12, steps)


class Healing(Climb):
    """It shows one total wrongly, and goes on from the right one."""

    def __init__(self, wrong):
        super().__init__()
        self.wrong = wrong

    def save(self, state):
        return {"total": -1} if state["total"] == self.wrong else state

    def restore(self, config, saved):
        return saved


@pytest.mark.parametrize("without", [(), ("restore",), ("restore", "continue")])
@pytest.mark.parametrize(("length", "wrong"), [(10, 51), (10, 60), (2500, 1050), (2500, 2549)])
@pytest.mark.parametrize("traced", [True, False])
def test_a_difference_that_heals_is_seen_at_its_step(suite, without, length, wrong, traced):
    round_ = played(suite, Climb(), Turn([1] * length, traced=traced), game=Game(0, [1] * 50))
    assert mismatches(suite, round_, Healing(wrong), without=("digests", *without)) == [("port", wrong)]


@pytest.mark.parametrize(("spelling", "agrees"), [(1.0, True), (True, False)])
def test_states_that_are_spelt_differently_are_compared_by_value(suite, spelling, agrees):
    class Spelling(Climb):
        def save(self, state):
            return {"total": spelling} if state["total"] == 1 else state

    assert (mismatches(suite, played(suite, Climb(), Turn([1, 1])), Spelling()) == []) is agrees


def test_what_a_port_keeps_outside_its_state_shows_in_a_thorough_check(suite):
    class Counting(Climb):
        def start(self, config, seed):
            return {"total": seed, "age": 0}

        def step(self, config, state, command):
            return {"total": state["total"] + command + (state["age"] == 54), "age": state["age"] + 1}

        def save(self, state):
            return {"total": state["total"]}

        def restore(self, config, saved):
            return {**saved, "age": 0}

    round_ = played(suite, Climb(), Turn([1] * 10), game=Game(0, [1] * 50))
    assert mismatches(suite, round_, Counting()) == []
    assert mismatches(suite, round_, Counting(), thorough=True) == [("port", 55)]


def test_a_reference_that_restores_wrongly_is_blamed_and_its_port_is_not(suite):
    class Forgetful(Climb):
        def restore(self, config, saved):
            return {"total": 0}

    round_ = played(suite, Forgetful(), Turn([1] * 5), game=Game(0, [1] * 50, Save(48, b'{"total":48}')))
    assert mismatches(suite, round_, Climb(), Forgetful(), without=("restore",)) == [("model", 50)]
