// Stands in for an adapter's process: loads the user's module, and answers the bytes that the page hands on.
// The first line names the locale. Posting `null` ends the connection.

import { replies } from "../../../adapter.mjs";

const TAIL_CHARACTERS = 4096;
const LOGS_SENT_AT_ONCE = 100;
const LOG_MILLISECONDS = 50;
const LOADING_HINT =
  "The module runs in a Web Worker. It can import JavaScript by relative paths, but no package by name and " +
  "nothing of Node's, and it has no `window` or `document`.";

const settings = new URLSearchParams(location.search);
const project = new URL(`/${location.pathname.split("/")[1]}/project/`, location.href);
const encoder = new TextEncoder();

/** The user's copy of the library has a class of its own, so a refusal is known by its name. */
const anyRefusal = { [Symbol.hasInstance]: (error) => error?.name === "Refusal" && "code" in error };

function send(text) {
  const bytes = encoder.encode(text);
  postMessage(bytes, [bytes.buffer]);
}

/** Sends what is logged at once, since an endless loop may follow, but thins a flood out. */
class Log {
  #unsent = "";
  #count = 0;
  #sentAt = 0;

  add(...values) {
    this.#unsent = `${this.#unsent}${values.map(describe).join(" ")}\n`.slice(-TAIL_CHARACTERS);
    if (++this.#count <= LOGS_SENT_AT_ONCE || Date.now() - this.#sentAt > LOG_MILLISECONDS) this.#send();
  }

  flush() {
    this.#send();
    this.#count = 0;
  }

  #send() {
    const log = this.#unsent.trimEnd().replaceAll(project.href, "").toWellFormed();
    if (log) send(`${JSON.stringify({ log })}\n`);
    this.#unsent = "";
    this.#sentAt = Date.now();
  }
}

function describe(value) {
  if (value instanceof Error) {
    // Firefox leaves the message out of the stack, and the harness's own frames tell the user nothing.
    const lines = `${value}\n${(value.stack ?? "").replace(`${value}`, "")}`.split("\n");
    return lines.filter((line) => line && !line.includes("/harness/")).join("\n");
  }
  try {
    return typeof value === "object" ? JSON.stringify(value) : String(value);
  } catch {
    return Object.prototype.toString.call(value); // It holds a circle or a BigInt.
  }
}

/** A browser has one locale for life, so another is made the default of each function that takes one. */
function useLocale(locale) {
  const withLocale = (values, position) =>
    Object.assign([...values], { [position]: values[position] ?? locale });
  const wrap = (owner, name, position) => {
    owner[name] = new Proxy(owner[name], {
      apply: (original, self, values) => Reflect.apply(original, self, withLocale(values, position)),
      construct: (original, values, kind) => Reflect.construct(original, withLocale(values, position), kind),
    });
  };
  wrap(String.prototype, "localeCompare", 1);
  for (const { prototype } of [String, Number, BigInt, Date]) {
    for (const name of Object.getOwnPropertyNames(prototype))
      if (name.startsWith("toLocale")) wrap(prototype, name, 0);
  }
  for (const name of Object.getOwnPropertyNames(Intl)) if (Intl[name].supportedLocalesOf) wrap(Intl, name, 0);
}

/** The text that the page hands on. */
function incoming() {
  const bytes = new ReadableStream({
    start: (stream) => addEventListener("message", ({ data }) => stream.enqueue(data)),
  });
  return bytes.pipeThrough(new TextDecoderStream()).getReader();
}

async function* rest(first, reader) {
  for (let text = first; ; text = (await reader.read()).value) yield text;
}

async function load() {
  const module = await import(new URL(settings.get("module"), project).href);
  const engines = Object.values(module.default ?? {});
  if (!engines.length || !engines.every((engine) => engine?.start && engine.step)) {
    throw new TypeError(
      "The default export must map each suite's name to an engine with `start` and `step`.",
    );
  }
  return module;
}

async function main(log) {
  const reader = incoming();
  let text = "";
  while (!text.includes("\n")) text += (await reader.read()).value;
  const { locale } = JSON.parse(text.slice(0, text.indexOf("\n")));
  if (locale) useLocale(locale);

  const module = await load().catch((error) => log.add(`${describe(error)}\n${LOADING_HINT}`));
  if (!module) return;
  const [, version] = navigator.userAgent.match(/(?:Chrome|Firefox)\/(\d+)/) ?? [];
  const options = { name: settings.get("browser"), version, refusal: module.refusal ?? anyRefusal };
  for await (const reply of replies(
    module.default,
    rest(text.slice(text.indexOf("\n") + 1), reader),
    options,
  )) {
    log.flush();
    send(reply);
  }
}

const log = new Log();
for (const name of ["debug", "error", "info", "log", "warn"]) console[name] = log.add.bind(log);
main(log)
  .catch((error) => log.add(error))
  .finally(() => {
    log.flush();
    postMessage(null);
  });
