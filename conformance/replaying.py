"""`replay`: one case, step by step, alone or beside the reference."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from .cases import Case, Outcome
from .diagnosis import Evidence, diagnose
from .errors import InputError
from .plan import Plan
from .report import Failure, Report
from .running.isolation import failure_of
from .running.protocol import AdapterFault
from .running.tracing import trace
from .tally import Tally
from .triage.examiner import Examiner
from .verdict import suite_report


def judge(plan: Plan, case: Case) -> Report:
    """Compare the plan's one subject with the reference on a case, each in a fresh process."""
    [suite], [name] = plan.suites, plan.subjects
    failure: Failure | None = None
    tally = Tally()
    if plan.lineup(suite):
        if case.resume and not plan.restores(name):
            raise InputError(f"the case resumes from a saved state, and {name} does not offer `restore`")
        tally = Tally(cases=1, commands=len(case.commands), ran=Counter([name]))
        with Examiner(plan, suite, name) as examiner:
            failure = examiner.examine(case, fresh=True)
            if failure is None or failure.kind == "divergence" or failure.against == "traced":
                # One run of a port that does not repeat itself may agree, or suggest another cause.
                failure = examiner.varies(replace(case, resume=None)) or failure
            if failure:
                failure = replace(failure, cause=diagnose(Evidence(suite, failure, examiner.outcomes)))
    return plan.report("replay", [suite_report(plan, suite, tally, [failure] if failure else [])])


def steps(plan: Plan, name: str, case: Case) -> Iterator[tuple[int, Outcome] | Failure]:
    """An implementation's windows of states, each with its first step, ending early with any breakdown."""
    with plan.connect(name, case.locale) as connection:
        try:
            for earlier in case.before:
                connection.run(earlier)
            yield from trace(connection, case)
        except AdapterFault as fault:
            yield failure_of(fault, name, case.suite, case)
