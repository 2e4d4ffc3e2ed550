"""The JSON Schema of a Gymnasium space."""

from typing import Any

import numpy as np
from gymnasium import Space, spaces
from numpy.typing import ArrayLike, NDArray

from ...core.errors import InputError
from ...core.values import MAX_INTEGER

Schema = dict[str, Any]

_HINT = (
    "Discrete, MultiDiscrete, MultiBinary, Box, Text, Tuple and Dict spaces can be. "
    "Register the environment with a wrapper that turns this space into those."
)


def space_schema(space: Space[Any], path: str, *, played: bool) -> Schema:
    """What the space's elements look like in JSON. `path` names the space in an error.

    The harness makes up elements of a space that is `played`, so its schema must admit no others.
    """
    match space:
        case spaces.Discrete():
            return _counted(space.start, space.n, path)
        case spaces.MultiDiscrete():
            return _counted(space.start, space.nvec, path)
        case spaces.MultiBinary():
            return _array(np.zeros(space.shape, int), np.ones(space.shape, int))
        case spaces.Box() if played and space.low.dtype.kind == "f":
            return _array(np.nan_to_num(space.low), np.nan_to_num(space.high))
        case spaces.Box():
            return _array(space.low, space.high)
        case spaces.Text():
            return {
                "type": "string",
                "minLength": space.min_length,
                "maxLength": space.max_length,
                "pattern": f"^[{''.join(map(_escaped, sorted(space.character_set)))}]*$",
            }
        case spaces.Tuple():
            return _list(
                [space_schema(part, f"{path}[{at}]", played=played) for at, part in enumerate(space)]
            )
        case spaces.Dict() if all(isinstance(key, str) for key in space):
            return object_schema(
                {key: space_schema(part, f"{path}[{key!r}]", played=played) for key, part in space.items()}
            )
        case spaces.Dict():
            raise InputError(f"{path} has a key that is not a string, which JSON cannot hold")
        case _ if not played and space.dtype is not None and space.dtype.kind == "U" and not space.shape:
            return {"type": "string"}  # An environment's own kind of text, such as MiniGrid's missions.
    raise InputError(f"{path} is a {type(space).__name__} space, which cannot be written as a schema", _HINT)


def object_schema(fields: dict[str, Schema]) -> Schema:
    """The schema of an object with just these fields."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _counted(starts: ArrayLike, counts: ArrayLike, path: str) -> Schema:
    """Integers, each one of so many from its start."""
    # No sum of doubles wraps, and the test below leaves only exact ones.
    low = np.asarray(starts, np.float64)
    high = low + (np.asarray(counts, np.float64) - 1)
    if (np.abs([low, high, high - low + 1]) > MAX_INTEGER).any():
        raise InputError(f"{path} has integers past 2^53 - 1, which many JSON readers round")
    return _array(low.astype(np.int64), high.astype(np.int64))


def _array(low: NDArray[Any], high: NDArray[Any]) -> Schema:
    """Nested lists of numbers, each between the bounds at its place."""
    if low.ndim == 0:
        return _number(low.item(), high.item())
    if len(low) and (low == low[0]).all() and (high == high[0]).all():  # An image has too many to go through.
        return _list([_array(low[0], high[0])] * len(low))
    return _list([_array(*bounds) for bounds in zip(low, high, strict=True)])


def _number(low: float, high: float) -> Schema:
    if isinstance(low, bool):
        return {"type": "boolean"} if low != high else {"const": low}
    if isinstance(low, int):
        return {"type": "integer", "minimum": max(low, -MAX_INTEGER), "maximum": min(high, MAX_INTEGER)}
    bounds = {"minimum": low, "maximum": high}
    return {"type": "number", **{name: bound for name, bound in bounds.items() if np.isfinite(bound)}}


def _list(items: list[Schema]) -> Schema:
    schema: Schema = {"type": "array", "minItems": len(items), "maxItems": len(items)}
    if any(item != items[0] for item in items):
        return schema | {"prefixItems": items}
    return schema | {"items": items[0]} if items else schema


def _escaped(character: str) -> str:
    """A character as it stands in the brackets of a regular expression."""
    return f"\\x{ord(character):02x}" if character.isascii() and not character.isalnum() else character
