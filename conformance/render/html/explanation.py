"""Why a failure happened: its cause, its suspects or, where it has neither, what to try."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ...core.coverage import Suspect, SuspectValue
from ...core.failure import Failure
from ...core.report import Report
from ..wording import cause_title, clipped, exposed, spelled
from .code import line_link
from .markup import paragraph, prose, tag

_FOLLOW = "In the replay below, choose the field that differs to see how it came to its value."
_LOG = (
    "Have both engines note what each step does in a field of the state, and name that field as `log` in "
    "suite.toml. The report then shows the first entry that differs."
)


def parts(report: Report, failure: Failure) -> Iterator[Element]:
    """The boxes that explain a failure."""
    if cause := failure.cause:
        fix = tag("p", tag("b", "Usual fix: "), *prose(cause.fix))
        yield tag("div.cause", tag("h3", *prose(cause_title(cause))), paragraph(cause.evidence), fix)
    if failure.suspects:
        yield tag(
            "div.suspects",
            tag("h3", "Suspects"),
            tag("p.muted", _about_suspects(failure)),
            tag("ol", *(_suspect(report, failure, suspect) for suspect in failure.suspects)),
        )
    elif not cause:
        title = "No cause was found" + (", and no suspect stands out" if failure.suspects == () else "")
        steps = (tag("li", *prose(sentence)) for sentence in _what_to_try(report, failure))
        yield tag("div.unexplained", tag("h3", title), tag("ul", *steps))


def _about_suspects(failure: Failure) -> str:
    lead = "" if failure.cause else "No cause was found. "
    return f"{lead}Failing steps involve these, and passing steps seldom do. The likeliest is first."


def _suspect(report: Report, failure: Failure, suspect: Suspect) -> Element:
    if isinstance(suspect, SuspectValue):
        remark = tag("span.muted", "may have a wrong entry in a table")
        return tag("li", "The value ", tag("code", exposed(suspect.value)), " ", remark)
    whose = suspect.implementation
    remark = tag(
        "span.muted", f"in {whose}" + ("" if whose == failure.implementation else ": the rule at stake")
    )
    place = line_link(report, whose, suspect.file, suspect.line)
    return tag("li", place, " ", remark, tag("pre", suspect.text.strip()))


def _what_to_try(report: Report, failure: Failure) -> Iterator[str]:
    if report.vectors_only:
        yield "Run `certify` without `--vectors-only`, which neither shrinks nor explains a failure."
        return
    if failure.kind == "divergence" and failure.aspect == "state" and (failure.frames or failure.match):
        yield _FOLLOW
    if advice := _advice(failure):
        yield advice
    if report.command == "diff":
        yield "`diff` has only the logs. To look for a cause, give the match's inputs to `verify`."
        yield "If the field is no part of the game, such as a time of day, leave it out with `--ignore`."
    elif failure.tick is not None and not failure.case:
        yield "`verify` explains only the earliest failure that needs no recording to show it."
        yield "Check that the match was played with the same rules and config as are replayed here."
    if failure.case and failure.kind == "divergence" and failure.aspect == "state" and not failure.log:
        yield _LOG


def _advice(failure: Failure) -> str:
    name = failure.implementation
    match failure.kind, failure.aspect:
        case "crash", _:
            return f"Read the end of the standard error of {name}, and run its adapter by hand."
        case "timeout", _:
            return f"Look for a loop that does not end in {name}. If it is only slow, raise `--timeout`."
        case "protocol", _:
            return f"Check that the adapter of {name} writes nothing but its replies to standard output."
        case "invariant", _:
            return (
                f"Read the rule that the last command runs in {name}, and check that the invariant is right."
            )
        case "nondeterminism", _:
            return (
                "Look for a clock, a built-in random, an unordered collection, or state that outlives a case."
            )
        case _, "moves":
            return "Compare the two conditions under which those moves are legal."
        case _, "digest":
            return "Compare the fields that go into the two digests, their order, and how each is written."
        case _, "error":
            return "Compare the checks that each side makes of the config and commands, and their order."
        case _, "draws":
            return f"Compare the draws that the two sides make {_moment(failure)}, and their order."
    return f"Compare what the two sides do {_moment(failure)}." if failure.case else ""


def _moment(failure: Failure) -> str:
    played = failure.case.commands[: failure.step] if failure.case else ()
    return f"for the command {clipped(spelled(played[-1]))}" if played else "to set the game up"
