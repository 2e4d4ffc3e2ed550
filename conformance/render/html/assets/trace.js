// One field followed over the whole replay, on both sides.

import { valueCell } from "./cells.js";
import { button, tag } from "./dom.js";
import { finder, nameOf } from "./places.js";
import { exposed, same, spelled } from "./values.js";

/** @import { Json } from "./values.js" */
/** @import { Pair } from "./places.js" */
/** @import { Lists, Timeline } from "./timeline.js" */
/** @import { Replay } from "./viewer.js" */

/** @typedef {Pair & { index: number, number: Json, sides: number[] }} Change The field from a step on. */

/** The chart's own coordinates, which are stretched to fit. */
const [WIDTH, HEIGHT] = [1000, 100];
/** How many changes are listed on each side of the current one. More would hide the table of fields. */
const NEIGHBOURS = 2;

/**
 * The steps at which the field at an address takes another value on either side.
 * @type {(timeline: Timeline, address: string, lists: Lists) => Promise<Change[]>}
 */
export async function changesOf(timeline, address, lists) {
  const pairAt = finder(address, lists);
  /** @type {Change[]} */
  const changes = [];
  let index = 0;
  for await (const step of timeline) {
    const { number, sides } = step;
    const { values: both, verdict } = pairAt(step);
    const values = both.map((value, side) => (sides.includes(side) ? value : undefined));
    const last = changes.at(-1);
    if (!last || !same(last.values, values) || last.verdict?.differs !== verdict?.differs) {
      changes.push({ index, number, sides, values, verdict });
    }
    index++;
  }
  return changes;
}

/** The panel of a followed field: its changes around the current step and, for a number, its chart. */
export class Trace {
  #changes;
  #length;
  #unit;
  #sides;
  #go;
  #list = tag("tbody");
  #cursor = tag("line.cursor", { y1: 0, y2: HEIGHT });

  /**
   * @param {{ address: string, changes: Change[], length: number }} followed
   * @param {Replay} replay
   * @param {{ go(index: number): void, close(): void }} viewer
   */
  constructor({ address, changes, length }, { lists, names, unit }, { go, close }) {
    this.#changes = changes;
    this.#length = length;
    this.#unit = unit;
    this.#sides = [0, 1].filter((side) => changes.some(({ sides }) => sides.includes(side)));
    this.#go = go;
    const parting = changes.find(({ verdict }) => verdict?.differs);
    const count = `${(changes.length - 1).toLocaleString("en")} change${changes.length === 2 ? "" : "s"}`;
    const chart = this.#chart();
    const headings = this.#sides.map((side) =>
      tag(chart ? `th.key.side-${side}` : "th", { scope: "col" }, exposed(names[side] ?? "")),
    );
    this.elements = [
      tag(
        "div.controls.tools",
        {},
        tag("h3", {}, `${nameOf(address, lists) || exposed(address) || "The state"} over time`),
        tag("span.muted", {}, parting || this.#sides.length < 2 ? count : `${count}, and no difference`),
        parting &&
          button(
            `First differs at ${unit} ${spelled(parting.number)}`,
            () => go(parting.index),
            "button.parts",
          ),
        button("Close", close, "button.close"),
      ),
      ...(chart ? [chart] : []),
      tag("table.changes", {}, tag("thead", {}, tag("tr", {}, tag("th"), ...headings)), this.#list),
    ];
  }

  /**
   * Show the changes around the step with this index.
   * @param {number} index
   */
  moveTo(index) {
    for (const end of ["x1", "x2"]) this.#cursor.setAttribute(end, String(this.#x(index)));
    const current = this.#changes.findLastIndex((change) => change.index <= index);
    const count = 2 * NEIGHBOURS + 1;
    const first = Math.max(0, Math.min(current - NEIGHBOURS, this.#changes.length - count));
    const rows = this.#changes.slice(first, first + count).map((change, offset) => {
      const label = `from ${this.#unit} ${spelled(change.number)}`;
      const from = button(label, () => this.#go(change.index), "button.field");
      return tag(
        "tr",
        { "aria-current": String(first + offset === current) },
        tag("th", { scope: "row" }, from),
        ...this.#sides.map((side) =>
          change.sides.includes(side) ? valueCell(change, side) : tag("td.muted", {}, "(no state)"),
        ),
      );
    });
    const hadFocus = this.#list.contains(document.activeElement);
    this.#list.replaceChildren(...rows);
    if (hadFocus) rows[current - first]?.querySelector("button")?.focus({ preventScroll: true });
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
