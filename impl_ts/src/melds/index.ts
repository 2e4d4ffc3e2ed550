export function start(): never {
  throw new Error("not written yet");
}

export const step = start;
