"""The board, and the runs that `--vectors-only` and `--where` narrow."""

import json
import shlex

import pytest

import conformance
from conformance.core.report import Report

START = "def start(config, seed):\n"
RESET = "        total = 0\n"
ONLY = ("certify", "--vectors-only")


@pytest.fixture
def stages(toy):
    """The toy with these vectors alone: one for each goal from 21 to 28, of three commands each."""
    cases = [
        {
            "id": f"to-{goal}",
            "catches": "A fault",
            "config": {"goal": goal} | ({"name": "first"} if goal == 21 else {}),
            "commands": ["roll", "reset", {"add": 2}],
        }
        for goal in range(21, 29)
    ]
    toy.write("spec/climb/cases/rules.json", {"seed": 1, "cases": cases})
    toy.edit("spec/climb/suite.toml", "generated = 3", "generated = 0")
    assert toy.run("vectors", "--redraw").status == 0
    return toy


def result_of(run, name="port"):
    return next(one for one in run.report["results"] if one["implementation"] == name)


def groups_of(run):
    return [(one["count"], one["paths"] or one["message"], one["vectors"][0]) for one in run.report["groups"]]


def test_every_vector_gets_a_result_and_a_group_whatever_the_others_do(stages):
    faults = (
        "    if config['goal'] < 25: raise NotImplementedError(f\"goal {config['goal']}\")\n"
        "    if config['goal'] == 25: raise KeyError('lava')\n"
    )
    stages.edit("port.py", START, START + faults, RESET, "        total = int(config['goal'] < 28)\n")
    run = stages.report(*ONLY, "--by", "/goal", "--by", "/name")
    assert result_of(run)["vectors"] == {"total": 8, "passed": 1, "steps": 32, "agreed": 4 + 2 + 2}
    assert groups_of(run) == [
        (4, "NotImplementedError: goal 21", "rules/to-21"),
        (2, ["/total"], "rules/to-26"),
        (1, "KeyError: 'lava'", "rules/to-25"),
    ]
    split = [(one.get("value"), one["vectors"]["passed"]) for one in result_of(run)["split"]]
    assert split == [*((goal, int(goal == 28)) for goal in range(21, 29)), (None, 1), ("first", 0)]
    assert "port on climb: 1 of 8 vectors and 8 of 32 steps agree" in run.err
    assert "2  differ in /total  (rules/to-26, step 2)" in run.err
    assert Report.from_json(run.report).to_json() == run.report

    divergence = run.report["failures"][1]
    assert divergence["case"] == {
        "suite": "climb",
        "config": {"goal": 26},
        "seed": 1,
        "commands": ["roll", "reset"],
    }
    assert stages.run(*shlex.split(divergence["reproduce"])[1:]).status == 1

    whole = stages.report("certify", "--jobs", 1)
    assert groups_of(whole) == groups_of(run)
    assert [stage["check"] for stage in whole.report["stages"]] == ["vectors"]
    assert sorted(one["case"]["commands"] for one in whole.report["failures"]) == [[], [], ["reset"]]


def test_the_board_says_what_changed_since_each_vector_last_ran(stages):
    def changes(*words):
        result = result_of(stages.report(*ONLY, *words))
        return result["mended"], result["broken"]

    stages.edit("port.py", RESET, "        total = int(config['goal'] == 21)\n")
    assert changes() == ([], [])
    stages.edit("port.py", "== 21", "== 22")
    assert changes("--where", "/goal=21") == (["rules/to-21"], [])
    assert changes() == ([], ["rules/to-22"])
    stages.write(".conformance/boards/climb.json", '{"port": 7}')
    assert changes() == ([], [])


def test_a_hang_gets_a_short_limit_once_the_port_has_failed(stages):
    hang = "    while config['goal'] == 23: __import__('time').sleep(1)\n"
    stages.edit("port.py", START, START + hang, RESET, "        total = int(config['goal'] == 21)\n")
    run = stages.report(*ONLY, "--timeout", 600)
    [hung] = (one for one in run.report["failures"] if one["kind"] == "timeout")
    assert "a possible endless loop" in hung["message"]
    assert "600" not in hung["message"]
    assert (hung["case"]["config"], result_of(run)["vectors"]["passed"]) == ({"goal": 23}, 6)


def test_a_port_that_is_only_slow_gets_the_whole_timeout(stages):
    nap = "    if config['goal'] == 23 and NAPS: __import__('time').sleep(NAPS.pop())\n"
    stages.edit("port.py", START, f"NAPS = [1.3]\n{START}{nap}")
    assert stages.report(*ONLY).status == 0


def test_the_vectors_alone_need_no_reference_and_pass_only_in_part(toy):
    toy.edit(
        "conformance.toml", '["{python}", "-S", "model.py"]', '["no-such-program"]\nbuild = ["nor-this"]'
    )
    run = toy.report(*ONLY)
    assert (run.status, run.statuses()) == (0, {"port": "partial"})
    assert [(one["kind"], one["excuse"]) for one in run.report["omissions"]] == [("checks", "--vectors-only")]
    assert "Passed in part" in run.err
    assert "compared with the reference" not in run.err
    assert conformance.certify(toy.root, vectors_only=True).verdict == "partial"


@pytest.mark.e2e
def test_where_keeps_the_vectors_the_games_and_the_shrinking_to_its_configs(stages):
    stages.edit("port.py", START, START + "    print(config['goal'], file=open('goals', 'a'))\n")
    stages.edit("port.py", RESET, "        total = int(config['goal'] not in (22, 23))\n")
    run = stages.report("certify", "--jobs", 1, "--where", "/goal=22", "--where", "/goal=23")
    assert (run.status, run.statuses()["port"], result_of(run)["vectors"]["total"]) == (0, "partial", 2)
    assert run.report["cases"] == 2 + 48
    assert set((stages.root / "goals").read_text().split()) == {"22", "23"}
    assert "Only configs with /goal=22 or /goal=23 were checked." in run.err
    failure = stages.report("fuzz", "--seed", 0, "--cases", 16, "--jobs", 1, "--where", "/goal=27").failure
    assert failure["case"]["config"] == {"goal": 27}


def test_a_known_failure_is_on_the_board_and_no_obstacle_elsewhere(stages):
    stages.append("conformance.toml", '[implementations.port.known-failures]\n"climb/rules/to-21" = "Soon"\n')
    stages.edit("port.py", RESET, "        total = int(config['goal'] == 21)\n")
    run = stages.report(*ONLY)
    assert (run.status, result_of(run)["vectors"]["passed"], run.report["groups"][0]["known"]) == (0, 7, True)
    assert result_of(stages.report("certify", "--jobs", 1, "--where", "/goal=22"))["cases"] == 1 + 48


class TestNoPassForNothing:
    @pytest.mark.parametrize(
        ("words", "message"),
        [
            (("certify", "--where", "/goal=499"), "At /goal the vectors have"),
            (("fuzz", "--where", "/gaol=20"), "At /gaol the vectors have nothing"),
            (("certify", "--where", "goal=20"), "is not POINTER=VALUE"),
            (("certify", "--by", "goal"), "They have /goal"),
            (("certify", "--by", "/gaol"), "--by /gaol: no vector's config has this field"),
            ((*ONLY, "--by", "/goal", "--by", "/gaol"), "They have /goal"),
            (("fuzz", "--where", "/goal=20", "--shard", "1/2"), "cannot go with --shard"),
            ((*ONLY, "--reference", "port"), "starts no reference"),
            ((*ONLY, "--keep"), "nothing to add"),
        ],
    )
    def test_bad_options(self, toy, words, message):
        assert message in toy.refusal(*words)

    def test_a_project_without_a_port(self, toy):
        toy.write("conformance.toml", 'reference = "model"\n[implementations.model]\ncommand = ["model"]\n')
        assert "no port to run" in toy.refusal(*ONLY)

    def test_a_port_that_is_skipped(self, toy):
        toy.append("conformance.toml", 'optional = true\nrequires = ["no-such-compiler"]\n')
        assert "nothing was checked" in toy.refusal(*ONLY)

    def test_a_port_that_is_the_reference_again(self, toy):
        toy.edit("conformance.toml", "port.py", "model.py")
        assert toy.report(*ONLY).left_out() == [("implementations", "port")]

    @pytest.mark.parametrize(
        ("fields", "message"),
        [({"commands": []}, "no command changes a state"), ({"deep": True}, "are all deep")],
    )
    def test_vectors_that_check_no_rule(self, toy, fields, message):
        case = {"id": "a", "catches": "A fault", "config": {"goal": 499}, "seed": 1, "commands": ["roll"]}
        toy.write("spec/climb/cases/more.json", json.dumps({"cases": [case | fields]}))
        assert toy.run("vectors").status == 0
        assert message in toy.refusal(*ONLY, "--where", "/goal=499")
