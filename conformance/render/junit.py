"""A report as JUnit XML: one test suite for each implementation, one test case for each suite."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..core.report import Failure, Report, Result
from .wording import counted, described, visible

_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(report: Report) -> str:
    # A failure with no cell in the table must still show, or CI would be green.
    results = {
        (failure.implementation, failure.suite): Result(failure.implementation, failure.suite, "failed")
        for failure in report.failures
    }
    results |= {(result.implementation, result.suite): result for result in report.results}
    root = Element("testsuites", name=f"conformance {report.command}")
    groups: dict[str, Element] = {}
    for (name, suite), result in results.items():
        if name not in groups:
            groups[name] = SubElement(root, "testsuite", name=visible(name))
        failures = [each for each in report.failures if (each.implementation, each.suite) == (name, suite)]
        groups[name].append(_test_case(result, failures))
    for group in groups.values() if report.warnings else ():
        SubElement(group, "system-err").text = visible("\n".join(report.warnings))
    for element in (root, *groups.values()):
        for attribute, tag in _COUNTS.items():
            element.set(attribute, str(len(list(element.iter(tag)))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _test_case(result: Result, failures: list[Failure]) -> Element:
    case = Element("testcase", classname=visible(result.implementation), name=visible(result.suite))
    message = visible(result.note or result.status.replace("-", " "))
    if failures:
        # Many readers show only a test case's first <failure>, so one holds them all.
        element = SubElement(case, "failure", type=failures[0].kind, message=visible(failures[0].message))
        element.text = "\n\n".join(map(described, failures))
    elif result.status in ("passed", "partial"):
        note = f"; {message}" if result.note else ""
        SubElement(case, "system-out").text = counted(result.cases, "case") + note
    else:
        tag = {"failed": "failure", "incomplete": "error"}.get(result.status, "skipped")
        SubElement(case, tag, message=message)
    return case
