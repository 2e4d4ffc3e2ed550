"""Runs of `verify` that must not look better, or worse, than what they compared."""

import shutil

import pytest


def inputs_only(tick, total):
    return {}


@pytest.mark.parametrize("why", ["commands ignored", "fields ignored", "fields forgiven"])
def test_matches_that_anybody_would_pass_are_refused(game, why):
    game.edit_both(", digest=digest", "")
    game.plant("total += 1")
    if why == "commands ignored":
        game.edit_both("    n, total", '    if command != "Roll": return state\n    n, total')
    elif why == "fields ignored":
        game.write("spec/climb/suite.toml", 'ignore = ["/*"]')
    else:
        game.append("conformance.toml", '[implementations.port.known-differences]\n"climb/*" = "Soon"\n')
    game.record("a.jsonl", ticks=3, fields=inputs_only)
    assert "even if it ignored every command" in game.refusal("verify", "a.jsonl")


def test_a_digest_is_enough_to_compare_and_one_match_that_moves_is_enough_for_every_shard(game):
    game.write("spec/climb/suite.toml", 'ignore = ["/*"]')
    game.edit_both("    n, total", '    if state["total"] == 7: return state\n    n, total')
    game.record("matches/a.jsonl", ticks=3, seed=7, fields=inputs_only)
    game.record("matches/b.jsonl", ticks=3, seed=8)
    assert game.verify("matches", "--shard", "1/2").status == 0


def test_a_recorded_digest_that_never_changes_checks_nothing(game):
    game.edit_both('str(state["total"])', '"0"')
    game.record("a.jsonl", ticks=3, fields=lambda tick, total: {"digest": 0})
    assert "no digest that changes" in game.refusal("verify", "a.jsonl", "--impl", "model")


def test_each_file_is_checked_or_excused_by_name(game):
    thin = {
        "r/checksum.jsonl": lambda tick, total: {"checksum": "wrong"},
        "r/early.jsonl": lambda tick, total: {"digest": total} if tick < 3 else {},
        "r/set-up.jsonl": inputs_only,
    }
    for name, fields in thin.items():
        game.record(name, ticks=9, fields=fields)
    game.edit("r/set-up.jsonl", '"seed": 1', '"seed": 1, "digest": "1"')
    game.record("r/inputs.jsonl", ticks=9, fields=inputs_only)
    game.record("r/sparse.jsonl", ticks=9, fields=lambda tick, total: {} if tick % 4 else {"digest": total})
    game.write("r/own.replay", "# build 7\n")
    reports = [
        "--junit",
        "r/out.xml",
        "--html",
        "r/out.html",
        "--badge",
        "r/out.svg",
        "--markdown",
        "r/out.txt",
    ]
    run = game.verify("r", *reports)
    assert (run.status, run.left_out()) == (
        2,
        [*(("ticks", name) for name in thin), ("files", "r/own.replay")],
    )
    for text in (run.err, *((game.root / name).read_text("utf-8") for name in reports[1:4:2])):
        assert "under [excused.files] in conformance.toml" in text
    game.write("r/out.json", run.report)
    game.excuse("files", "r/*.replay")
    game.excuse("ticks", "r/[ces]*")
    run = game.verify("r")
    assert (run.status, len(run.report["omissions"]), run.report["cases"]) == (0, 4, 5)


@pytest.mark.parametrize("edit", [('"roll"]', '"chat"]'), ('"goal": 20', '"goal": "20"')])
def test_input_outside_the_schemas_is_never_sent(game, edit):
    game.plant('assert command == "roll" and config["goal"] == 20')
    game.edit(game.record("a.jsonl", ticks=3), *edit)
    assert "a.jsonl" in game.refusal("verify", "a.jsonl", "--jobs", 1)


@pytest.mark.parametrize(("command", "problem"), [('"chat"', "tick 3"), (2**53, "tick 3: 9007199254740992")])
def test_the_ticks_before_a_command_that_cannot_be_sent_are_checked(game, command, problem):
    game.write("spec/climb/command.schema.json", {"anyOf": [{"const": "roll"}, {"type": "integer"}]})
    game.edit(game.record("a.jsonl", ticks=5), '3, "commands": ["roll"', f'3, "commands": [{command}')
    run = game.verify("a.jsonl")
    assert (run.status, run.report["commands"]) == (2, 4)
    assert problem in run.report["damaged"][0]["problem"]


@pytest.fixture
def two_suites(game):
    shutil.copytree(game.root / "spec/climb", game.root / "spec/other")
    game.edit("model.py", '{"climb": ', 'dict.fromkeys(["climb", "other"], ', ")})", ")))")
    game.append("conformance.toml", 'suites = ["climb"]\n')
    game.record("a.jsonl", ticks=3)
    game.edit(game.record("b.jsonl", ticks=3), "climb", "other")
    return game


def test_a_port_is_not_blamed_for_recordings_of_a_suite_that_it_does_not_list(two_suites):
    run = two_suites.verify("a.jsonl", "b.jsonl")
    assert (run.status, run.report["cases"]) == (0, 2)


def test_shards_that_dealt_the_files_out_differently_are_not_merged(two_suites):
    a, b, c = "a.jsonl", "b.jsonl", two_suites.record("c.jsonl", ticks=3)
    # Each suite's files keep their order, and neither shard gets b.
    for index, files in enumerate([(a, b, c), (a, c, b)], 1):
        report = two_suites.verify(*files, "--shard", f"{index}/2").report
        two_suites.write(f"{index}.json", report)
    assert "differ in their" in two_suites.refusal("merge", "1.json", "2.json")


def test_shards_give_the_verdict_of_the_whole_run(game):
    game.edit_both(
        "def start(config, seed): ",
        'def start(config, seed):\n    if seed == 5: raise adapter.Refusal("no")\n    ',
    )
    game.record("a.jsonl", ticks=3)
    game.case(["roll"], seed=5)
    game.write("twin.json", (game.root / "case.json").read_text())

    def merged(*files):
        shards = [game.verify(*files, "--shard", f"{index}/2") for index in (1, 2)]
        assert [shard.status for shard in shards] == [0, 0]
        return game.run("merge", *(game.write(f"{n}.json", shard.report) for n, shard in enumerate(shards)))

    assert merged("a.jsonl", "case.json").status == 0
    assert game.report("merge", "0.json").left_out() == [("shards", "2/2")]
    assert "no case of climb reached a state" in merged("twin.json", "case.json").err


def test_a_forgiven_digest_does_not_hide_a_brief_difference_before_it(game):
    game.append("spec/climb/suite.toml", '[tolerance]\n"/total" = 1\n')
    game.edit_both("5000", "0")
    game.plant("total += n == 101; hidden = int(n == 10)")
    failure = game.verify(game.record("a.jsonl")).failure
    assert (failure["step"], failure["paths"]) == (10, ["/hidden"])


def test_case_files_with_nothing_left_to_compare_are_refused(game):
    game.edit_both(", digest=digest", "")
    game.plant("total += 1")
    game.write("spec/climb/suite.toml", 'ignore = ["/*"]')
    assert "nothing to compare" in game.refusal("verify", game.case(["roll"]))
