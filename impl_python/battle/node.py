"""Reading JSON so that every complaint has a path (RULES.md, "Refusals")."""

from collections.abc import Callable, Mapping
from typing import Any, NoReturn, TypeVar

from ..errors import InvalidInput
from .state import Point

T = TypeVar("T")
S = TypeVar("S", bound=str)

MAX_INTEGER = 1_000_000_000
MAX_COORDINATE = 1_000_000


class Node:
    """A value in a config or a command, with its JSON Pointer."""

    def __init__(self, code: str, value: Any, path: str = "") -> None:
        self.code = code
        self.value = value
        self.path = path
        self._known: list[str] = []

    def refuse(self, reason: str) -> NoReturn:
        raise InvalidInput(self.code, f"{self.path or 'the top level'}: {reason}", {"path": self.path})

    def field(self, name: str, default: object = None) -> "Node":
        """Give a member of an object. One that is absent or null has the default value."""
        self._known.append(name)
        value = self._members().get(name)
        return self._child(name, default if value is None else value)

    def optional(self, name: str, read: Callable[["Node"], T]) -> T | None:
        node = self.field(name)
        return None if node.value is None else read(node)

    def record(self, read: Callable[["Node"], T]) -> T:
        """Read an object, and refuse any member that `read` did not ask for."""
        self._members()
        result = read(self)
        for name, node in self.entries():
            if name not in self._known:
                node.refuse(f"unknown field; expected one of {', '.join(self._known)}")
        return result

    def variant(self, kinds: Mapping[str, T]) -> tuple[T, "Node"]:
        """Read an object whose only member says what it is."""
        entries = self.entries()
        if len(entries) != 1:
            self.refuse(f"expected exactly one of {', '.join(kinds)}")
        name, node = entries[0]
        if name not in kinds:
            node.refuse(f"unknown kind; expected one of {', '.join(kinds)}")
        return kinds[name], node

    def entries(self) -> list[tuple[str, "Node"]]:
        """Give an object's members in an order that every language can reproduce."""
        members = self._members()
        names = sorted(members, key=lambda name: name.encode("utf-16-be", "surrogatepass"))
        return [(name, self._child(name, members[name])) for name in names]

    def items(self) -> list["Node"]:
        if not isinstance(self.value, list):
            self.refuse("expected a list")
        return [self._child(str(index), item) for index, item in enumerate(self.value)]

    def integer(self, lowest: int = 0, highest: int = MAX_INTEGER) -> int:
        if type(self.value) not in (int, float) or not lowest <= self.value <= highest or self.value % 1:
            self.refuse(f"expected a whole number from {lowest} to {highest}")
        return int(self.value)

    def positive(self) -> int:
        return self.integer(1)

    def boolean(self) -> bool:
        if not isinstance(self.value, bool):
            self.refuse("expected true or false")
        return self.value

    def name(self) -> str:
        if not isinstance(self.value, str) or not self.value:
            self.refuse("expected a name")
        return self.value

    def names(self) -> list[str]:
        return [item.name() for item in self.items()]

    def choice(self, options: tuple[S, ...]) -> S:
        if self.value not in options:
            self.refuse(f"expected one of {', '.join(options)}")
        return options[options.index(self.value)]

    def point(self) -> Point:
        if not isinstance(self.value, list) or len(self.value) != 2:
            self.refuse("expected [x, y]")
        return [item.integer(-MAX_COORDINATE, MAX_COORDINATE) for item in self.items()]

    def _members(self) -> dict[str, Any]:
        if not isinstance(self.value, dict):
            self.refuse("expected an object")
        return self.value

    def _child(self, key: str, value: object) -> "Node":
        return Node(self.code, value, f"{self.path}/{key.replace('~', '~0').replace('/', '~1')}")
