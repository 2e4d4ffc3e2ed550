"""What a run left out, in the sentences that every rendering shows."""

from collections.abc import Iterator, Sequence
from typing import get_args

from ..core.account import Account, Omission, ProjectKind
from ..core.values import compact

_SHOWN_OF_A_KIND = 5
"""A folder can hold thousands of stray files, and a few show the pattern."""


def unexcused(account: Account) -> Iterator[str]:
    """A paragraph for each kind of omission that has no excuse, with the setting that would give it one."""
    for group in _by_kind(account.unexcused):
        first, shown = group[0], group[:_SHOWN_OF_A_KIND]
        sentences = [*(one.problem for one in shown), *_more(group), *(one.remedy for one in shown)]
        if first.kind in get_args(ProjectKind):
            sentences.append(
                f"To excuse {'it' if len(group) == 1 else 'the first'}, put {compact(first.name)} = "
                f'"the reason" under [excused.{first.kind}] in conformance.toml.'
            )
        yield "\n".join(filter(None, dict.fromkeys(sentences)))


def excused(account: Account) -> Iterator[str]:
    """A sentence for each omission that has an excuse, with its reason."""
    reasons = {one: reason for one in account.omissions if (reason := account.excuse(one.kind, one.name))}
    for group in _by_kind(list(reasons)):
        yield from (f"Excused ({reasons[one]}): {one.problem}" for one in group[:_SHOWN_OF_A_KIND])
        yield from _more(group)


def _by_kind(omissions: Sequence[Omission]) -> Iterator[list[Omission]]:
    for kind in dict.fromkeys(one.kind for one in omissions):
        yield [one for one in omissions if one.kind == kind]


def _more(group: Sequence[Omission]) -> Iterator[str]:
    if len(group) > _SHOWN_OF_A_KIND:
        yield f"The JSON report lists {len(group) - _SHOWN_OF_A_KIND:,} more of that kind."
