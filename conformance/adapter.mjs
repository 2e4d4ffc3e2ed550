// The adapter library for JavaScript and TypeScript: turns `start` and `step` functions into an adapter.
// Only `serve` needs Node, so an engine that imports `Refusal` also loads in a browser.
// Its types are JSDoc, so one file serves both languages (TypeScript needs `allowJs`).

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
 *   moves?(config: Config, state: State): Iterable<unknown>,
 * }} Engine
 */

/** @typedef {abstract new (...args: never[]) => Error & { code: string, detail?: unknown }} RefusalClass */
/** @typedef {{ name?: string, language?: string, version?: string, refusal?: RefusalClass }} Options */
/** @typedef {{ seed?: unknown, state?: unknown, game?: number }} Start */
/** @typedef {[label: string, value: unknown]} Draw */
/** @typedef {Start & { commands: unknown[], picks?: number[], digests?: number[], draws?: Draw[][] }} Case */
/** @typedef {{ trace?: boolean, from?: number, moves?: boolean, checksum?: string[], chance?: string }} Wishes */
/** @typedef {Wishes & { config: unknown, cases: Case[] }} Run */
/** @typedef {{ ran(): number[], newPoints(): unknown[] }} Counter */
/** @typedef {Map<number | undefined, [unknown, unknown]>} Games The config and state of each kept game. */

/** A pick is a place in the list of legal moves, as a whole number of this many parts. */
const PICKS = 2 ** 16;

/** The global name under which the harness leaves its counter, in a process that it starts for `coverage`. */
const COUNTER = Symbol.for("conformance.counter");

/** Thrown by an engine to refuse a whole case, with a code that the suite's rules define. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} [message]
   * @param {unknown} [detail]
   */
  constructor(code, message = code, detail = undefined) {
    super(message);
    this.name = "Refusal";
    this.code = code;
    this.detail = detail;
  }
}

/**
 * Answers requests on standard input until it ends. What an engine logs goes to standard error.
 *
 * @param {Record<string, Engine>} engines The engine for each suite name.
 * @param {Options & { listen?: string | number }} [options]
 *   `refusal` is the error that refuses a case, for engines that keep their own. With `listen`, a port on this
 *   machine or "HOST:PORT", it answers over TCP instead, until it is stopped. The variable CONFORMANCE_LISTEN
 *   does the same, and comes first.
 */
export async function serve(engines, options = {}) {
  const { default: process } = await import("node:process");
  const address = process.env.CONFORMANCE_LISTEN || options.listen;
  if (address !== undefined) return listen(`${address}`, (chunks) => replies(engines, chunks, options));
  const { Console } = await import("node:console");
  globalThis.console = new Console(process.stderr);
  for await (const reply of replies(engines, process.stdin.setEncoding("utf8"), options)) {
    process.stdout.write(reply);
  }
}

/**
 * An exception ends only the connection, since the harness may have no way to start the adapter again.
 *
 * @param {string} address
 * @param {(chunks: AsyncIterable<string>) => AsyncIterable<string>} answer
 */
async function listen(address, answer) {
  const { createServer } = await import("node:net");
  const colon = address.lastIndexOf(":");
  const host = address.slice(0, Math.max(colon, 0)).replace(/[[\]]/g, "") || "127.0.0.1";
  const server = createServer({ noDelay: true }, async (client) => {
    client.on("error", () => client.destroy());
    const chunks = client.setEncoding("utf8").iterator({ destroyOnReturn: false });
    try {
      for await (const reply of answer(chunks)) client.write(reply);
    } catch (error) {
      if (client.destroyed) return;
      console.error(error);
      client.end(`${JSON.stringify({ log: String(Object(error).stack ?? error) })}\n`).resume();
    }
  });
  server.listen(Number(address.slice(colon + 1)), host, () => {
    console.error(`listening on ${host}:${Object(server.address()).port}`);
  });
  await new Promise((_, reject) => server.on("error", reject));
}

/**
 * The reply to each request of one conversation, with its line feed.
 *
 * @param {Record<string, Engine>} engines
 * @param {AsyncIterable<string>} chunks The text of the requests, cut anywhere.
 * @param {Options} options
 */
export async function* replies(engines, chunks, options) {
  const { name = "javascript", language = "javascript", version = "0", refusal = Refusal } = options;
  const suites = Object.keys(engines);
  const offered = Object.entries(engines).map(([suite, engine]) => [suite, capabilitiesOf(engine)]);
  const capabilities = Object.values(engines).every(restores) ? ["restore"] : [];
  const suiteCapabilities = Object.fromEntries(offered);
  const hello = { protocol: 1, name, language, version, suites, capabilities, suiteCapabilities };
  /** @type {Games} */
  const games = new Map();

  for await (const line of lines(chunks)) {
    const request = JSON.parse(line);
    const engine = engines[request.suite];
    if (request.op === "hello") {
      yield `${JSON.stringify(hello)}\n`;
    } else if (engine) {
      const counter = request.coverage ? Reflect.get(globalThis, COUNTER) : undefined;
      const earlier = counter?.ran();
      const results = run(engine, request, games, refusal, counter);
      const counts = counter ? `,"ran":[${earlier}],"points":${JSON.stringify(counter.newPoints())}` : "";
      yield `{"id":${request.id},"results":[${results}]${counts}}\n`;
    } else {
      throw new Error(`no engine for the suite ${request.suite}`);
    }
  }
}

/** @param {Engine} engine */
function restores(engine) {
  return Boolean(engine.restore || !engine.save);
}

/** @param {Engine} engine */
function capabilitiesOf(engine) {
  const restore = restores(engine);
  const { moves } = engine;
  const always = { continue: true, coverage: true, digests: true, draws: true };
  const offers = { ...always, moves, picks: moves, restore, retry: !restore };
  return Object.entries(offers).flatMap(([name, offered]) => (offered ? [name] : []));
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
 * The JSON of each case's result.
 *
 * @param {Engine} engine
 * @param {Run} request
 * @param {Games} games
 * @param {RefusalClass} refusal
 * @param {Counter} [counter]
 */
function run(engine, request, games, refusal, counter) {
  const firstTraced = request.trace ? (request.from ?? 0) : Number.POSITIVE_INFINITY;
  /** @param {unknown} state */
  const saved = (state) => (engine.save ? engine.save(state) : state);
  /** @type {unknown} */
  let loaded;
  const tape = request.chance ? new Tape() : undefined;
  const rules = tape ? tape.following(engine) : engine;

  /** @param {Case} played */
  function begin(played) {
    if (!("seed" in played || "state" in played)) return games.get(played.game) ?? [];
    if ("seed" in played) engine.checkSeed?.(played.seed);
    loaded ??= engine.load ? engine.load(request.config) : request.config;
    if ("seed" in played) return [loaded, rules.start(loaded, played.seed)];
    return [loaded, engine.restore ? engine.restore(loaded, played.state) : played.state];
  }

  /**
   * @param {unknown} config
   * @param {unknown} state
   */
  function digestOrChecksum(config, state) {
    if (!request.checksum) return engine.digest?.(config, state);
    return request.checksum.reduce(field, saved(state));
  }

  /**
   * @param {Case} played
   * @param {string[]} states
   * @param {number[][]} ran
   */
  function play(played, states, ran) {
    let [config, state] = begin(played);
    const digests = [];
    const { commands, picks = [] } = played;
    /** @type {string[]} */
    const picked = [];
    for (let step = 0; step <= commands.length + picks.length; step++) {
      const index = step - commands.length - 1;
      if (index >= 0) {
        const held = picks[index] === picks[index - 1] ? picked.at(-1) : undefined;
        const command = pickMove([...(engine.moves?.(config, state) ?? [])], picks[index] ?? 0, held);
        if (command === undefined) break;
        picked.push(command);
        // The engine gets a copy, just as it would if the harness had sent the command.
        state = rules.step(config, state, JSON.parse(command));
      } else if (step > 0) {
        // So that this code is counted as it runs in a real game.
        if (counter && request.moves) Array.from(engine.moves?.(config, state) ?? []);
        state = rules.step(config, state, commands[step - 1]);
      }
      // Encoded at once: the next step may change the state in place.
      if (step >= firstTraced) states.push(encode(saved(state)));
      if (step >= firstTraced && counter) ran.push(counter.ran());
      if (step === played.digests?.[digests.length]) digests.push(encode(digestOrChecksum(config, state)));
    }
    let result = `{"states":[${states.length ? states : encode(saved(state))}]`;
    if (played.picks) result += `,"picked":[${picked}]`;
    if (played.digests) result += `,"digests":[${digests}]`;
    if (engine.digest) result += `,"digest":${encode(engine.digest(config, state))}`;
    if (engine.moves && request.moves) result += `,"moves":${encode([...engine.moves(config, state)])}`;
    if ("game" in played) games.set(played.game, [config, state]);
    return `${result}}`;
  }

  /**
   * @param {Case} played
   * @param {number[][]} ran
   */
  function resultOf(played, ran) {
    /** @type {string[]} */
    const states = [];
    try {
      return play(played, states, ran);
    } catch (error) {
      if (tape?.astray) return `{"states":[${states}]}`;
      if (!(error instanceof refusal)) throw error;
      return encode({ error: error.code, message: error.message, detail: error.detail });
    }
  }

  return request.cases.map((played) => {
    /** @type {number[][]} */
    const ran = [];
    tape?.rewind(played.draws);
    let result = resultOf(played, ran);
    if (counter) result = `${result.slice(0, -1)},"ran":${JSON.stringify([...ran, counter.ran()])}}`;
    return tape ? `${result.slice(0, -1)},${tape.field()}}` : result;
  });
}

/**
 * Where `draw` finds its tape while `start` or `step` runs. Every copy of this file must see it, since in a
 * browser one copy serves an engine that imports another.
 *
 * @type {Record<symbol, Tape | undefined>}
 */
const shared = Object(globalThis);
const RUNNING = Symbol.for("conformance.tape");

/**
 * One outcome of chance, such as `draw("d6", () => rng.below(6) + 1)`.
 *
 * On the reference it calls `roll`, and records the label and the value, which JSON must be able to hold. A port
 * with `chance = "replay"` gets the recorded value instead, and needs no `roll`. Anywhere else it only calls `roll`.
 *
 * @template Value
 * @param {string} label
 * @param {() => Value} [roll]
 * @returns {Value}
 */
export function draw(label, roll = () => noRoll(label)) {
  const tape = shared[RUNNING];
  return tape ? /** @type {Value} */ (tape.draw(label, roll)) : roll();
}

/**
 * @param {string} label
 * @returns {never}
 */
function noRoll(label) {
  throw new Error(`the draw "${label}" has no roll, so this port needs chance = "replay"`);
}

/**
 * Calls a function with `draw` going to a tape, or to none.
 *
 * @template Value
 * @param {Tape | undefined} tape
 * @param {() => Value} action
 */
function using(tape, action) {
  const outer = shared[RUNNING];
  shared[RUNNING] = tape;
  try {
    return action();
  } finally {
    shared[RUNNING] = outer;
  }
}

/** The draws of one case at a time. It records them or, where it is given some, replays them. */
class Tape {
  /** Whether the engine has left the draws that it was given, which ends the case. */
  astray = false;
  /** @type {Draw[][] | undefined} */
  #given;
  /** @type {string[][]} */
  #steps = [];
  /** @type {string[]} */
  #latest = [];

  /** @param {Draw[][]} [given] */
  rewind(given) {
    this.astray = false;
    this.#given = given;
    this.#steps = [];
    this.#beginStep();
  }

  /**
   * An engine's `start` and `step`, with their draws on the tape. Those of any other function are not chance.
   *
   * @param {Engine} engine
   * @returns {Engine}
   */
  following(engine) {
    return {
      start: (config, seed) => this.#follow(() => engine.start(config, seed)),
      step: (config, state, command) => {
        this.#beginStep();
        return this.#follow(() => engine.step(config, state, command));
      },
    };
  }

  /**
   * @param {string} label
   * @param {() => unknown} roll
   */
  draw(label, roll) {
    if (typeof label !== "string") throw new TypeError(`the label of a draw must be text, not ${label}`);
    if (!this.#given) {
      const value = using(undefined, roll); // A port does not call `roll`, so it would miss any draw within it.
      this.#latest.push(encode([label, value]));
      return value;
    }
    const due = this.#due();
    this.#latest.push(JSON.stringify(label));
    return !this.astray && due?.[0] === label ? due[1] : this.#stop();
  }

  /** What the case's result says of its draws. */
  field() {
    return `"${this.#given ? "drawn" : "draws"}":[${this.#steps.map((step) => `[${step}]`)}]`;
  }

  #beginStep() {
    this.#latest = [];
    this.#steps.push(this.#latest);
  }

  /** @param {() => unknown} action */
  #follow(action) {
    const state = using(this, action);
    return this.astray || this.#due() ? this.#stop() : state;
  }

  #due() {
    return this.#given?.[this.#steps.length - 1]?.[this.#latest.length];
  }

  /** @returns {never} */
  #stop() {
    this.astray = true;
    throw new Error("the engine has left the recorded draws");
  }
}

/**
 * The JSON of the move that a pick stands for, or of the `held` one while that is legal. None once the game is over.
 *
 * @param {unknown[]} legal
 * @param {number} pick
 * @param {string} [held]
 */
function pickMove(legal, pick, held) {
  if (legal.length === 0) return undefined;
  const move = encode(legal[Math.floor((pick * legal.length) / PICKS)]);
  return held && held !== move && legal.some((other) => encode(other) === held) ? held : move;
}

/**
 * A field of a value as JSON would show it.
 *
 * @param {unknown} value
 * @param {string} key
 */
function field(value, key) {
  const fields = Object(value);
  return (typeof fields.toJSON === "function" ? fields.toJSON() : fields)[key];
}

/**
 * JSON text. `JSON.stringify` alone would write NaN as null and a Map as {}, and so hide a difference.
 *
 * @param {unknown} value
 */
function encode(value) {
  try {
    const text = JSON.stringify(value) ?? "null";
    if (text.includes("null") || text.includes("{}")) refuseLostPart(value);
    return text;
  } catch (error) {
    if (`${error}`.includes("BigInt")) refuseLostPart(value); // The runtime's own error has no path.
    throw error;
  }
}

/** @param {unknown} value */
function refuseLostPart(value) {
  const lost = lostPart(value);
  if (lost) throw new TypeError(`JSON cannot hold ${lost.part}, found at ${lost.path || "the top"}`);
}

/**
 * @param {unknown} value
 * @returns {{ part: string, path: string } | undefined}
 */
function lostPart(value) {
  if (typeof value === "number") return Number.isFinite(value) ? undefined : { part: `${value}`, path: "" };
  if (typeof value === "bigint" && !("toJSON" in BigInt.prototype)) return { part: "a BigInt", path: "" };
  if (typeof value !== "object" || value === null) return undefined;
  if ("toJSON" in value && typeof value.toJSON === "function") return lostPart(value.toJSON());
  if (value instanceof Map || value instanceof Set) return { part: `a ${value.constructor.name}`, path: "" };
  if (value instanceof ArrayBuffer || value instanceof DataView) return { part: "an ArrayBuffer", path: "" };
  for (const key in value) {
    const lost = lostPart(/** @type {Record<string, unknown>} */ (value)[key]);
    if (lost) return { part: lost.part, path: `/${key}${lost.path}` };
  }
  return undefined;
}
