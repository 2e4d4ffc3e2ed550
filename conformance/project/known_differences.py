"""Known differences: the paths at which one implementation may differ, for as long as it does."""

from collections.abc import Iterable, Iterator

from ..core.failure import Failure
from ..core.forgiveness import Forgiven
from .suite import Suite


def unseen_differences(suite: Suite, name: str, forgiven: Iterable[Forgiven]) -> Iterator[Failure]:
    """A failure for each of an implementation's known differences that no state needed."""
    seen = {one.path for one in forgiven if (one.implementation, one.rule) == (name, "known-difference")}
    for path, reason in suite.known_differences.get(name, {}).items():
        if path not in seen:
            hint = (
                "Remove or mend it in conformance.toml. If it is only rare, keep a case that shows it with "
                f"`conformance vectors --add`. Its reason: {reason}"
            )
            message = f"has a known difference, {suite.name + path!r}, that did not show"
            yield Failure(name, suite.name, "protocol", message, hint=hint, origin="known-differences")
