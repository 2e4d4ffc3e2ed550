"""A report as JUnit XML: one test suite for each implementation, one test case for each suite."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..core.report import Check, Report, Result
from .claims import STAGES, forgiveness
from .code import code_run, never_called
from .failures import described
from .omissions import excused, unexcused
from .wording import counted, summary, visible

_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(report: Report) -> str:
    """The report as an XML document."""
    root = Element("testsuites", name=f"conformance {report.command}")
    groups: dict[str, Element] = {}
    for check in report.checks:
        if (name := check.result.implementation) not in groups:
            groups[name] = SubElement(root, "testsuite", name=visible(name))
        groups[name].append(_test_case(check, report))
    for name, files in report.coverage.items():
        if name in groups and (uncalled := never_called({name: files})):
            SubElement(groups[name], "system-out").text = uncalled
    remarks = [*unexcused(report.account), *excused(report.account), *report.warnings]
    for group in groups.values() if remarks else ():
        SubElement(group, "system-err").text = visible("\n".join(remarks))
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
        SubElement(case, "system-out").text = visible("; ".join(filter(None, _proof(result, report))))
    else:
        SubElement(case, check.outcome, message=message)
    return case


def _proof(result: Result, report: Report) -> Iterator[str]:
    """What a pass rests on."""
    name, suite = result.implementation, result.suite
    yield counted(result.cases, "case")
    yield result.note
    if reference := report.references.get(suite):
        yield "it is the reference" if reference == name else f"compared with the reference, {reference}"
    ran = (stage.check for stage in report.stages if stage.suite == suite and name in stage.implementations)
    yield ", ".join(STAGES[check][0] for check in ran)
    if result.code:
        yield f"ran {code_run(result.code)}"
    yield from (f"ignored {path}" for path in report.ignored.get(suite, ()))
    yield from (
        forgiveness(one) for one in report.forgiven if (one.implementation, one.suite) == (name, suite)
    )
