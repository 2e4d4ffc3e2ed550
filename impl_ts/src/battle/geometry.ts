// Distances and movement in whole numbers (RULES.md, "Space").

import type { Point } from "./state.ts";

export const STEP_MS = 50;

export function squaredDistance(a: Point, b: Point): number {
  return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2;
}

export function within(a: Point, b: Point, radius: number | null): boolean {
  return radius === null || squaredDistance(a, b) <= radius * radius;
}

export function stepToward(at: Point, goal: Point, speed: number): Point {
  const stride = speed >= 40 ? Math.floor(speed / 20) : 0;
  if (within(at, goal, stride)) return goal;
  // Every product here is below 2^43, so the root and the quotients round to the right integers.
  const distance = Math.floor(Math.sqrt(squaredDistance(at, goal)));
  const along = (axis: 0 | 1) => at[axis] + Math.trunc(((goal[axis] - at[axis]) * stride) / distance);
  return [along(0), along(1)];
}
