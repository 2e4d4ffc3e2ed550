"""An engine that refuses illegal commands and cannot be restored, which is the hardest kind to play."""

import json

import pytest

FUZZ = ("fuzz", "--seed", 0, "--jobs", 1, "--cases", 8)
STEP = '    log.write(b".")'
REFUSE = '    if command != "roll": raise adapter.Refusal("no", "")\n'


@pytest.fixture
def refusing(large):
    large.edit("spec/climb/suite.toml", "commands = 12", "commands = 80")
    large.edit_both("5000", "5", STEP, REFUSE + STEP)
    large.append(
        "conformance.toml", '[excused.commands]\n"climb/add" = "Refused"\n"climb/reset" = "Refused"\n'
    )
    return large


@pytest.mark.e2e
def test_retry_spares_both_sides_playing_a_game_again_for_each_refusal(refusing, monkeypatch):
    monkeypatch.setattr("conformance.search.strategies._MARATHON_SHARE", 0)

    def steps():
        assert refusing.run(*FUZZ).status == 0
        return [refusing.work(name)[0] for name in ("model.py", "port.py")]

    with_retry = steps()
    refusing.edit("adapter.py", '"retry": not restores', '"retry": False')
    assert all(both - first > 2 * first for first, both in zip(with_retry, steps(), strict=True))


@pytest.mark.parametrize("retry", [True, False])
def test_a_missing_check_is_found(refusing, retry):
    refusing.edit("adapter.py", '"retry": not restores', f'"retry": {retry}')
    refusing.edit("port.py", 'command != "roll"', 'command != "roll" and state["steps"] < 8')
    failure = refusing.report(*FUZZ).failure
    assert (failure["aspect"], len(failure["case"]["commands"])) == ("error", 9)


@pytest.mark.e2e
@pytest.mark.parametrize("names", [("model.py",), ("port.py",), ("model.py", "port.py")])
def test_an_engine_may_change_its_state_before_it_refuses(refusing, names):
    for name in names:
        refusing.edit(name, 'raise adapter.Refusal("no"', 'state["total"] += 1; raise adapter.Refusal("no"')
    run = refusing.report(*FUZZ)
    assert run.status == 0
    assert run.report["reach"]["climb"]["effective"] > 100


def test_a_check_that_only_a_restored_port_misses_is_shown_again_by_replay(toy):
    check = '        if command == "reset" and REMEMBERS: return {"error": "no"}\n        states.append('
    toy.edit("model.py", "        states.append(", check.replace("REMEMBERS", "True"))
    toy.edit("port.py", "        states.append(", check.replace("REMEMBERS", '"seed" in case'))
    case = json.loads((toy.root / toy.case(["roll", "reset"])).read_bytes())

    def replayed(step):
        toy.write("case.json", case | {"resume": {"step": step, "savedBy": "model"}})
        return toy.run("replay", "case.json", "--impl", "port")

    run = replayed(1)
    assert run.status == 1
    assert "accepts a case that should be refused" in run.out + run.err
    assert replayed(2).status == 0
