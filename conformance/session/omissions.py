"""The omissions that comparing implementations can lead to."""

from collections.abc import Iterable, Iterator

from ..core.account import Omission
from ..core.cases import Case
from ..core.forgiveness import Forgiven
from ..project.suite import Suite
from .locales import is_installed


def beyond_the_rules(suite: Suite, usual_reference: str, forgiven: Iterable[Forgiven]) -> Iterator[Omission]:
    """An omission for each difference that passed only as a side effect of a rule for something else."""
    # A known difference is one from the project's reference, and `port@3f9a1c2` is `port` as it once was.
    parties = (usual_reference, suite.reference.partition("@")[0])
    for one in forgiven:
        name = one.implementation
        own = suite.known_differences.get(name, {})
        if one.rule == "digest":
            yield Omission(
                "forgiven-digests",
                f"{suite.name}/{name}",
                f"{name} gives other digests of {suite.name} in states where a difference was forgiven.",
                "Mend its digest, or leave the forgiven values out of every implementation's.",
                suite.name,
                name,
            )
        elif one.rule == "known-difference" and name not in parties and one.path not in own:
            yield Omission(
                "fields",
                f"{suite.name}/{name}{one.path}",
                f"{name} differs from {suite.reference} at {one.path} of {suite.name}, where only "
                f"{suite.reference} is known to differ, so either may be wrong.",
                f"Compare it with {usual_reference}.",
                suite.name,
                name,
            )


def sampled_digests(suite: Suite, name: str) -> Omission:
    """The omission for an adapter without `continue`, of whose long game only some steps are compared."""
    problem = f"Only a sample of the digests or the legal moves of {name} on {suite.name} was compared."
    remedy = "Have its adapter, and the reference's, offer `continue`."
    return Omission("sampled-digests", f"{suite.name}/{name}", problem, remedy, suite.name, name)


def missing_locale(case: Case) -> Iterator[Omission]:
    """An omission if a case needs a locale that is not installed, since it might then pass wrongly."""
    if case.locale is not None and not is_installed(case.locale):
        yield Omission(
            "locales",
            case.locale,
            f"The case needs the locale {case.locale}, which is not installed.",
            "Install it, unless the implementation carries its own locales, as Node, .NET and Java do.",
            case.suite,
        )
