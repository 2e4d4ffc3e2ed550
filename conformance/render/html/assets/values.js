// JSON values, and how the page spells them.

/** @typedef {any} Json A JSON value. `undefined` stands for a field that is not there. */

const LONG_INTEGER = /[[:,]-?\d{16,}[,\]}]/;
const UNSEEN = /(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
const NOT_ASCII = /[^ -~]/g;
const MAX_VALUE = 400;

/** @type {JSON & { rawJSON?(text: string): object, isRawJSON?(value: Json): boolean }} */
const json = JSON;

/**
 * An integer past 2^53, such as a checksum, keeps its digits.
 * @param {string} text
 */
export function parsed(text) {
  /** @type {(key: string, value: Json, context?: { source: string }) => Json} */
  const exactly = (_, value, context) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) && context
      ? json.rawJSON?.(context.source)
      : value;
  return JSON.parse(text, LONG_INTEGER.test(text) ? exactly : undefined);
}

/** @param {Json} value */
export const hasParts = (value) => typeof value === "object" && value !== null && !json.isRawJSON?.(value);

/** @type {(value: Json, key: string | number) => Json} */
export const partOf = (value, key) => (hasParts(value) && Object.hasOwn(value, key) ? value[key] : undefined);

/** @type {(path: string, key: string) => string} */
export const pointerTo = (path, key) => `${path}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;

/** @param {string} path */
export const keysOf = (path) =>
  path
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));

/** @type {(value: Json, path: string) => Json} */
export const lookup = (value, path) => keysOf(path).reduce(partOf, value);

/** @param {string} text */
const escaped = (text) =>
  text.replace(NOT_ASCII, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/**
 * Text with escapes for the characters that look like nothing or like a space.
 * @param {string} text
 */
export const exposed = (text) => text.replace(UNSEEN, escaped);

/** @param {Json} value */
export const spelled = (value) => (value === undefined ? "(absent)" : exposed(JSON.stringify(value)));

/**
 * A command where there is little room: the keys of an object are the same at most steps, so they go.
 * @param {Json} value
 */
export function briefly(value) {
  const parts = hasParts(value) ? Object.values(value) : [];
  if (parts.length < 2) return spelled(value);
  return parts.map((part) => (typeof part === "string" ? exposed(part) : spelled(part))).join(" ");
}

/** @type {(text: string, start?: number) => string} */
export const clipped = (text, start = 0) =>
  (start ? "…" : "") + text.slice(start, start + MAX_VALUE) + (text.length > start + MAX_VALUE ? "…" : "");

/**
 * Two values as texts that can be told apart, and the place from which to show them if they are long.
 * @param {Json[]} values
 */
export function contrasted(values) {
  const [left = "", right = left] = values.map(spelled);
  const lookAlike = left !== right && left.normalize("NFKC") === right.normalize("NFKC");
  const texts = lookAlike ? [escaped(left), escaped(right)] : [left, right].slice(0, values.length);
  const parting = left === right ? 0 : texts[0]?.split("").findIndex((unit, at) => unit !== texts[1]?.[at]);
  const from = parting === -1 ? left.length : (parting ?? 0);
  return { texts, start: from > MAX_VALUE * 0.75 ? from - MAX_VALUE / 4 : 0 };
}
