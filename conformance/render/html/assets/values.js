// JSON values: how the page reads, compares and writes them.

/** @typedef {any} Json A JSON value. `undefined` stands for a field that is not there. */

const LONG_INTEGER = /[[:,]-?\d{16,}[,\]}]/;
const UNSEEN = /(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
/** About five lines of a table cell. */
const MAX_VALUE = 400;

/** @type {JSON & { rawJSON?(text: string): object, isRawJSON?(value: Json): boolean }} */
const json = JSON;

/**
 * Parse JSON so that an integer past 2^53, such as a checksum, keeps its digits.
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

/**
 * Whether a value is an object or a list.
 * @param {Json} value
 */
export const hasParts = (value) => typeof value === "object" && value !== null && !json.isRawJSON?.(value);

/**
 * Whether two values are both objects or both lists.
 * @type {(a: Json, b: Json) => boolean}
 */
export const ofOneKind = (a, b) => hasParts(a) && hasParts(b) && Array.isArray(a) === Array.isArray(b);

/**
 * A field of an object or an item of a list, and never one of JavaScript's own properties.
 * @type {(value: Json, key: string | null | undefined) => Json}
 */
export const partOf = (value, key) =>
  typeof key === "string" && hasParts(value) && Object.prototype.propertyIsEnumerable.call(value, key)
    ? value[key]
    : undefined;

/**
 * Whether two values are equal, whatever the order of their keys.
 * @type {(a: Json, b: Json) => boolean}
 */
export function same(a, b) {
  if (a === b) return true;
  if (!ofOneKind(a, b)) return a?.rawJSON !== undefined && !hasParts(a) && spelled(a) === spelled(b);
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], partOf(b, key)));
}

/**
 * The JSON Pointer of a part of the value at `path`.
 * @type {(path: string, key: string) => string}
 */
export const pointerTo = (path, key) => `${path}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;

/**
 * The keys in a JSON Pointer.
 * @param {string} path
 */
export const keysOf = (path) =>
  path
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));

/**
 * Text with escapes for the characters that look like nothing or like a space.
 * @param {string} text
 */
export const exposed = (text) =>
  text.replace(UNSEEN, (character) =>
    character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );

/**
 * A value as one line of JSON.
 * @param {Json} value
 */
export const spelled = (value) => (value === undefined ? "(absent)" : exposed(JSON.stringify(value)));

/**
 * A command in little room. The keys of an object are the same at most steps, so they are left out.
 * @param {Json} value
 */
export function briefly(value) {
  const parts = hasParts(value) ? Object.values(value) : [];
  if (parts.length < 2) return spelled(value);
  return parts.map((part) => (typeof part === "string" ? exposed(part) : spelled(part))).join(" ");
}

/**
 * The start of a long text.
 * @param {string} text
 */
export const clipped = (text) => (text.length > MAX_VALUE ? `${text.slice(0, MAX_VALUE)}…` : text);
