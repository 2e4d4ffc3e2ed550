// Reads seeds and commands, which may be any JSON.

export function integerIn(value: unknown, lowest: number, highest: number): number | undefined {
  const isInteger = typeof value === "number" && Number.isInteger(value);
  return isInteger && lowest <= value && value <= highest ? value : undefined;
}

/** Reads x from an object that is exactly {name: x}. */
export function onlyField(value: unknown, name: string): unknown {
  const fields = new Map(Object.entries(value ?? {}));
  return fields.size === 1 ? fields.get(name) : undefined;
}
