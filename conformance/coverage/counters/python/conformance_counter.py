"""Counts what a Python adapter runs, by marking the wanted files as they are loaded.

It writes nothing to disk. Like the adapter library, it needs only the standard library of Python 3.9.
"""

from __future__ import annotations

import ast
import builtins
import json
import operator
import os
import sys
from collections import defaultdict
from collections.abc import Callable
from enum import Enum
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from conformance_marking import HIT, ORDERINGS, Marker

_INSTALLED = {"site-packages", "dist-packages"}
_LIBRARY = b'"""The adapter library for Python'
_MOST_ENTRIES = 500
"""For one place that reads a table. One with more is a cache or a map, and its entries tell little."""


class Counter:
    """The points of all the files that have been loaded, and those that have run."""

    def __init__(self, wanted: dict[str, Any]) -> None:
        self.hits: set[int] = set()
        self._wanted = wanted
        self._points: list[dict[str, Any]] = []
        self._told = 0
        self._entries: dict[int, dict[object, int]] = defaultdict(dict)
        """For each place that reads a table, the point of each key that it has read."""

    def ran(self) -> list[int]:
        """The points that have run since the last call."""
        points = list(self.hits)
        self.hits.clear()
        return points

    def new_points(self) -> list[dict[str, Any]]:
        """The points of the files that have been loaded since the last call."""
        points, self._told = self._points[self._told :], len(self._points)
        return [point for point in points if point["kind"] != "table"]

    def entry(self, place: int, name: str, table: Any, key: Any) -> Any:
        """Record that a table's entry is read, and return its key. Its first reading makes it a point."""
        if isinstance(key, (str, int, Enum)):
            known = self._entries[place]
            if key not in known and len(known) < _MOST_ENTRIES:
                known[key] = len(self._points)
                value = _entry_name(name, table, key)
                self._points.append(
                    {**self._points[place], "id": known[key], "kind": "entry", "value": value}
                )
            if key in known:
                self.hits.add(known[key])
        return key

    def compiled(self, file: str, module: str) -> CodeType | None:
        """A file's code with its points marked, or `None` if it is not to be counted."""
        path = Path(os.path.realpath(file))
        if not self._is_wanted(path, module) or _LIBRARY in (source := path.read_bytes())[:100]:
            return None
        tree = Marker(str(path), self._points).visit(ast.parse(source, file))
        code: CodeType = compile(tree, file, "exec", dont_inherit=True)
        return code

    def _is_wanted(self, path: Path, module: str) -> bool:
        if path.is_relative_to(self._wanted["harness"]):
            return False
        return any(f"{module}.".startswith(f"{name}.") for name in self._wanted["packages"]) or any(
            path.is_relative_to(place) and _INSTALLED.isdisjoint(path.relative_to(place).parts)
            for place in self._wanted["paths"]
        )


def _entry_name(name: str, table: Any, key: str | int | Enum) -> str:
    """An entry's key or, for a numbered entry, the name that the entry gives itself."""
    if isinstance(key, (str, Enum)):
        return key.name if isinstance(key, Enum) else key
    row = table[key] if isinstance(table, (list, tuple)) and -len(table) <= key < len(table) else None
    fields = row if isinstance(row, dict) else {"name": getattr(row, "name", None)}
    names = [fields.get("name"), fields.get("id"), *(row[:1] if isinstance(row, (list, tuple)) else [row])]
    return next((one for one in names if isinstance(one, str)), f"{name}[{key}]")


def _comparing(compare: Callable[[Any, Any], Any], hit: Callable[[int], None]) -> Callable[..., Any]:
    """A comparison that also records whether one plain number was less than another, equal, or greater."""
    numbers = {int, float}

    def compared(less: int, a: Any, b: Any) -> Any:
        if type(a) in numbers and type(b) in numbers:
            hit(less if a < b else less + 1 if a == b else less + 2)
        return compare(a, b)

    return compared


def install() -> Counter:
    """Count the files that are loaded from now on, and leave the counter where the adapter library looks."""
    counter = Counter(json.loads(os.environ["CONFORMANCE_COVERAGE"]))
    setattr(builtins, "__conformance_counter__", counter)  # noqa: B010
    setattr(builtins, HIT, counter.hits.add)
    setattr(builtins, "__conformance_entry__", counter.entry)  # noqa: B010
    for name in ORDERINGS.values():
        setattr(builtins, f"__conformance_{name}__", _comparing(getattr(operator, name), counter.hits.add))
    get_code = SourceFileLoader.get_code

    def get_counted_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        return counter.compiled(loader.path, name) or get_code(loader, name)

    def take_over_script(frame: FrameType, event: str, argument: object) -> None:
        """No loader reads the script of `python main.py`, so a counted copy is run in its place."""
        if frame.f_globals.get("__name__") == "__main__":
            sys.setprofile(None)
            if code := counter.compiled(frame.f_code.co_filename, "__main__"):
                exec(code, frame.f_globals)
                sys.exit()

    SourceFileLoader.get_code = get_counted_code  # type: ignore[assignment, method-assign]
    if sys.argv[0] not in ("-m", "-c"):
        sys.setprofile(take_over_script)
    return counter
