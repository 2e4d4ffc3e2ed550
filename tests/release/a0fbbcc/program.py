"""Uses every name of the Python API, and prints what it finds."""

import json

import conformance
from conformance import Case, Failure, InputError, Report, Result

certified = conformance.certify(".", suites=["pig"], implementations=["javascript"], timeout=30, deep=False)
fuzzed = conformance.fuzz(suites=["pig"], adapter="node javascript/main.mjs", cases=300, seed=1)
try:
    conformance.certify(suites=["no such suite"])
except InputError:
    for report in (certified, fuzzed):
        assert isinstance(report, Report)
        assert all(isinstance(result, Result) for result in report.results)
        assert all(isinstance(f, Failure) and isinstance(f.case, Case) for f in report.failures)
        summary = {
            "ok": (report.ok, report.to_json()["ok"], report.complete),
            "played": report.cases > report.refused and report.commands > 0,
            "results": [(r.implementation, r.suite, r.status, r.cases > 0) for r in report.results],
            "failures": [
                (f.suite, f.kind, f.aspect, f.paths, f.cause.id, f.step == len(f.case.commands))
                for f in report.failures
                if f.implementation and f.message and f.file in f.reproduce
            ],
        }
        print(json.dumps(summary))
