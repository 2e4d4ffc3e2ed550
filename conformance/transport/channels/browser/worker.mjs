// Stands in for an adapter's process: loads the user's module, and answers the bytes that the page hands on.
// The first line holds its settings. Posting `null` ends the connection.

import { replies } from "../../../adapter.mjs";
import { useLocale } from "./locale.mjs";
import { Log } from "./log.mjs";
import { trials, watchMath } from "./math.mjs";

const LOADING_HINT =
  "The module runs in a Web Worker. It can import JavaScript by relative paths, but no package by name and " +
  "nothing of Node's, and it has no `window` or `document`.";

const settings = new URLSearchParams(location.search);
const project = new URL(`/${location.pathname.split("/")[1]}/project/`, location.href).href;
const encoder = new TextEncoder();
const log = new Log(send, project);
let loaded = false;

function send(text) {
  const bytes = encoder.encode(text);
  postMessage(bytes, [bytes.buffer]);
}

/** The user's copy of the library has a class of its own, so a refusal is known by its name. */
function isRefusal(error) {
  for (let kind = Object(error); kind; kind = Object.getPrototypeOf(kind)) {
    if (kind.name === "Refusal" || kind.constructor?.name === "Refusal") return "code" in error;
  }
  return false;
}

/** Whatever nobody catches ends the worker, as it would end Node. */
function crash({ error, message, filename, lineno }) {
  log.add(error ?? message);
  // A file that does not parse has no frame in the stack.
  if (filename?.startsWith(project) && !error?.stack?.includes(filename))
    log.add(`    at ${filename}:${lineno}`);
  if (!loaded) log.add(LOADING_HINT);
  log.flush();
  postMessage(null);
}

/** The text that the page hands on, from the start. It is kept until somebody reads it. */
function incoming() {
  const bytes = new ReadableStream({
    start: (stream) => addEventListener("message", ({ data }) => stream.enqueue(data)),
  });
  const reader = bytes.pipeThrough(new TextDecoderStream()).getReader();
  return async () => (await reader.read()).value;
}

async function* chunks(first, read) {
  for (let text = first; ; text = await read()) yield text;
}

async function load() {
  const module = await import(new URL(settings.get("module"), project).href);
  const engines = Object.values(module.default ?? {});
  if (!engines.length || !engines.every((engine) => engine?.start && engine.step)) {
    throw new TypeError(
      "The default export must map each suite's name to an engine with `start` and `step`.",
    );
  }
  loaded = true;
  return module;
}

async function main() {
  const read = incoming();
  let text = "";
  while (!text.includes("\n")) text += await read();
  const lineEnd = text.indexOf("\n");
  const { locale, math } = JSON.parse(text.slice(0, lineEnd));
  if (locale) useLocale(locale);
  if (math) watchMath();

  const { default: engines, refusal = { [Symbol.hasInstance]: isRefusal } } = await load();
  const [, version] = navigator.userAgent.match(/(?:Chrome|Firefox)\/(\d+)/) ?? [];
  const options = { name: settings.get("browser"), version, refusal };
  const answer = (requests) => replies(engines, requests, options);
  const rest = chunks(text.slice(lineEnd + 1), read);
  for await (const reply of math ? trials(rest, answer) : answer(rest)) {
    log.flush();
    send(reply);
  }
}

for (const name of ["debug", "dir", "error", "info", "log", "table", "trace", "warn"]) {
  console[name] = log.add.bind(log);
}
addEventListener("error", crash);
addEventListener("unhandledrejection", ({ reason }) => reportError(reason));
main().catch((error) => reportError(error));
