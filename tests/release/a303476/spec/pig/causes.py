from dataclasses import replace

from conformance import Cause, Evidence


def diagnose(evidence: Evidence) -> Cause | None:
    case = evidence.failure.case
    outcomes = evidence.run(replace(case, config={**case.config, "target": 100}))
    if evidence.suite.name != "pig" or outcomes is None or outcomes[0].states != outcomes[1].states:
        return None
    return Cause(
        "target", "The target is judged another way", "A far target hides it.", "Use >=.", family=True
    )
