// Lets the harness see a game's calls to Math, and choose the result of one. See math_calls.py.

const MOST_CALLS = 500;
// The functions whose results ECMAScript leaves approximate.
const APPROXIMATE = /^(a?(sin|cos|tan)h?|atan2|cbrt|exp|expm1|hypot|log|log1p|log2|log10|pow)$/;

/** The latest distinct calls, oldest first. */
const calls = new Map();
let imposed = null;

const keyOf = (name, values) => `${name}(${values})`;

/** Must come before the user's module loads, since that may keep a function under a name of its own. */
export function watchMath() {
  for (const name of Object.getOwnPropertyNames(Math).filter((name) => APPROXIMATE.test(name))) {
    const original = Math[name];
    Math[name] = (...values) => {
      const key = keyOf(name, values);
      const result = key === imposed?.key ? imposed.result : original(...values);
      calls.delete(key);
      if ([...values, result].every(Number.isFinite)) calls.set(key, [name, values, result]);
      if (calls.size > MOST_CALLS) calls.delete(calls.keys().next().value);
      return result;
    };
  }
}

/**
 * Answers each line {"request":"…","imposed":[name, arguments, result]} with {"reply":"…","calls":[…]}.
 * `answer` turns the text of requests into their replies.
 */
export async function* trials(chunks, answer) {
  let text = "";
  for await (const chunk of chunks) {
    text += chunk;
    if (!text.endsWith("\n")) continue; // The harness waits for each answer, so lines never overlap.
    const { request, imposed: call } = JSON.parse(text);
    text = "";
    imposed = call && { key: keyOf(...call), result: call[2] };
    calls.clear();
    const { value: reply } = await answer([request]).next();
    yield `${JSON.stringify({ reply, calls: imposed ? [] : [...calls.values()] })}\n`;
  }
}
