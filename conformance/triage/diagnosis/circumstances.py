"""Faults that depend on more than the case: on the process, its past or its locale, or on being traced."""

from collections import Counter
from functools import partial

from ...core.failure import Baseline, Cause
from ...core.values import ABSENT, Json, compact, lookup, same, walk
from .experiments import Experiments
from .families import family

_LEAK = partial(
    Cause,
    "leak",
    "Something survives from one case to the next",
    fix="Find the global, static field, cache or default argument that a case changes, and move it into the "
    "state that `start` builds.",
)
_CHANGED_CONFIG = partial(
    Cause,
    "aliasing",
    "A case changes the config in place",
    fix="Copy the lists and objects that `start` takes from the config before shuffling or changing them.",
)
_SHARED_TRACE = partial(
    Cause,
    "aliasing",
    "Traced states share data with later ones",
    fix="Serialise or deeply copy each state before the next command runs.",
)
_LOCALE = partial(
    Cause,
    "locale",
    "The result depends on the locale",
    fix="Compare strings by code unit, and read and write numbers in the invariant culture: no "
    "localeCompare, toLocaleString, strcoll or CurrentCulture.",
)
_INCOMPLETE_SAVE = partial(
    Cause,
    "incomplete-save",
    "A restored game is not the game that was saved",
    fix="Put all that affects the future into the state, the generator included, and have `restore` read "
    "every field back, in any key order.",
)
_HASH_ORDER = partial(
    Cause,
    "hash-order",
    "The order of a hash table leaks into the result",
    fix="Sort the keys of a set or map before iterating over it, or use a list.",
)
_UNSEEDED = family(
    "unseeded",
    "Something that the seed does not fix",
    others="a race between threads, or memory that is never initialised",
    fix="Look for the language's own random generator, a clock, an address, or iteration over a hash table.",
)


def circumstance(experiments: Experiments) -> Cause | None:
    """The cause, if the case fails only after others, in a locale, when resumed, or in some processes."""
    case = experiments.whole
    if experiments.failure.against is Baseline.FIRST_RUN:
        return _unrepeatable(experiments)
    if case.before:
        return _leak(experiments)
    if case.locale and experiments.agrees(experiments.case):
        return _LOCALE(f"The case passes in the harness's own locale and fails in {case.locale}.")
    if case.resume and experiments.agrees(experiments.case):
        return _INCOMPLETE_SAVE(
            f"The case passes when played through, and fails when resumed at step {case.resume.step}."
        )
    return _shared_trace(experiments)


def _unrepeatable(experiments: Experiments) -> Cause:
    runs = [experiments.sample(experiments.case) for _ in range(8)]
    results = {
        compact([run.expected, run.actual]) if run and run.actual is not ABSENT else None for run in runs
    }
    pairs = [(frame.expected, frame.actual) for frame in experiments.failure.frames[-1:]]
    if experiments.failure.aspect == "digest":
        pairs = [(place.expected, place.actual) for place in experiments.failure.differences]
    # A shuffle by the language's own generator also reorders, but anew on every run.
    if len(results) == 1 and None not in results and any(_pieces(a) == _pieces(b) for a, b in pairs):
        return _HASH_ORDER("Each process repeats itself, but another gives the same items in another order.")
    return _UNSEEDED("The same case gives different results in fresh processes.")


def _pieces(value: Json) -> Counter[str]:
    """What stays the same when lists, or the parts of a text, change places."""
    return Counter("".join(str(part) for _, part in walk(value) if not isinstance(part, dict | list)))


def _leak(experiments: Experiments) -> Cause:
    before = experiments.whole.before
    if len(before) == 1 and same(before[0].config, experiments.case.config):
        experiments.outcomes(before[0])
        if experiments.agrees(experiments.case):
            return _CHANGED_CONFIG(
                "The case fails after another in one request, where they share the config, and passes after "
                "it in a request of its own."
            )
    return _LEAK("The case passes in a fresh process, and fails in one that has run other cases.")


def _shared_trace(experiments: Experiments) -> Cause | None:
    step = experiments.failure.step
    if step is None or step == len(experiments.whole.commands) or experiments.failure.aspect != "state":
        return None
    outcomes = experiments.outcomes(experiments.whole)
    if not outcomes or outcomes[1].error is not None or not experiments.agrees(experiments.case):
        return None
    expected, actual = (outcome.states for outcome in outcomes)
    if experiments.suite.rules_for(experiments.failure.implementation).equal(expected[step], actual[step]):
        return None
    if not all(
        same(lookup(actual[step], path), lookup(actual[-1], path)) for path in experiments.failure.paths
    ):
        return None
    return _SHARED_TRACE(
        f"Step {step} is right when the case ends there. With more commands it shows the last step's values."
    )
