// Gives the source of a file with its points marked, if it is one that the harness wants counted.
// It is also a module of loader hooks, which Node 20 runs in a thread of its own.

import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { SourceMap } from "node:module";
import { extname, isAbsolute, relative, sep } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";

/** @typedef {{ row: number, column: number }} Place */
/** @typedef {Place & { kind: string, function: (Place & { name: string }) | null }} Mark */
/** @typedef {(place: Place) => { file: string, line: number, name?: string } | undefined} Locate */
/** @typedef {{ count: Int32Array, port: import("node:worker_threads").MessagePort }} Shared */

/** @type {{ paths: string[], packages: string[], harness: string, python: string }} */
const wanted = JSON.parse(process.env.CONFORMANCE_COVERAGE ?? "");
const MARKER = fileURLToPath(new URL("mark_javascript.py", import.meta.url));
const LIBRARY = "// The adapter library for JavaScript";

/**
 * How many points there are, in memory that all threads share, and where to send new ones.
 *
 * @type {Shared}
 */
let shared;

/** @param {Shared} data */
export function initialize(data) {
  shared = data;
}

/** @type {import("node:module").LoadHook} */
export async function load(url, context, nextLoad) {
  return withMarks(url, await nextLoad(url, context));
}

/**
 * What a loader hook gives for a module, with its source marked.
 *
 * @param {string} url
 * @param {import("node:module").LoadFnOutput} loaded
 */
export function withMarks(url, loaded) {
  if (!url.startsWith("file:") || !loaded.source || !/^(module|commonjs)/.test(loaded.format ?? "module"))
    return loaded;
  const source = typeof loaded.source === "string" ? loaded.source : new TextDecoder().decode(loaded.source);
  return { ...loaded, source: marked(fileURLToPath(url), source) };
}

/**
 * @param {string} file
 * @param {string} source
 */
export function marked(file, source) {
  // A loader such as tsx hands in again what it has compiled from a marked source.
  const locate = !source.includes("__conformance_ran[") && locator(file, source);
  if (!locate) return source;
  const input = Buffer.from(source, "utf16le");
  const output = execFileSync(wanted.python, ["-P", MARKER, extname(file)], { input, maxBuffer: 2 ** 30 });
  /** @type {{ pieces: (string | number)[], points: Mark[] }} */
  const { pieces, points } = JSON.parse(output.toString());
  const first = Atomics.add(shared.count, 0, points.length);
  shared.port.postMessage(points.flatMap((mark, index) => described(first + index, mark, locate)));
  return pieces.map((piece) => (typeof piece === "number" ? first + piece : piece)).join("");
}

/**
 * A point as the protocol has it, or none for one in a part of a bundle that is not wanted.
 *
 * @param {number} id
 * @param {Mark} mark
 * @param {Locate} locate
 */
function described(id, mark, locate) {
  const place = locate(mark);
  if (!place) return [];
  const start = mark.function && locate(mark.function);
  const within = mark.function &&
    start && { name: mark.function.name && (start.name ?? mark.function.name), line: start.line };
  return [{ id, file: place.file, line: place.line, kind: mark.kind, function: within }];
}

/**
 * A function that finds a place of a loaded file in the wanted sources. There is none if it holds none of them.
 *
 * @param {string} file
 * @param {string} source
 * @returns {Locate | undefined}
 */
function locator(file, source) {
  const { map, originals } =
    ((isWanted(file) || !file.split(sep).includes("node_modules")) && sourceMapOf(file, source)) || {};
  if (!map || !originals?.size) return isWanted(file) ? ({ row }) => ({ file, line: row + 1 }) : undefined;
  const counted = new Map([...originals].filter(([, original]) => isWanted(original)));
  if (counted.size === 0) return undefined;
  return ({ row, column }) => {
    const entry = Object(map.findEntry(row, column));
    // A bundler maps the code that it adds to the very start of a file.
    const isOwn = entry.generatedLine === row && entry.originalLine + entry.originalColumn > 0;
    const original = isOwn && counted.get(entry.originalSource);
    const name = entry.generatedColumn === column ? entry.name : undefined;
    return original ? { file: original, line: entry.originalLine + 1, name } : undefined;
  };
}

/**
 * A compiled file's source map, and the path of each of its sources that exists.
 *
 * @param {string} file
 * @param {string} source
 */
function sourceMapOf(file, source) {
  const address = [...source.matchAll(/^\/\/# sourceMappingURL=(\S+)/gm)].at(-1)?.[1];
  if (!address) return undefined;
  const url = new URL(address, pathToFileURL(file));
  const inline = url.protocol === "data:";
  if (!inline && !existsSync(url)) return undefined;
  const payload = JSON.parse(
    `${inline ? Buffer.from(address.replace(/^[^,]*,/, ""), "base64") : readFileSync(url)}`,
  );
  const root = new URL(
    payload.sourceRoot?.replace(/[^/]$/, "$&/") || ".",
    inline ? pathToFileURL(file) : url,
  );
  /** @type {Map<string, string>} */
  const originals = new Map();
  for (const name of payload.sources) {
    if (existsSync(new URL(name, root))) originals.set(name, realpathSync(new URL(name, root)));
  }
  return { map: new SourceMap(payload), originals };
}

/** @param {string} file */
function isWanted(file) {
  const inPackage = wanted.packages.some((name) =>
    file.split(sep).join("/").includes(`/node_modules/${name}/`),
  );
  if (isWithin(file, wanted.harness) || !(inPackage || wanted.paths.some((place) => isWithin(file, place))))
    return false;
  return !readFileSync(file, "utf8").trimStart().startsWith(LIBRARY);
}

/**
 * Whether a file is the place or lies under it, other than in an installed package.
 *
 * @param {string} file
 * @param {string} place
 */
function isWithin(file, place) {
  const path = relative(place, file);
  return !isAbsolute(path) && !path.split(sep).some((part) => part === ".." || part === "node_modules");
}
