// Finding the rows of a step by their path, name or value.

import { rowsOf } from "./rows.js";
import { exposed, spelled } from "./values.js";

/** @import { Row } from "./rows.js" */
/** @import { Lists, Step } from "./timeline.js" */

/**
 * The rows that have every word of a query. These are single fields, unless only a whole value such as `[1,2]`
 * has the words.
 * @type {(step: Step, lists: Lists, query: string) => Row[]}
 */
export function found(step, lists, query) {
  const words = query.split(/\s+/).filter(Boolean);
  const nouns = new Set(Object.values(lists).map(([, noun]) => noun.toLowerCase()));
  const tests = words.map((word, at) => {
    const noun = words[at - 1]?.toLowerCase() ?? "";
    // In "unit 114" the number is an id, and neither an index nor a value.
    const isId = nouns.has(noun) && /^-?\d+$/.test(word);
    const pattern = patternOf(isId ? `${noun} ${word}` : word);
    return (/** @type {Row} */ { name, place: { path, values } }) =>
      pattern.test(name) ||
      (!isId && [exposed(path), ...values.map(spelled)].some((one) => pattern.test(one)));
  });
  /** @param {boolean} finely */
  const matching = (finely) => rowsOf(step, lists, finely).filter((row) => tests.every((test) => test(row)));
  const fields = words.length ? matching(true) : [];
  return fields.length ? fields : matching(false);
}

/**
 * `*` stands for any key, and a number matches only whole: 129 finds neither 1290 nor 0.129.
 * @param {string} word
 */
function patternOf(word) {
  const source = word.replace(/[$()+.?[\\\]^{|}]/g, "\\$&").replace(/\*+/g, "[^/]*");
  const start = /^\d/.test(word) ? "(?<!\\d\\.?)" : "";
  const end = /\d$/.test(word) ? "(?!\\.?\\d)" : "";
  return new RegExp(start + source + end, "iu");
}
