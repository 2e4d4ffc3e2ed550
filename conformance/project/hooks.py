"""Loads a suite's optional Python hooks, and refuses one that would silently do nothing."""

import ast
import hashlib
import inspect
import json
import re
import reprlib
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

from ..core.errors import InputError
from ..core.failure import Cause
from ..core.files import shown
from ..core.values import decoded

_IMPORTING = threading.Lock()
_PREFIX = "_conformance_hooks_"


class _WrongResult(Exception):
    """Holds what a hook gave in breach of its contract."""


def _items(result: Any) -> Iterable[Any]:
    if isinstance(result, str | bytes | Mapping) or not isinstance(result, Iterable):
        raise _WrongResult(result)
    return result


def _list(result: Any) -> list[Any]:
    return list(_items(result))


def _moves(result: Any) -> list[Any]:
    """As a port would receive them, so that a tuple is a list."""
    moves = [] if result is None else _list(result)
    try:
        return list(decoded(json.dumps(moves).encode()))
    except (TypeError, ValueError):
        raise _WrongResult(moves) from None


def _first_sentence(result: Any) -> list[str]:
    """The first broken invariant, if any. The rest of a check may rely on those before it."""
    if result is None or result == "":
        return []
    if isinstance(result, str):
        return [result]
    try:
        sentence = next(iter(_items(result)))
    except StopIteration as end:  # A function that yields in one place may `return` its sentence in another.
        return _first_sentence(end.value)
    if not (isinstance(sentence, str) and sentence):
        raise _WrongResult(sentence)
    return [sentence]


def _strategy(result: Any) -> Any:
    from hypothesis.strategies import SearchStrategy

    if not isinstance(result, SearchStrategy):
        raise _WrongResult(result)
    return result


def _cause(result: Any) -> Cause | None:
    if result is None or isinstance(result, Cause):
        return result
    raise _WrongResult(result)


@dataclass(frozen=True)
class _Contract:
    """How a hook is called, what it must return, and the function that checks that."""

    parameters: tuple[str, ...]
    duty: str
    accept: Callable[[Any], Any]


CONTRACTS = {
    "generators": {
        "configs": _Contract((), "return a Hypothesis strategy", _strategy),
        "commands": _Contract(("config",), "return a Hypothesis strategy", _strategy),
        "seeds": _Contract((), "return a list of seeds", _list),
    },
    "invariants": {
        "check": _Contract(("config", "state"), "yield a sentence for each broken invariant", _first_sentence)
    },
    "moves": {"moves": _Contract(("config", "state"), "return a list of commands", _moves)},
    "causes": {"diagnose": _Contract(("evidence",), "return a Cause or None", _cause)},
}
"""By file and function."""


def find_hook(folder: Path, file: str, function: str) -> Callable[..., Any] | None:
    """A function from one of a suite's hook files, if it is there. Any fault in it raises `InputError`."""
    path = folder / f"{file}.py"
    if not path.is_file():
        return None
    module = _import(folder, file)
    contract = CONTRACTS[file][function]
    call = f"{function}({', '.join(contract.parameters)})"
    hint = f"{call} must {contract.duty}."
    if not hasattr(module, function):
        if not any(hasattr(module, name) for name in CONTRACTS[file]) or _has_misspelt(module, function):
            raise InputError(f"{shown(path)}: has no function named {function}", hint)
        return None
    hook = getattr(module, function)
    try:
        inspect.signature(hook).bind(*contract.parameters)
    except TypeError:
        raise InputError(f"{shown(path)}: {function} cannot be called as {call}", hint) from None
    if function == "moves" and _gives_nothing(module, function):
        raise InputError(f"{shown(path)}: {function} never returns a value", hint)

    def held_to_contract(*arguments: Any) -> Any:
        try:
            with blame_hooks(folder):
                return contract.accept(hook(*arguments))
        except _WrongResult as wrong:
            raise InputError(f"{shown(path)}: {function} gave {reprlib.repr(*wrong.args)}", hint) from None

    return held_to_contract


def _import(folder: Path, file: str) -> ModuleType:
    # Each spec/ is a package of its own, so hooks can import their own and other suites' without clashing.
    name = f"{_PREFIX}{hashlib.sha256(bytes(folder.parent)).hexdigest()[:12]}"
    with _IMPORTING, blame_hooks(folder):
        package = sys.modules.setdefault(name, ModuleType(name))
        package.__path__ = [str(folder.parent)]
        setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            return import_module(f"{name}.{folder.name}.{file}")
        finally:
            sys.dont_write_bytecode = setting


def _has_misspelt(module: ModuleType, function: str) -> bool:
    """Whether the file defines a function of nearly this name, and makes no use of it."""
    source = inspect.getsource(module)
    near = get_close_matches(function, re.findall(r"^def ([a-z]\w*)", source, re.MULTILINE), cutoff=0.8)
    uses = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    return bool(set(near) - uses)


def _gives_nothing(module: ModuleType, function: str) -> bool:
    """Whether a function lacks a `return`. A result cannot show that, since `moves` may give `None`."""
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.FunctionDef) and node.name == function:
            return not any(
                isinstance(n, ast.Return | ast.Yield | ast.YieldFrom | ast.Raise) for n in ast.walk(node)
            )
    return False


def forget_hooks() -> None:
    """Have the hooks read from their files again when they are next needed."""
    for name in [name for name in sys.modules if name.startswith(_PREFIX)]:
        del sys.modules[name]
    invalidate_caches()


@contextmanager
def blame_hooks(folder: Path) -> Iterator[None]:
    """Report an exception from a suite's hooks as bad input, with the line that raised it."""
    try:
        yield
    except SyntaxError as error:
        raise InputError(f"{error.filename}: line {error.lineno}: {error.msg}", "Mend the hook.") from None
    except (Exception, SystemExit) as error:  # A `sys.exit()` would end the run as if it had passed.
        frames = [f for f in traceback.extract_tb(error.__traceback__) if folder in Path(f.filename).parents]
        if not frames:
            raise
        place = f"{shown(Path(frames[-1].filename))}: line {frames[-1].lineno}"
        raise InputError(f"{place}: {type(error).__name__}: {error}", "Mend the hook.") from None
