// The table of one step's fields, with its search box and its filter.

import { valueCell } from "./cells.js";
import { button, tag, within } from "./dom.js";
import { found } from "./search.js";
import { exposed } from "./values.js";

/** @import { Row } from "./rows.js" */
/** @import { Step } from "./timeline.js" */
/** @import { Replay } from "./viewer.js" */

/** More would put the rest of the page out of reach, and a search finds the others. */
const ROWS_AT_FIRST = 60;

/** The table is one stop for the Tab key. The up and down arrow keys move between its fields. */
export class FieldTable {
  #replay;
  #follow;
  #root;
  #body;
  #more;
  #only;
  /** @type {Step | undefined} */
  #step;
  #limit = ROWS_AT_FIRST;
  /** The field that the user was last at, which keeps the focus from step to step. */
  #cursor = { key: "", index: 0 };

  /**
   * @param {HTMLElement} root
   * @param {Replay} replay
   * @param {(address: string) => void} follow Called when a field is chosen.
   */
  constructor(root, replay, follow) {
    this.#root = root;
    this.#replay = replay;
    this.#follow = follow;
    this.#body = within(root, ".fields tbody");
    this.#more = within(root, ".more");
    this.#only = /** @type {HTMLInputElement} */ (within(root, ".only"));
    this.search = /** @type {HTMLInputElement} */ (within(root, ".search"));
    for (const filter of [this.search, this.#only]) filter.addEventListener("input", () => this.draw());
    this.#more.addEventListener("click", () => {
      const first = this.#limit;
      this.#limit *= 10;
      this.draw();
      this.#moveTo(first);
    });
    this.#body.addEventListener("keydown", (event) => {
      const offset = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!offset) return;
      event.preventDefault();
      this.#moveTo(this.#fields().findIndex((one) => one.closest("tr")?.matches(":focus-within")) + offset);
    });
  }

  /** Show a step, or the same one again. */
  draw(step = this.#step) {
    if (!step) return;
    this.#step = step;
    const { lists, names } = this.#replay;
    const rows = found(step, lists, this.search.value).filter(
      ({ kind, changed }) => !this.#only.checked || changed || kind === "differs" || kind === "moved",
    );
    const headings = ["Field", ...step.sides.map((side) => exposed(names[side] ?? ""))];
    const hadFocus = this.#body.contains(document.activeElement);
    within(this.#root, ".fields thead tr").replaceChildren(
      ...headings.map((text) => tag("th", { scope: "col" }, text)),
    );
    const why = this.search.value.trim() ? "No field matches." : "Nothing changed.";
    this.#body.replaceChildren(
      ...rows.slice(0, this.#limit).map((row, index) => this.#row(row, index, step.sides)),
      ...(rows.length
        ? []
        : [tag("tr.none", { tabindex: -1 }, tag("td", { colspan: headings.length }, why))]),
    );
    this.#more.hidden = rows.length <= this.#limit;
    this.#more.textContent = `Show more of the ${rows.length.toLocaleString("en")} fields`;
    this.#markTabStop();
    if (hadFocus) this.focus();
  }

  /** Give the focus back to the field that the user was at or, if that is not shown, to the one in its place. */
  focus() {
    this.#markTabStop().focus({ preventScroll: true });
  }

  #fields() {
    return /** @type {HTMLElement[]} */ ([...this.#body.querySelectorAll("button.field")]);
  }

  #markTabStop() {
    const fields = this.#fields();
    const { key, index } = this.#cursor;
    const stop = fields.find((one) => one.dataset.key === key) ?? fields[index] ?? fields.at(-1);
    for (const field of fields) field.tabIndex = field === stop ? 0 : -1;
    return stop ?? within(this.#body, "tr");
  }

  /** @param {number} index */
  #moveTo(index) {
    const field = this.#fields()[index];
    if (!field) return;
    this.#cursor = { key: field.dataset.key ?? "", index };
    this.#markTabStop().focus();
  }

  /** @type {(row: Row, index: number, sides: number[]) => Element} */
  #row = ({ kind, place, name, changed }, index, sides) => {
    const { unit } = this.#replay;
    const choose = () => {
      this.#moveTo(index);
      this.#follow(place.address);
    };
    const field = button(exposed(place.path) || "state", choose, "button.field");
    field.dataset.key = `${kind === "moved" ? kind : ""}${place.address}`;
    const sentence = { moved: place.verdict?.moved, reordered: "Its items have changed places." }[
      String(kind)
    ];
    const remark = { allowed: "allowed to differ", removed: `removed at this ${unit}` }[String(kind)];
    const note = [!sentence && name, remark].filter(Boolean).join(", ");
    const heading = tag(
      "th",
      { scope: "row" },
      field,
      changed && tag("span.dot", { role: "img", "aria-label": `changed at this ${unit}` }, "\u00a0•"),
      note ? tag("small", {}, note) : undefined,
    );
    const pair = kind === "differs" ? place : { values: place.values, verdict: undefined };
    const cells = sentence
      ? [tag("td", { colspan: sides.length }, exposed(sentence))]
      : sides.map((side) => valueCell(pair, side));
    const style = kind === "moved" ? "differs" : kind === "equal" && changed ? "changed" : kind;
    return tag(`tr.${style}`, {}, heading, ...cells);
  };
}
