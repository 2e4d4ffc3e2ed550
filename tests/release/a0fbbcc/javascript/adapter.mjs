// The adapter library for JavaScript and TypeScript: turns `start` and `step` functions into an adapter.
// It needs only Node. Its types are JSDoc, so one file serves both languages (TypeScript needs `allowJs`).

import { Console } from "node:console";
import process from "node:process";

/**
 * A module or object with `start` and `step`.
 *
 * @template [Config=unknown]
 * @template [State=unknown]
 * @typedef {{
 *   start(config: Config, seed: unknown): State,
 *   step(config: Config, state: State, command: unknown): State,
 *   checkSeed?(seed: unknown): void,
 *   load?(config: unknown): Config,
 *   save?(state: State): unknown,
 *   restore?(config: Config, saved: unknown): State,
 *   digest?(config: Config, state: State): string,
 * }} Engine
 */

/** @typedef {abstract new (...args: never[]) => Error & { code: string, detail?: unknown }} RefusalClass */
/** @typedef {{ seed?: unknown, state?: unknown, commands: unknown[] }} Case */
/** @typedef {{ config: unknown, trace?: boolean, from?: number, cases: Case[] }} Run */

/** Thrown by an engine to refuse a whole case, with a code that the suite's rules define. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} [message]
   * @param {unknown} [detail]
   */
  constructor(code, message = code, detail = undefined) {
    super(message);
    this.code = code;
    this.detail = detail;
  }
}

/**
 * Answers requests on standard input until it ends. What an engine logs goes to standard error.
 *
 * @param {Record<string, Engine>} engines The engine for each suite name.
 * @param {{ name?: string, language?: string, version?: string, refusal?: RefusalClass }} [options]
 *   `refusal` is the error that refuses a case, for engines that keep their own.
 */
export async function serve(engines, options = {}) {
  const { name = "javascript", language = "javascript", version = "0", refusal = Refusal } = options;
  const restorable = Object.values(engines).every((engine) => engine.restore || !engine.save);
  const capabilities = restorable ? ["restore"] : [];
  const hello = { protocol: 1, name, language, version, suites: Object.keys(engines), capabilities };
  globalThis.console = new Console(process.stderr);

  for await (const line of lines(process.stdin.setEncoding("utf8"))) {
    const request = JSON.parse(line);
    const engine = engines[request.suite];
    if (request.op === "hello") {
      process.stdout.write(`${JSON.stringify(hello)}\n`);
    } else if (engine) {
      process.stdout.write(`${JSON.stringify({ id: request.id, results: run(engine, request, refusal) })}\n`);
    } else {
      throw new Error(`no engine for the suite ${request.suite}`);
    }
  }
}

/**
 * Splits on line feeds alone; `readline` also takes U+2028 for a line end.
 *
 * @param {AsyncIterable<string>} chunks
 */
async function* lines(chunks) {
  let unfinished = "";
  for await (const chunk of chunks) {
    const parts = chunk.split("\n");
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop() ?? "";
    yield* parts;
  }
  if (unfinished) yield unfinished;
}

/**
 * @param {Engine} engine
 * @param {Run} request
 * @param {RefusalClass} refusal
 */
function run(engine, request, refusal) {
  const firstTraced = request.trace ? (request.from ?? 0) : Number.POSITIVE_INFINITY;
  /** @param {unknown} state */
  const save = (state) => (engine.save ? engine.save(state) : state);
  /** @type {unknown} */
  let config;

  /** @param {Case} played */
  function play(played) {
    const resumed = "state" in played;
    if (!resumed) engine.checkSeed?.(played.seed);
    config ??= engine.load ? engine.load(request.config) : request.config;
    let state = resumed ? played.state : engine.start(config, played.seed);
    if (resumed && engine.restore) state = engine.restore(config, state);

    const states = [];
    for (let step = 0; step < played.commands.length; step++) {
      // A copy: the next step may change the state in place.
      if (step >= firstTraced) states.push(JSON.parse(JSON.stringify(save(state))));
      state = engine.step(config, state, played.commands[step]);
    }
    states.push(save(state));
    return { states, digest: engine.digest?.(config, state) };
  }

  return request.cases.map((played) => {
    try {
      return play(played);
    } catch (error) {
      if (!(error instanceof refusal)) throw error;
      return { error: error.code, message: error.message, detail: error.detail };
    }
  });
}
