"""A report as JUnit XML: one test suite for each implementation, one test case for each suite."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..core.report import Check, Report
from .wording import counted, described, forgiveness, summary, visible

_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(report: Report) -> str:
    root = Element("testsuites", name=f"conformance {report.command}")
    groups: dict[str, Element] = {}
    for check in report.checks:
        if (name := check.result.implementation) not in groups:
            groups[name] = SubElement(root, "testsuite", name=visible(name))
        groups[name].append(_test_case(check, report))
    for group in groups.values() if report.warnings else ():
        SubElement(group, "system-err").text = visible("\n".join(report.warnings))
    for element in (root, *groups.values()):
        for attribute, tag in _COUNTS.items():
            element.set(attribute, str(len(list(element.iter(tag)))))
    del root.attrib["skipped"]  # Jenkins' junit-10.xsd allows it on a <testsuite> only.
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _test_case(check: Check, report: Report) -> Element:
    result, failures = check.result, check.failures
    case = Element("testcase", classname=visible(result.implementation), name=visible(result.suite))
    message = visible(result.note or result.status.replace("-", " "))
    if failures:
        # Many readers show only a test case's first <failure>, so one holds them all.
        element = SubElement(case, "failure", type=failures[0].kind, message=visible(summary(failures[0])))
        element.text = "\n\n".join(map(described, failures))
    elif check.outcome == "pass":
        cell = result.implementation, result.suite
        forgiven = [
            visible(forgiveness(one)) for one in report.forgiven if (one.implementation, one.suite) == cell
        ]
        notes = [message] if result.note else []
        SubElement(case, "system-out").text = "; ".join([counted(result.cases, "case"), *notes, *forgiven])
    else:
        SubElement(case, check.outcome, message=message)
    return case
