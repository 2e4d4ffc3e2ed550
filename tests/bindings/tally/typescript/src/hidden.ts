export const start = (_config: unknown, seed: number) => seed;

export const step = (_config: unknown, state: number) => state + 1;

export const save = (state: number) => ({ shown: { half: Math.floor(state / 2) } });
