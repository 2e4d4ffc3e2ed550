// The rows of one step: the fields that differ, and then all the others.

import { button, tag } from "./dom.js";
import { SOURCES } from "./timeline.js";
import { clipped, contrasted, exposed, hasParts, lookup, partOf, pointerTo, spelled } from "./values.js";

/** @import { Json } from "./values.js" */
/** @import { Lists, Step } from "./timeline.js" */

/**
 * @typedef {object} Row
 * @property {"differs" | "moved" | "allowed" | "removed" | "equal"} kind
 * @property {string} path
 * @property {string} note The place in words, such as "hp of unit 114".
 * @property {Json[]} values The expected one and the actual one.
 * @property {boolean} changed Whether this step changed it.
 *
 * @typedef {object} Place
 * @property {string} path
 * @property {string} pattern The path with `*` for each index.
 * @property {string} item The name of the innermost item that holds it and has an id.
 * @property {string} inside The path from that item.
 */

const ONE_LINE = 60;

/** @type {(place: Place) => string} */
const noteOf = ({ item, inside }) => (item && inside ? `${inside.slice(1)} of ${item}` : item);

/** @type {(lists: Lists, place: Place, holder: Json, key: string) => Place} */
export function placeWithin(lists, place, holder, key) {
  const path = pointerTo(place.path, key);
  const pattern = pointerTo(place.pattern, Array.isArray(holder) ? "*" : key);
  const [field, noun] = (Array.isArray(holder) && lists[place.pattern]) || [];
  const id = field === undefined ? undefined : partOf(holder[key], field);
  return id === undefined
    ? { path, pattern, item: place.item, inside: pointerTo(place.inside, key) }
    : { path, pattern, item: `${noun} ${spelled(id)}`, inside: "" };
}

/** @type {Place} */
export const TOP = { path: "", pattern: "", item: "", inside: "" };

/** @param {Json} value */
function fitsARow(value) {
  const parts = Object.values(value);
  if (Array.isArray(value) && !parts.some(hasParts)) return spelled(value) === clipped(spelled(value));
  return parts.length < ONE_LINE / 2 && spelled(value).length <= ONE_LINE;
}

/**
 * @param {Step} step
 * @param {Lists} lists
 * @param {boolean} finely Whether even a small object or list is cut into its fields.
 * @returns {Row[]}
 */
export function rowsOf(step, lists, finely) {
  /** @type {Row[]} */
  const rows = [];
  /** @type {Map<string, Row>} */
  const differing = new Map();
  /** @type {Map<string, Json>} */
  const allowed = new Map();
  /** The places that hold a marked one. */
  const holders = new Set();
  for (const [kind, path, note, actual] of step.marks) {
    for (let end = path.length; end > 0; ) {
      end = path.lastIndexOf("/", end - 1);
      holders.add(path.slice(0, end));
    }
    const expected = kind === "extra" ? undefined : lookup(step.state, path);
    /** @type {Row} */
    const row = { kind: "differs", path, note, values: [expected, actual], changed: false };
    if (kind === "differs") differing.set(path, row);
    else if (kind === "allowed" && expected !== undefined) allowed.set(path, actual);
    else rows.push({ ...row, kind: kind === "extra" ? "differs" : kind });
  }

  /** @type {(place: Place, before: Json, ours: Json, other: Json) => void} */
  function visit(place, before, ours, other) {
    const { path } = place;
    const changed = step.before !== undefined && before !== ours;
    if (differing.has(path)) return;
    const theirs = allowed.has(path) ? allowed.get(path) : other;
    const ofOneKind = hasParts(ours) && hasParts(theirs) && Array.isArray(ours) === Array.isArray(theirs);
    const keys = ofOneKind ? [...new Set([...Object.keys(ours), ...Object.keys(theirs)])] : [];
    const whole = path && !finely && ours === theirs && !holders.has(path);
    if (keys.length && !(whole && fitsARow(ours))) {
      const sources = changed ? SOURCES.get(ours) : undefined;
      for (const key of keys) {
        const earlier = partOf(before, (sources ? sources[Number(key)] : key) ?? -1);
        visit(placeWithin(lists, place, ours, key), earlier, partOf(ours, key), partOf(theirs, key));
      }
      if (changed && hasParts(before)) listRemovals(place, before, new Set(sources?.map(String) ?? keys));
    } else if (ours !== undefined || theirs !== undefined) {
      const kind = ours === theirs || spelled(ours) === spelled(theirs) ? "equal" : "allowed";
      rows.push({ kind, path, note: noteOf(place), values: [ours, theirs], changed });
    }
  }

  /** @type {(place: Place, before: Json, kept: Set<string>) => void} */
  function listRemovals(place, before, kept) {
    for (const key of Object.keys(before).filter((key) => !kept.has(key))) {
      const gone = placeWithin(lists, place, before, key);
      rows.push({
        kind: "removed",
        path: gone.path,
        note: noteOf(gone),
        values: [before[key]],
        changed: true,
      });
    }
  }

  // Where the states differ, the marks say all that is not alike, with the lists lined up.
  visit(TOP, step.before, step.state, step.marks.length ? step.state : step.actual);
  const all = [...differing.values(), ...rows];
  return all.sort((a, b) => urgency(a) - urgency(b));
}

/**
 * What differs comes first, and of that, an item that has come or gone, or a field that stands alone.
 * @param {Row} row
 */
function urgency({ kind, path, values }) {
  if (kind === "differs") return values.includes(undefined) || !/\/\d+(\/|$)/.test(path) ? 0 : 1;
  return kind === "moved" ? 1 : kind === "equal" ? 3 : 2;
}

/**
 * A row matches a search that is a whole path, or whose every word begins a word of its path or name.
 * A number must be that word: "unit 11" does not find unit 114.
 * @type {(query: string) => (row: Row) => boolean}
 */
export function matcher(query) {
  const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
  return ({ path, note }) => {
    const text = exposed(`${path} ${note}`).toLowerCase();
    const numbers = (note || path).match(/\d+/g);
    return terms.every((term) => (/^\d+$/.test(term) ? numbers?.includes(term) : text.includes(term)));
  };
}

/** @type {(row: Row, sides: number, follow: (row: Row) => void) => Element} */
export function rowElement(row, sides, follow) {
  const remark = { allowed: "allowed to differ", removed: "removed by this step" }[String(row.kind)];
  const note = [row.kind !== "moved" && row.note, remark].filter(Boolean).join(", ");
  const heading = tag(
    "th",
    { scope: "row" },
    button(exposed(row.path) || "state", () => follow(row), "button.field"),
    row.changed && tag("span.dot", { title: "Changed by this step" }, " •"),
    note ? tag("small", {}, exposed(note)) : undefined,
  );
  if (row.kind === "moved")
    return tag("tr.differs", {}, heading, tag("td", { colspan: 2 }, exposed(row.note)));
  const { texts, start } = contrasted(row.values.slice(0, sides));
  const cells = texts.map((text, side) => {
    const name = row.kind === "differs" ? ["td.expected", "td.actual"][side] : "td";
    const cell = tag(name ?? "td", texts.length < sides ? { colspan: sides } : {}, clipped(text, start));
    if (clipped(text, start) !== text) cell.append(button("Show all", () => cell.replaceChildren(text)));
    return cell;
  });
  return tag(`tr.${row.kind === "equal" && row.changed ? "changed" : row.kind}`, {}, heading, ...cells);
}
