"""`replay`: one case, step by step, alone or beside the reference."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ..core.cases import Case, Outcome
from ..core.errors import InputError
from ..core.report import Failure, Report
from ..session.isolation import failure_of
from ..session.session import Plan
from ..session.tally import Tally
from ..session.verdict import suite_report
from ..transport.protocol import AdapterFault
from ..transport.tracing import trace
from ..triage.diagnosis import Evidence, diagnose
from ..triage.reproducer import Examiner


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
