"""Runs a default `certify` on each faulty port of tests/catalogue/, and prints how well it did.

Arguments narrow the run to the faults whose ids contain one of them. The exit status is 1 if any fault is
missed, split, misnamed or not replayed, or if the median shrunk length is over 3 commands.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.catalogue.ports import FAULTS, ROOT, USERS_GAME, Finding, certify, make_users_project

TARGET_LENGTH = 3
USERS_SETTINGS = "[vectors]\nsearch = 40000\n"  # A twelfth of the default, which takes minutes.


def main(patterns: list[str]) -> int:
    faults = [fault for fault in FAULTS.values() if any(part in fault.id for part in patterns or [""])]
    findings = []
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as threads:
        project = Path(scratch, "project")
        if any(fault.suite == USERS_GAME for fault in faults):
            make_users_project(project, USERS_SETTINGS)
        folders = [Path(scratch, fault.id) for fault in faults]
        projects = [project if fault.suite == USERS_GAME else ROOT for fault in faults]
        for finding in threads.map(certify, faults, folders, projects):
            print(row(finding), flush=True)
            findings.append(finding)

    caught = [finding for finding in findings if finding.failures]
    lengths = [finding.length for finding in caught] or [0]
    nameable = [finding for finding in findings if finding.fault.cause]
    print(f"\ncaught          {len(caught)} of {len(findings)}")
    print(f"as one failure  {sum(len(finding.failures) == 1 for finding in caught)}")
    print(f"replayed        {sum(finding.replayed for finding in caught)}")
    print(f"shrunk length   median {median(lengths):g}, longest {max(lengths)}")
    print(f"cause named     {sum(f.fault.cause in f.causes for f in nameable)} of {len(nameable)}")
    print(f"wrong cause     {sum(bool(finding.wrong_causes) for finding in findings)}")
    for suffix in (".ts", ".mjs", ".py"):
        diverging = [
            one
            for one in caught
            if one.fault.file.endswith(suffix) and any("suspects" in f for f in one.failures)
        ]
        print(f"line in {suffix:8}{sum(one.located for one in diverging)} of {len(diverging)} that diverge")
    return int(median(lengths) > TARGET_LENGTH or any(finding.shortcomings() for finding in findings))


def row(finding: Finding) -> str:
    length = finding.length if finding.failures else "-"
    causes = ", ".join(finding.causes) or "-"
    shortcomings = "; ".join(finding.shortcomings())
    line = "line" if finding.located else "-"
    return f"{finding.fault.id:44} {length:>3}  {causes:26} {line:5} {shortcomings}".rstrip()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
