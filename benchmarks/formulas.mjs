// The Node half of formulas.py, which sends the sheet and the work on standard input.

import { createRequire } from "node:module";
import process from "node:process";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const folder = new URL("../impl_ts/", import.meta.url);
const require = createRequire(folder);
const { Parser } = require("expr-eval");
const { outputFiles } = await require("esbuild").build({
  stdin: {
    contents: 'export * from "./index.ts"; export { run } from "./expression.ts";',
    resolveDir: fileURLToPath(new URL("src/formulas", folder)),
  },
  bundle: true,
  format: "esm",
  write: false,
});
const { BINARY64, FIXED, Instance, compileSheet, run } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);
const { formulas, layered, rows, work } = await json(process.stdin);

function lazy(sheet) {
  const instance = new Instance(sheet);
  return (name, value, output) => {
    instance.set(name, value);
    return instance.get(output);
  };
}

function wholeSheet({ mode, registers, formulas }) {
  const values = new Array(registers.size).fill(0);
  const sorted = [...formulas.values()];
  return (name, value, output) => {
    values[registers.get(name)] = value;
    for (const { target, code } of sorted) values[target] = run(mode, code, values);
    return values[registers.get(output)];
  };
}

function exprEval({ registers }) {
  // It cannot read Chinese names.
  const alias = new Map(Array.from(registers, ([name, register]) => [name, `r${register}`]));
  const values = Object.fromEntries(Array.from(alias.values(), (name) => [name, 0]));
  const parsed = rows
    .map((row) => row.replace(/\p{L}[\p{L}\d]*/gu, (name) => alias.get(name)).split(" = "))
    .map(([target, text]) => [target, Parser.parse(text)]);
  return (name, value, output) => {
    values[alias.get(name)] = value;
    for (const [target, expression] of parsed) values[target] = expression.evaluate(values);
    return values[alias.get(output)];
  };
}

/** Repeats Python's three passes for a second, so that the compiler has warmed up, and gives the best. */
function measure(make, sheet) {
  const operate = make(sheet);
  const passes = [0, 1, 2].map((whole) =>
    work.map(([name, value, output]) => [name, sheet.mode.parse(whole + value.slice(1)), output]),
  );
  let best = Infinity;
  let read;
  for (const end = performance.now() + 1000; performance.now() < end; ) {
    for (const pass of passes) {
      const began = performance.now();
      read = pass.map(([name, value, output]) => operate(name, value, output));
      best = Math.min(best, (performance.now() - began) / 1000 / pass.length);
    }
  }
  return [best, read];
}

const fixed = compileSheet(FIXED, formulas, layered);
const binary = compileSheet(BINARY64, formulas, layered);
console.log(
  JSON.stringify({
    fixed: { lazy: measure(lazy, fixed), whole_sheet: measure(wholeSheet, fixed) },
    binary64: {
      lazy: measure(lazy, binary),
      whole_sheet: measure(wholeSheet, binary),
      "expr-eval": measure(exprEval, binary),
    },
  }),
);
