"""What a report proves, as every rendering says it: the verdict, who was held to what, and how far."""

from collections.abc import Iterable, Iterator

from ..core.forgiveness import Forgiven
from ..core.reach import Finds, Reach
from ..core.report import Report, Stage, StageName
from .mutants import percentage
from .wording import counted, listed

STAGES: dict[StageName, tuple[str, str]] = {
    "vectors": ("vectors", "The stored cases give the stored states, at every step."),
    "repeatability": (
        "repeatability",
        "The vectors give the same again, in a fresh process and another order.",
    ),
    "rollback": (
        "rollback",
        "A game that is restored from a saved state goes on the same. An adapter must offer this.",
    ),
    "fuzz": (
        "generated games",
        "Games that a search plays on the reference give the same states on the others.",
    ),
    "invariants": ("invariants", "The states of those games keep to the suite's invariants.py."),
}
"""What to call each check of `certify`, and what it shows."""

_CHECKS = {
    "fuzz": "generated games, played on the reference and compared on the others",
    "explore": "every transition from each state that was reached",
    "verify": "each file replayed, and held to the digests and states that it records and to the reference",
    "replay": "the state after every command",
    "mutate": "whether any vector fails once the reference is changed in one place",
    "sensitivity": "that another seed or command changes the result",
}
_COMPARING = ("certify", "fuzz", "explore", "replay")


def headline(report: Report) -> str:
    """The verdict in a few words. Only a run that is evidence of agreement is headed "Passed" alone."""
    if report.failures:
        return counted(len(report.failures), "failure")
    verdict = report.verdict
    if report.command == "mutate" and report.extra.get("mutants"):
        remark = {"failed": ", with a suite below the bar", "incomplete": " so far"}.get(verdict, "")
        return f"Mutation score {percentage(report.extra)}{remark}"
    if verdict == "passed" and report.command == "vectors":
        return _changes_of_files(report)
    if verdict == "passed" and "refusal" in report.extra:
        return f"Refused{'' if ran_alone(report) else ' by both'} with {report.extra['refusal']['error']}"
    if verdict == "passed" and ran_alone(report):
        return "Replayed alone" if report.command == "replay" else "Passed, with the reference alone"
    return {"partial": "Passed in part", "unchecked": "Nothing compared"}.get(verdict, verdict.capitalize())


def _changes_of_files(report: Report) -> str:
    changes = {"wrote": report.extra.get("written"), "removed": report.extra.get("removed")}
    done = [f"{verb} {counted(len(files), 'file')}" for verb, files in changes.items() if files]
    return " and ".join(done).capitalize() or "Up to date"


def tone(report: Report) -> str:
    """The verdict that chooses a colour, which is `neutral` for a pass that compared no two sides."""
    informs = report.command == "mutate" or ran_alone(report) or "refusal" in report.extra
    return "neutral" if informs and report.verdict == "passed" else report.verdict


def ran_alone(report: Report) -> bool:
    """Whether a command that compares implementations had only references to run."""
    ran = [result for result in report.results if result.cases]
    references = [result for result in ran if report.references.get(result.suite) == result.implementation]
    return report.command in _COMPARING and bool(ran) and ran == references


def totals(report: Report) -> str:
    """The counts that follow the verdict."""
    if report.command == "diff" and "states" in report.extra:
        return f"{counted(report.extra['states'], 'state')} compared"
    refused = f" ({report.refused:,} refused)" if report.refused else ""
    seed = "" if report.seed is None else f", seed {report.seed}"
    cases = counted(report.cases, "vector" if report.command == "vectors" else "case")
    return f"{cases}{refused}, {counted(report.commands, 'command')}{seed}"


def claims(report: Report) -> list[str]:
    """Who was compared with whom, in a sentence for each reference."""
    if report.command == "vectors":
        return []
    if report.command == "diff":
        return [f"The logs are {listed(report.extra['logs'])}."] if "logs" in report.extra else []
    if "mutants" in report.extra:
        name, caught = listed(result.implementation for result in report.results), report.extra["killed"]
        planted = counted(report.extra["mutants"], "fault")
        return [f"Of {planted} planted in {name}, one at a time, the vectors caught {caught:,}."]
    if report.vectors_only:
        ran = [result for result in report.results if result.cases]
        names, suites = [r.implementation for r in ran], sorted({r.suite for r in ran})
        return [f"{listed(names)} ran the stored vectors of {listed(suites)}."] if ran else []
    sentences = []
    for reference in dict.fromkeys(report.references.values()):
        ran = [r for r in report.results if r.cases and report.references.get(r.suite) == reference]
        ports = [result for result in ran if result.implementation != reference]
        if ports:
            names, suites = [r.implementation for r in ports], sorted({r.suite for r in ports})
            verb = "was" if len(set(names)) == 1 else "were"
            sentences.append(
                f"{listed(names)} {verb} compared with the reference, {reference}, on {listed(suites)}."
            )
        if alone := sorted({r.suite for r in ran} - {r.suite for r in ports}):
            sentences.append(f"The reference, {reference}, ran {listed(alone)} with no other implementation.")
    return [*sentences, *_refusal(report)]


def _refusal(report: Report) -> Iterator[str]:
    if refusal := report.extra.get("refusal"):
        yield f"The case is refused with {refusal['error']}: {refusal.get('message', 'no message')}"


def caveats(report: Report) -> Iterator[str]:
    """Sentences on what makes a result weaker than it looks: a refusal, checks not run, goals missed."""
    yield from _refusal(report)
    if report.failures or report.interrupted or report.vectors_only:
        return
    # A suite without invariants has none to check, so that stage leaves nothing out.
    checks = [check for check in STAGES if check != "invariants"] if report.stages else []
    ran = {stage.check for stage in report.stages if stage.cases}
    left_out = [
        STAGES[check][0] + exceptions(report, check).removeprefix("not")
        for check in checks
        if check not in ran or exceptions(report, check)
    ]
    if left_out:
        yield f"Not run: {'; '.join(left_out)}."
    for suite, reach in report.reach.items():
        if missed := sorted(
            goal for goal, count in reach.goals.items() if not count and goal not in reach.required
        ):
            yield f"{suite}: goals not reached: {listed(missed)}."


def checks(report: Report) -> str:
    """Which checks ran, and on whom where that was not everybody."""
    if not report.stages:
        return f"Checked: {_CHECKS[report.command]}." if report.command in _CHECKS and report.cases else ""
    ran, left_out = [], []
    for check, (name, _) in STAGES.items():
        if cases := sum(stage.cases for stage in report.stages if stage.check == check):
            ran.append(
                f"{name} ({', '.join(filter(None, (counted(cases, 'case'), exceptions(report, check))))})"
            )
        else:
            left_out.append(name)
    return f"Checked: {', '.join(ran)}." + (f" Not run: {', '.join(left_out)}." if left_out else "")


def exceptions(report: Report, check: StageName) -> str:
    """Whom a check left out, among those that took part in others: "not for go on dice"."""

    def cells(stages: Iterable[Stage]) -> set[tuple[str, str]]:
        return {(stage.suite, name) for stage in stages for name in stage.implementations}

    ran = cells(stage for stage in report.stages if stage.check == check)
    suites, names = {suite for suite, _ in ran}, {name for _, name in ran}
    left_out = [
        suite if suite not in suites else name if name not in names else f"{name} on {suite}"
        for suite, name in sorted(cells(report.stages) - ran)
    ]
    return f"not for {listed(left_out)}" if ran and left_out else ""


def notes(report: Report) -> list[str]:
    """The full account of a run: what was checked, how far play went, and what was let pass."""
    return [
        *claims(report),
        *filter(None, [checks(report)]),
        *(
            f"{suite}: {' '.join(reached(report, suite))}"
            for suite, reach in report.reach.items()
            if reach.tried
        ),
        *allowances(report),
    ]


def allowances(report: Report) -> list[str]:
    """A sentence for each suite's ignored paths, and for each difference that a rule forgave."""
    return [
        *(f"{suite}: ignored {', '.join(paths)}." for suite, paths in report.ignored.items()),
        *(f"{one.implementation} on {one.suite}: {forgiveness(one)}" for one in report.forgiven),
    ]


def forgiveness(one: Forgiven) -> str:
    """What a rule let pass, as the end of a sentence about an implementation."""
    path = one.path or "the whole state"
    match one.rule:
        case "tolerance":
            what = f"gaps of up to {one.gap:.3g} in {path}, within {one.within:g},"
        case "unordered":
            what = f"the order of {path}"
        case "known-difference":
            what = f"a known difference in {path} ({one.reason})"
    return f"forgave {what} in {counted(one.states, 'state')}."


def reached(report: Report, suite: str) -> Iterator[str]:
    """The sentences that say how far play went in one suite."""
    reach = report.reach[suite]
    yield effect(reach)
    yield from sampling(reach)
    if goals := [f"{goal} in {counted(count, 'case')}" for goal, count in sorted((+reach.goals).items())]:
        yield f"Goals reached: {', '.join(goals)}."
    if missed := sorted(goal for goal, count in reach.goals.items() if not count):
        yield f"Goals not reached: {', '.join(missed)}."
    if reach.finds.cases and all(one.suite != suite for one in report.failures):  # A failure ends the search.
        yield discoveries(reach.finds)


def effect(reach: Reach) -> str:
    """The sentence that says how many commands changed the state."""
    commands, effective = reach.tried.total(), reach.effective.total()
    return (
        f"{effective / max(commands, 1):.0%} of {counted(commands, 'command')} had an effect, "
        f"and the longest game had {reach.longest:,} of those."
    )


def sampling(reach: Reach) -> Iterator[str]:
    """Sentences about the commands that `effect` does not count."""
    if reach.strides:
        yield f"Another {reach.strides:,} were compared, but not studied for their effect."
    if reach.unobserved:
        yield f"Another {reach.unobserved:,} were in cases compared at their last state alone."


def discoveries(finds: Finds) -> str:
    """The sentence that says how many new situations the search met, and when it met the last."""
    last = f", the last by case {max(finds.firsts.values()):,}" if finds.firsts else ""
    met = counted(len(finds.firsts), "new situation")
    return f"The search met {met} in {counted(finds.cases, 'case')}{last}."
