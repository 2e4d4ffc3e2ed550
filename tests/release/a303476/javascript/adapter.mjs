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
/** @typedef {{ seed?: unknown, state?: unknown, game?: number, digests?: number[], commands: unknown[] }} Case */
/** @typedef {{ trace?: boolean, from?: number, moves?: boolean, checksum?: string[] }} Wishes */
/** @typedef {Wishes & { config: unknown, cases: Case[] }} Run */
/** @typedef {Map<number | undefined, [unknown, unknown]>} Games The config and state of each kept game. */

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
      yield `{"id":${request.id},"results":[${run(engine, request, games, refusal)}]}\n`;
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
  const offers = { continue: true, digests: true, moves: engine.moves, restore, retry: !restore };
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
 */
function run(engine, request, games, refusal) {
  const firstTraced = request.trace ? (request.from ?? 0) : Number.POSITIVE_INFINITY;
  /** @param {unknown} state */
  const saved = (state) => (engine.save ? engine.save(state) : state);
  /** @type {unknown} */
  let loaded;

  /** @param {Case} played */
  function begin(played) {
    if (!("seed" in played || "state" in played)) return games.get(played.game) ?? [];
    if ("seed" in played) engine.checkSeed?.(played.seed);
    loaded ??= engine.load ? engine.load(request.config) : request.config;
    if ("seed" in played) return [loaded, engine.start(loaded, played.seed)];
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

  /** @param {Case} played */
  function play(played) {
    let [config, state] = begin(played);
    const states = [];
    const digests = [];
    const last = played.commands.length;
    for (let step = 0; step <= last; step++) {
      if (step > 0) state = engine.step(config, state, played.commands[step - 1]);
      // Encoded at once: the next step may change the state in place.
      if (step >= firstTraced || step === last) states.push(encode(saved(state)));
      if (step === played.digests?.[digests.length]) digests.push(encode(digestOrChecksum(config, state)));
    }
    let result = `{"states":[${states}]`;
    if (played.digests) result += `,"digests":[${digests}]`;
    if (engine.digest) result += `,"digest":${encode(engine.digest(config, state))}`;
    if (engine.moves && request.moves) result += `,"moves":${encode([...engine.moves(config, state)])}`;
    if ("game" in played) games.set(played.game, [config, state]);
    return `${result}}`;
  }

  return request.cases.map((played) => {
    try {
      return play(played);
    } catch (error) {
      if (!(error instanceof refusal)) throw error;
      return encode({ error: error.code, message: error.message, detail: error.detail });
    }
  });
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
  const text = JSON.stringify(value) ?? "null";
  const lost = /null|\{\}/.test(text) && lostPart(value);
  if (lost) throw new TypeError(`JSON cannot hold ${lost.part}, found at ${lost.path || "the top"}`);
  return text;
}

/**
 * @param {unknown} value
 * @returns {{ part: string, path: string } | undefined}
 */
function lostPart(value) {
  if (typeof value === "number") return Number.isFinite(value) ? undefined : { part: `${value}`, path: "" };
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
