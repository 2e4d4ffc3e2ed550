// One field followed over the whole replay, on both sides.

import { button, tag } from "./dom.js";
import { placeWithin, TOP } from "./fields.js";
import { clipped, contrasted, exposed, keysOf, partOf, spelled } from "./values.js";

/** @import { Json } from "./values.js" */
/** @import { Lists, Timeline } from "./timeline.js" */

/**
 * The way to a field. An item with an id is found by that, so it is followed as the list shifts around it.
 * @typedef {(string | { field: string, id: string })[]} Address
 *
 * @typedef {{ index: number, step: Json, values: Json[] }} Change
 */

const WIDTH = 1000;
const HEIGHT = 100;
const CHANGES_LISTED = 2;

/** @type {(state: Json, path: string, lists: Lists) => { address: Address, name: string }} */
export function addressOf(state, path, lists) {
  let [place, value] = [TOP, state];
  const address = keysOf(path).map((key) => {
    const [field] = (Array.isArray(value) && lists[place.pattern]) || [];
    place = placeWithin(lists, place, value, key);
    value = partOf(value, key);
    const id = field === undefined ? undefined : partOf(value, field);
    return field === undefined || id === undefined ? key : { field, id: spelled(id) };
  });
  const { item, inside } = place;
  return {
    address,
    name: exposed(item ? [inside.slice(1), item].filter(Boolean).join(" of ") : path || "state"),
  };
}

/** @type {(state: Json, address: Address) => Json} */
function valueAt(state, address) {
  return address.reduce((/** @type {Json} */ value, key) => {
    if (typeof key === "string") return partOf(value, key);
    if (!Array.isArray(value)) return undefined;
    return value.find((item) => spelled(partOf(item, key.field)) === key.id);
  }, state);
}

/** @type {(timeline: Timeline, address: Address) => Promise<Change[]>} */
export async function changesOf(timeline, address) {
  /** @type {Change[]} */
  const changes = [];
  let [index, last] = [0, ""];
  for await (const { step, state, actual, sides } of timeline) {
    const values = sides.map((side) => valueAt(side ? actual : state, address));
    const text = values.map(spelled).join("\n");
    if (text !== last) changes.push({ index, step, values });
    [index, last] = [index + 1, text];
  }
  return changes;
}

/** A number's chart, and for any value, its changes around the current step. */
export class Trace {
  #changes;
  #length;
  #go;
  #list = tag("tbody");
  #cursor = tag("line.cursor", { y1: 0, y2: HEIGHT });

  /**
   * @param {{ name: string, changes: Change[], length: number, sides: string[] }} followed
   * @param {{ go(index: number): void, close(): void }} viewer
   */
  constructor({ name, changes, length, sides }, { go, close }) {
    this.#changes = changes;
    this.#length = length;
    this.#go = go;
    const parting = changes.find(({ values }) => new Set(values.map(spelled)).size > 1);
    const count = `${(changes.length - 1).toLocaleString("en")} change${changes.length === 2 ? "" : "s"}`;
    const keys = sides.map((side, index) => tag(`span.key.side-${index}`, {}, exposed(side)));
    const chart = this.#chart();
    this.elements = [
      tag(
        "div.controls.tools",
        {},
        tag("h3", {}, `${name} over time`),
        tag("span.muted", {}, count),
        ...(chart ? keys : []),
        parting && button(`Parts at step ${spelled(parting.step)}`, () => go(parting.index), "button.parts"),
        button("Close", close, "button.close"),
      ),
      ...(chart ? [chart] : []),
      tag("table.changes", {}, this.#list),
    ];
  }

  /** @param {number} index */
  moveTo(index) {
    for (const end of ["x1", "x2"]) this.#cursor.setAttribute(end, String(this.#x(index)));
    const current = this.#changes.findLastIndex((change) => change.index <= index);
    const first = Math.max(
      0,
      Math.min(current - CHANGES_LISTED, this.#changes.length - 2 * CHANGES_LISTED - 1),
    );
    const rows = this.#changes.slice(first, first + 2 * CHANGES_LISTED + 1).map((change, offset) => {
      const { texts, start } = contrasted(change.values);
      const from = button(`from step ${spelled(change.step)}`, () => this.#go(change.index), "button.field");
      return tag(
        "tr",
        { "aria-current": String(first + offset === current) },
        tag("th", { scope: "row" }, from),
        ...texts.map((text) => tag(text === texts[0] ? "td" : "td.apart", {}, clipped(text, start))),
      );
    });
    this.#list.replaceChildren(...rows);
  }

  /** @param {number} index */
  #x(index) {
    return (index / Math.max(1, this.#length - 1)) * WIDTH;
  }

  #chart() {
    const numbers = this.#changes
      .flatMap(({ values }) => values)
      .filter((value) => typeof value === "number");
    if (!numbers.length) return undefined;
    const [low, high] = [numbers.reduce((a, b) => Math.min(a, b)), numbers.reduce((a, b) => Math.max(a, b))];
    /** @param {number} side */
    const line = (side) =>
      this.#changes.map(({ index, values }, at) => {
        if (typeof values[side] !== "number") return "";
        const y = high === low ? HEIGHT / 2 : ((high - values[side]) / (high - low)) * HEIGHT;
        const start = typeof this.#changes[at - 1]?.values[side] === "number" ? "V" : `M${this.#x(index)} `;
        return `${start}${y}H${this.#x(this.#changes[at + 1]?.index ?? this.#length - 1)}`;
      });
    const plot = tag(
      "svg.seekable",
      {
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": `Between ${low} and ${high}`,
      },
      this.#cursor,
      ...[0, 1].map((side) => tag(`path.side-${side}`, { d: line(side).join("") })),
    );
    plot.addEventListener("click", (event) => {
      const { left, width } = plot.getBoundingClientRect();
      const { clientX } = /** @type {MouseEvent} */ (event);
      this.#go(Math.round(((clientX - left) / width) * (this.#length - 1)));
    });
    const scale = tag("div.scale", {}, tag("span", {}, String(high)), tag("span", {}, String(low)));
    return tag("div.plot", {}, scale, plot);
  }
}
