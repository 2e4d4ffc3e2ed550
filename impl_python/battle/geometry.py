"""Distances and movement in whole numbers (RULES.md, "Space")."""

from math import isqrt

from .state import Point

STEP_MS = 50


def squared_distance(a: Point, b: Point) -> int:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def within(a: Point, b: Point, radius: int | None) -> bool:
    return radius is None or squared_distance(a, b) <= radius * radius


def step_toward(at: Point, goal: Point, speed: int) -> Point:
    stride = speed // 20 if speed >= 40 else 0
    if within(at, goal, stride):
        return goal
    distance = isqrt(squared_distance(at, goal))
    return [
        here + _truncated((there - here) * stride, distance) for here, there in zip(at, goal, strict=True)
    ]


def _truncated(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor) if dividend < 0 else dividend // divisor
