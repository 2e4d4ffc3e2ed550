import json
import shlex
import shutil

import pytest

from tests.commands.fuzz.test_campaigns import RARE_FAULT

ADD = 'total += command["add"]'
STATE = 'return {"rng": rng, "total": total, "over": total == config["goal"]}'


def test_agreeing_implementations_pass(toy):
    run = toy.report("certify")
    assert run.statuses() == {"model": "passed", "port": "passed"}
    assert (run.report["cases"], run.report["refused"], run.report["complete"]) == (54, 1, True)
    assert "\x1b" not in run.err


def test_a_changed_rule_is_shrunk_and_shown_with_a_command_that_reproduces_it(toy):
    toy.edit("port.py", ADD, 'total += command["add"] + (total > 5 and command["add"] > 3)')
    run = toy.report("certify")
    failure = run.failure
    assert (failure["kind"], failure["aspect"], failure["step"]) == ("divergence", "state", 2)
    assert "/total" in failure["paths"]
    assert failure["case"]["commands"][1] == {"add": 4}
    assert failure["cause"] is None
    assert "FAIL port  climb  diverges at step 2" in run.err
    assert "before step 2" in run.err
    assert toy.run(*shlex.split(failure["reproduce"])[1:]).status == 1


@pytest.mark.parametrize(
    ("old", "new", "aspect", "paths"),
    [
        ('"over": False', '"over": 0', "state", ["/over"]),
        ('"over": False', '"over": False, "extra": None', "state", ["/extra"]),
        ('f"total=', 'f"total= ', "digest", []),
        (', "digest": digest', "", "digest", []),
        ('"invalid_seed"', '"invalid_config"', "error", []),
        ('case.get("seed", 1) < 1', "False", "error", []),
    ],
    ids=["0 for false", "null for absent", "another digest", "no digest", "another code", "no refusal"],
)
def test_small_differences_do_not_pass(toy, old, new, aspect, paths):
    toy.edit("port.py", old, new)
    failure = toy.report("certify").failure
    assert (failure["aspect"], failure["paths"]) == (aspect, paths)


@pytest.mark.e2e
def test_only_a_port_with_a_common_fault_is_spared_the_search(toy):
    toy.edit("spec/climb/suite.toml", "48", "400")
    toy.edit("port.py", *RARE_FAULT)
    rare = toy.report("certify", "--jobs", 1)
    assert rare.failure["origin"] == "fuzz"
    assert rare.report["cases"] > 400
    toy.edit("port.py", "total += rng", "total += rng + 1")
    common = toy.report("certify", "--jobs", 1)
    assert [stage["check"] for stage in common.report["stages"]] == ["vectors"]
    assert common.failure["case"]["commands"] == ["roll"]


def test_a_fault_that_heals_by_the_last_step_is_caught(toy):
    toy.edit(
        "port.py",
        "    digest = ",
        '    states[1:-1] = [{**s, "rng": 0} for s in states[1:-1]]\n    digest = ',
    )
    assert toy.report("certify").failure["paths"] == ["/rng"]


def test_a_result_that_depends_on_tracing_is_caught(toy):
    toy.edit("port.py", "else states[-1:]", 'else [{**states[-1], "rng": 0}]')
    failure = toy.report("certify").failure
    assert failure["kind"] == "nondeterminism"
    assert "untraced" in failure["message"]


def test_a_leak_between_cases_is_reported_with_the_case_before_it(toy):
    toy.edit(
        "port.py",
        "def start",
        "LEFT = [0]\ndef start",
        '"total": 0',
        '"total": LEFT[0]',
        ADD,
        f"{ADD}; LEFT[0] = 1",
    )
    failure = toy.report("certify").failure
    assert failure["kind"] == "nondeterminism"
    assert len(failure["case"]["before"]) == 1
    assert toy.run("replay", failure["file"], "--impl", "port").status == 1


def test_a_port_whose_wrong_replies_balloon_is_given_up_on(toy):
    toy.edit("port.py", '"total": 0', '"total": 0, "log": "x" * 1_000_000')
    run = toy.report("fuzz", "--seed", 0, "--cases", 2000, "--jobs", 1)
    assert run.failure["paths"] == ["/log"]
    assert run.report["cases"] < 1000
    assert not run.report["complete"]


def test_a_result_that_depends_on_the_process_is_caught(toy):
    toy.edit("port.py", '"rng": seed % 7', '"rng": __import__("os").getpid()')
    assert toy.report("certify").failure["kind"] == "nondeterminism"


def test_a_result_that_depends_on_the_locale_is_caught(toy):
    toy.edit("port.py", ADD, f'{ADD} + __import__("os").environ.get("LC_ALL", "").startswith("sk")')
    failure = toy.report("certify").failure
    assert failure["case"]["locale"].startswith("sk")
    assert toy.run("replay", failure["file"], "--impl", "port").status == 1


def test_state_that_is_not_saved_fails_the_rollback(toy):
    toy.edit(
        "port.py", "def start(config, seed):", "BEGUN = set()\ndef start(config, seed):\n    BEGUN.add(1)"
    )
    toy.edit(
        "port.py",
        "    config = request",
        "    BEGUN.clear()\n    config = request",
        ADD,
        f"{ADD} * len(BEGUN)",
    )
    failure = toy.report("certify").failure
    assert "resumed from the state" in failure["message"]
    assert toy.run("replay", failure["file"], "--impl", "port").status == 1


def test_a_restored_state_must_come_back_unchanged(toy):
    """Every later step repairs this one, so no ending shows it."""
    toy.edit("port.py", 'case["state"]', '{**case["state"], "stale": True}')
    toy.edit("port.py", '    if state["over"]:', '    state.pop("stale", None)\n    if state["over"]:')
    failure = toy.report("certify").failure
    assert (failure["paths"], failure["cause"]["id"]) == (["/stale"], "incomplete-save")


@pytest.mark.e2e
def test_a_save_that_only_a_third_port_writes_is_replayed_from_that_port(toy):
    toy.write("third.py", (toy.root / "port.py").read_text(encoding="utf-8"))
    toy.append("conformance.toml", '[implementations.third]\ncommand = ["{python}", "-S", "third.py"]\n')
    toy.edit("third.py", '"rng": seed % 7, "total": 0', '"total": 0, "rng": seed % 7')
    toy.edit("port.py", 'case["state"]', 'dict(zip(("rng", "total", "over"), case["state"].values()))')
    failure = toy.report("certify").failure
    assert (failure["cause"]["id"], failure["case"]["resume"]["savedBy"]) == ("incomplete-save", "third")
    assert "locale" not in failure["case"]
    assert toy.run("replay", failure["file"], "--impl", "port").status == 1

    toy.edit(failure["file"], '"third"', '"thrid"')
    assert "third" in toy.refusal("replay", failure["file"], "--impl", "port")


def test_a_fault_that_both_sides_share_breaks_an_invariant(toy):
    hook = 'def check(config, state):\n    if state["total"] > config["goal"]:\n        yield "capped"\n'
    toy.write("spec/climb/invariants.py", hook)
    assert toy.run("certify").status == 0
    toy.edit_both('min(total, config["goal"])', 'min(total, config["goal"] + (command == {"add": 9}))')
    toy.run("vectors")
    failure = toy.report("fuzz", "--seed", 0, "--jobs", 1, "--cases", 500).failure
    assert (failure["kind"], failure["implementation"]) == ("invariant", "model")
    assert failure["case"]["commands"] == [{"add": 9}]


def test_a_rule_changed_on_both_sides_fails_the_vectors(toy):
    toy.edit_both(ADD, f"{ADD} + 1")
    run = toy.report("certify")
    assert run.statuses() == {"model": "failed", "port": "failed"}
    assert {failure["against"] for failure in run.report["failures"]} == {"vector"}


@pytest.mark.parametrize(
    ("value", "advice"), [("0.5", "binary64"), ("2**53", "as a string"), ("-1", "less than the minimum")]
)
def test_a_state_that_cannot_be_trusted_is_refused_with_its_path(toy, value, advice):
    toy.edit_both(STATE, f'return {{"rng": rng, "total": {value}, "over": False}}')
    before = toy.vectors()
    failure = toy.report("vectors").report["failures"][0]
    assert failure["paths"] == ["/total"]
    assert advice in failure["hint"]
    assert toy.vectors() == before


@pytest.mark.e2e
def test_fractions_are_compared_exactly_once_a_suite_opts_in(toy):
    toy.edit("spec/climb/suite.toml", "[fuzz]", 'numbers = "binary64"\n[fuzz]')
    toy.edit_both('"over": total ==', '"share": total * 0.1, "over": total ==')
    assert toy.run("vectors").status == toy.run("certify").status == 0
    toy.edit("port.py", "total * 0.1", "total / 10")
    assert toy.report("certify").failure["paths"] == ["/share"]


def test_ignored_paths_are_left_out(toy):
    toy.edit("spec/climb/suite.toml", "[fuzz]", 'ignore = ["/log/*/at"]\n[fuzz]')
    toy.edit_both('"over": total ==', '"log": [{"at": __import__("time").time(), "n": 1}], "over": total ==')
    assert toy.run("vectors").status == toy.run("certify").status == 0
    toy.edit("port.py", '"n": 1', '"n": 2')
    assert toy.report("certify").failure["paths"] == ["/log/0/n"]


@pytest.mark.e2e
def test_states_of_a_megabyte_work(toy):
    toy.write(
        "spec/climb/suite.toml",
        "fuzz = { cases = 4, commands = 4 }\nvectors = { generated = 1, search = 20 }\n",
    )
    toy.edit_both(
        '"over": False',
        '"over": False, "map": ["x" * 1000] * 1000',
        'return {"rng": rng,',
        'return {**state, "rng": rng,',
    )
    assert toy.run("vectors", "--redraw").status == toy.run("certify").status == 0
    toy.edit("port.py", ADD, f'{ADD}; state = {{**state, "map": [*state["map"][:-1], 0]}}')
    assert toy.report("certify").failure["paths"] == ["/map/999"]


class TestNoFalsePass:
    def test_outside_a_project(self, toy, monkeypatch):
        monkeypatch.chdir(toy.root.parent)
        message = toy.refusal("certify")
        assert "init" in message
        assert "--builtin" in message

    def test_a_registered_implementation_must_offer_every_suite(self, toy):
        toy.edit("port.py", '["climb"]', "[]")
        assert toy.report("certify").failure["message"] == "does not offer this suite"

    def test_an_adapter_must_offer_a_named_suite(self, toy):
        toy.edit("port.py", '["climb"]', '["other"]')
        assert toy.report("certify", "--adapter", toy.adapter(), "--suite", "climb").statuses() == {
            "adapter": "failed"
        }

    def unlist(self, toy):
        """Have the port list only a second suite."""
        shutil.copytree(toy.root / "spec/climb", toy.root / "spec/other")
        toy.edit_both('["climb"]', '["climb", "other"]')
        toy.append("conformance.toml", 'suites = ["other"]\n')
        toy.run("vectors")

    def test_a_named_suite_is_run_on_a_port_that_offers_it_unlisted(self, toy):
        self.unlist(toy)
        toy.edit("port.py", ADD, f"{ADD} + 1")
        assert "port on climb: not checked" in toy.run("certify").out
        assert toy.report("certify", "--suite", "climb").failure["kind"] == "divergence"

    def test_a_named_suite_must_have_a_port(self, toy):
        self.unlist(toy)
        toy.edit("port.py", '"climb", ', "")
        assert toy.report("certify", "--suite", "climb").failure["message"] == "does not offer this suite"

    def test_known_failures_of_the_reference(self, toy):
        toy.append("conformance.toml", '[implementations.model.known-failures]\nclimb = "Soon"\n')
        assert "has known failures, so it cannot be the reference" in toy.refusal("certify")

    def test_an_adapter_that_offers_nothing_of_ours(self, toy):
        toy.edit("port.py", '["climb"]', '["other"]')
        assert "no case reached a state" in toy.refusal("certify", "--adapter", toy.adapter())

    def test_an_adapter_is_checked_on_what_it_offers(self, toy):
        toy.edit("conformance.toml", "\n\n", '\ninclude = ["rng"]\n\n')
        results = toy.report("certify", "--adapter", toy.adapter()).report["results"]
        assert {result["suite"]: result["status"] for result in results} == {
            "climb": "passed",
            "rng": "not-offered",
        }

    def test_a_reference_that_refuses_everything(self, toy):
        toy.edit_both('case.get("seed", 1) < 1', "True")
        assert "refused every case" in toy.refusal("fuzz", "--cases", 20, "--seed", 0, "--jobs", 1)

    def test_fuzzing_the_reference_alone(self, toy):
        assert "nothing to compare" in toy.refusal("fuzz", "--impl", "model")

    def test_missing_vectors(self, toy):
        (toy.root / "vectors/climb/rules.json").unlink()
        assert "no vector for the case rules/two-rolls" in toy.refusal("certify")

    def test_stale_vectors(self, toy):
        toy.edit("spec/climb/config.schema.json", "500", "600")
        assert "other schemas" in toy.refusal("certify")

    def test_a_suite_with_a_misnamed_schema(self, toy):
        toy.write("spec/other/config.schema.json", {})
        assert "has no command.schema.json" in toy.refusal("certify")


class TestPortingByStages:
    def known(self, toy, *patterns):
        entries = "".join(f'{json.dumps(pattern)} = "not ported yet"\n' for pattern in patterns)
        toy.append("conformance.toml", f"[implementations.port.known-failures]\n{entries}")
        toy.edit("port.py", 'case.get("seed", 1) < 1', "False")

    def test_a_known_failure_is_not_a_plain_pass(self, toy):
        self.known(toy, "climb/rules/seed-*")
        assert toy.report("certify").statuses() == {"model": "passed", "port": "partial"}

    def test_other_failures_still_count(self, toy):
        self.known(toy, "climb/rules/seed-zero")
        toy.edit("port.py", ADD, f"{ADD} + 1")
        assert toy.report("certify").failure["kind"] == "divergence"

    @pytest.mark.parametrize(
        ("pattern", "message"),
        [
            ("climb/rules/reset", "now passes"),
            ("climb/rules/gone", "matches no vector"),
            ("clmb", "matches no suite"),
        ],
    )
    def test_a_stale_entry_fails(self, toy, pattern, message):
        self.known(toy, "climb/rules/seed-zero", pattern)
        assert message in toy.report("certify").failure["message"]

    def test_an_optional_implementation_is_skipped_only_where_that_is_allowed(self, toy):
        toy.append("conformance.toml", 'optional = true\nrequires = ["no-such-compiler"]\n')
        toy.append("conformance.toml", '[implementations.other]\ncommand = ["{python}", "-S", "port.py"]\n')
        assert toy.report("certify").statuses() == {"model": "passed", "port": "skipped", "other": "passed"}
        assert "no-such-compiler" in toy.refusal("certify", "--no-skips")
        assert "no-such-compiler" in toy.refusal("certify", "--impl", "port")
