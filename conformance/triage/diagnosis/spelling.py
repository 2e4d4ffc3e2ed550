"""Two texts of the same JSON value, in a digest or in a string of the state."""

import ast
import json
import re
from collections.abc import Callable
from functools import partial

from ...core.differences import differences
from ...core.failure import Cause, Failure
from ...core.parsing import BadJson, parse
from ...core.values import Json, compact, same, walk
from .representation import reshaped, wrong_form
from .widths import narrowed

_SPACING = partial(
    Cause,
    "json-spacing",
    "JSON text has other white space",
    fix='Write nothing between tokens. In Python, pass separators=(",", ":"); in Go, trim the line feed.',
)
_KEY_ORDER = partial(
    Cause,
    "key-order",
    "JSON text has its keys in another order",
    fix="Sort each object's keys as the rules say while writing it (RFC 8785: by UTF-16 code unit), and do "
    "not rely on the order of a map or a class.",
)
_ESCAPING = partial(
    Cause,
    "json-escaping",
    "JSON text escapes other characters",
    fix="Escape only quotes, backslashes and control characters, in lower-case hexadecimal. In Python, pass "
    "ensure_ascii=False; in Go and C#, write strings yourself.",
)
_SPELLING = partial(
    Cause,
    "json-spelling",
    "JSON text spells a number or literal another way",
    fix="Write true, false and null in lower case, and integers as plain digits: no 1.0, -0 or exponent.",
)

_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w.+-]+|\S""", re.DOTALL)
_FOREIGN_LITERALS = {"True": "true", "False": "false", "None": "null", "nil": "null", "undefined": "null"}
_KEY_ORDERS: dict[str, Callable[[str], Json]] = {
    "by code point or UTF-8 byte": lambda key: key,
    "as a JavaScript object lists them, integers first": lambda key: (
        (0, len(key), key) if re.fullmatch("0|[1-9][0-9]*", key) else (1, 0, key)
    ),
    "without regard to case, as a locale sorts": str.casefold,
}


def misspelled(failure: Failure) -> Cause | None:
    """The cause, if two texts spell the same JSON or the same characters in different ways."""
    texts = [(place.expected, place.actual) for place in failure.differences]
    if not texts or not all(isinstance(text, str) for pair in texts for text in pair):
        return None
    causes = [_compared(*pair) for pair in texts]
    return causes[0] if all(causes) else None


def _compared(expected_text: str, actual_text: str) -> Cause | None:
    expected_tokens, actual_tokens = _TOKEN.findall(expected_text), _TOKEN.findall(actual_text)
    try:
        expected, actual = (
            parse(expected_text.encode()),
            parse(" ".join(map(_as_json, actual_tokens)).encode()),
        )
    except BadJson:
        return None
    if not same(expected, actual):
        return _other_value(expected, actual)
    if expected_tokens == actual_tokens:
        return _SPACING("The two texts are the same but for white space.")
    for (_, ours), (_, theirs) in zip(walk(expected), walk(actual), strict=True):
        if isinstance(ours, dict) and list(ours) != list(theirs):
            return _KEY_ORDER(_key_order(list(ours), list(theirs)))
    for ours, theirs in zip(expected_tokens, actual_tokens, strict=False):
        if ours != theirs:
            cause = _ESCAPING if ours[0] == theirs[0] == '"' else _SPELLING
            return cause(f"Both texts hold the same value, but {ours[:60]} is written {theirs[:60]}.")
    return None


def _as_json(token: str) -> str:
    """A token in the notation of some language's own printer, as JSON."""
    if len(token) > 1 and token[0] == "'":
        try:
            return json.dumps(ast.literal_eval(token))
        except (SyntaxError, ValueError):
            return token
    return _FOREIGN_LITERALS.get(token) or re.sub("[\0-\x1f]", lambda raw: json.dumps(raw[0])[1:-1], token)


def _other_value(expected: Json, actual: Json) -> Cause | None:
    places = differences(expected, actual, lined_up=False)
    causes = [wrong_form(place, certain=True) or narrowed(place) for place in places]
    return causes[0] if causes and all(causes) and not reshaped(expected, places) else None


def _key_order(expected: list[str], actual: list[str]) -> str:
    ours, theirs = next(pair for pair in zip(expected, actual, strict=True) if pair[0] != pair[1])
    seen = f"Both texts hold the same value, but {compact(theirs)} comes before {compact(ours)}"
    orders = [name for name, key in _KEY_ORDERS.items() if actual == sorted(actual, key=key)]
    return f"{seen}, which fits sorting {orders[0]}." if orders else f"{seen}."
