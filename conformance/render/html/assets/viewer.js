// A replay: the step bar, the search, and the table of the step that is shown.

import { button, copy, tag, within } from "./dom.js";
import { matcher, rowElement, rowsOf } from "./fields.js";
import { Timeline } from "./timeline.js";
import { addressOf, changesOf, Trace } from "./trace.js";
import { briefly, clipped, exposed, lookup, spelled } from "./values.js";

/** @import { Row } from "./fields.js" */
/** @import { Chunk, Lists, Step } from "./timeline.js" */

const ROWS_AT_FIRST = 200;
const STEPS_EITHER_SIDE = 12;
const MARKS_ON_THE_SLIDER = 200;

export class Viewer {
  #root;
  /** @type {{ chunks: Chunk[], lists: Lists, names: string[], opening: number | null }} */
  #data;
  #timeline;
  #index = 0;
  /** @type {Step | undefined} */
  #step;
  #rows = ROWS_AT_FIRST;
  /** @type {{ path: string, step: string, trace?: Trace } | undefined} */
  #followed;
  #linkTimer = 0;
  #slider;
  #jump;
  #search;
  #only;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#data = JSON.parse(within(root, "script").textContent);
    this.#timeline = new Timeline(this.#data.chunks);
    /** @type {(name: string) => HTMLInputElement} */
    const input = (name) => within(root, `input.${name}`);
    this.#slider = input("slider");
    this.#jump = input("jump");
    this.#search = input("search");
    this.#only = input("only");
    this.#listen();
    this.#markDifferences();
    const bar = within(root, ".bar");
    new ResizeObserver(() => {
      root.style.setProperty("--bar", `${bar.offsetHeight}px`);
      this.#centre();
    }).observe(bar);
  }

  /**
   * Show what a link names: its `step`, the search `find`, and the `field` that is followed from step `of`.
   * @param {URLSearchParams} link
   */
  async open(link) {
    const step = Number.parseFloat(link.get("step") ?? "");
    this.#search.value = link.get("find") ?? "";
    const index = await this.#timeline.indexOf(Number.isNaN(step) ? (this.#data.opening ?? -Infinity) : step);
    await this.#show(index);
    const path = link.get("field");
    const from = link.has("of") ? await this.#timeline.indexOf(Number(link.get("of"))) : index;
    await (path === null ? this.#unfollow() : this.#follow(path, await this.#timeline.at(from)));
  }

  #listen() {
    for (const move of this.#root.querySelectorAll("[data-move]")) {
      move.addEventListener("click", () => this.#go(this.#index + Number(move.getAttribute("data-move"))));
    }
    this.#slider.addEventListener("input", () => this.#go(this.#slider.valueAsNumber));
    this.#jump.addEventListener("change", async () => {
      if (this.#jump.value) this.#go(await this.#timeline.indexOf(this.#jump.valueAsNumber));
    });
    for (const filter of [this.#search, this.#only])
      filter.addEventListener("input", () => this.#go(this.#index));
    within(this.#root, ".more").addEventListener("click", () => {
      this.#rows *= 10;
      this.#drawRows();
    });
    const link = within(this.#root, ".link");
    link.addEventListener("click", () => {
      this.#writeLink();
      copy(link, location.href, "See the address");
    });
    this.#root.addEventListener("keydown", (event) => {
      const index = this.#index;
      const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: Infinity }[event.key];
      const typing = event.target === this.#search || event.target === this.#jump;
      if (target === undefined || typing || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.#go(target);
    });
  }

  /** @param {number} index */
  async #go(index) {
    await this.#show(index);
    this.#writeLinkSoon();
  }

  /** @param {number} wanted */
  async #show(wanted) {
    const index = Math.max(0, Math.min(wanted, this.#timeline.length - 1));
    this.#index = index;
    this.#root.ariaBusy = "true";
    const first = Math.max(0, index - STEPS_EITHER_SIDE);
    const count = Math.min(index + STEPS_EITHER_SIDE + 1, this.#timeline.length) - first;
    const near = await Promise.all(Array.from({ length: count }, (_, at) => this.#timeline.at(first + at)));
    const step = near[index - first];
    if (index !== this.#index || !step) return; // Another step has been asked for meanwhile.
    const hadFocus = this.#root.contains(document.activeElement);
    this.#step = step;
    this.#slider.valueAsNumber = index;
    this.#jump.value = spelled(step.step);
    within(this.#root, ".steps").replaceChildren(
      ...near.map((one, at) => this.#chip(one ?? step, first + at)),
    );
    within(this.#root, ".caption").replaceChildren(
      tag("b", {}, `Step ${spelled(step.step)}`),
      " ",
      tag("code", {}, step.command === undefined ? "" : spelled(step.command)),
    );
    this.#centre();
    this.#drawRows();
    this.#followed?.trace?.moveTo(index);
    // The button that was pressed may be gone, and the keys must go on working.
    if (hadFocus && !this.#root.contains(document.activeElement)) this.#root.focus({ preventScroll: true });
    this.#root.ariaBusy = "false";
  }

  /** @type {(step: Step, index: number) => Element} */
  #chip = ({ step, command, marks }, index) => {
    const chip = button("", () => this.#go(index), marks.length ? "button.differs" : "button");
    chip.append(
      tag("b", {}, spelled(step)),
      tag("span", {}, command === undefined ? "" : clipped(briefly(command))),
    );
    chip.setAttribute("aria-current", index === this.#index ? "step" : "false");
    chip.setAttribute("tabindex", "-1");
    return chip;
  };

  #centre() {
    const strip = within(this.#root, ".steps");
    const chip = strip.querySelector('[aria-current="step"]');
    if (chip instanceof HTMLElement)
      strip.scrollLeft = chip.offsetLeft - (strip.clientWidth - chip.offsetWidth) / 2;
  }

  #drawRows() {
    if (!this.#step) return;
    const { sides } = this.#step;
    const query = this.#search.value.trim();
    const rows = rowsOf(this.#step, this.#data.lists, query !== "")
      .filter(matcher(query))
      .filter(
        ({ kind, changed }) => !this.#only.checked || changed || kind === "differs" || kind === "moved",
      );
    const headings = ["Field", ...sides.map((side) => exposed(this.#data.names[side] ?? ""))];
    within(this.#root, ".fields thead tr").replaceChildren(
      ...headings.map((text) => tag("th", { scope: "col" }, text)),
    );
    const follow = async (/** @type {Row} */ row) => {
      await this.#follow(row.path, this.#step, row);
      this.#writeLinkSoon();
    };
    const why = query
      ? "No field matches."
      : this.#only.checked
        ? "Nothing changed."
        : "No state was recorded.";
    within(this.#root, ".fields tbody").replaceChildren(
      ...rows.slice(0, this.#rows).map((row) => rowElement(row, sides.length, follow)),
      ...(rows.length ? [] : [tag("tr.none", {}, tag("td", { colspan: headings.length }, why))]),
    );
    const more = within(this.#root, ".more");
    more.hidden = rows.length <= this.#rows;
    more.textContent = `Show more of the ${rows.length.toLocaleString("en")} fields`;
  }

  /** @type {(path: string, step: Step | undefined, row?: Row) => Promise<void>} */
  #follow = async (path, step, row) => {
    if (!step) return;
    const followed = { path, step: spelled(step.step), trace: /** @type {Trace | undefined} */ (undefined) };
    this.#followed = followed;
    const isExtra = (row ? row.values[0] : lookup(step.state, path)) === undefined;
    const state = row?.kind === "removed" ? step.before : isExtra ? step.actual : step.state;
    const { address, name } = addressOf(state, path, this.#data.lists);
    const panel = within(this.#root, ".trace");
    panel.replaceChildren(tag("p.muted", {}, `Following ${name}…`));
    panel.hidden = false;
    if (row) panel.scrollIntoView({ block: "nearest" });
    const changes = await changesOf(this.#timeline, address);
    if (this.#followed !== followed) return;
    const sides = step.sides.map((side) => this.#data.names[side] ?? "");
    const close = () => {
      this.#unfollow();
      this.#writeLinkSoon();
    };
    followed.trace = new Trace(
      { name, changes, length: this.#timeline.length, sides },
      { go: (index) => this.#go(index), close },
    );
    followed.trace.moveTo(this.#index);
    panel.replaceChildren(...followed.trace.elements);
  };

  #unfollow() {
    this.#followed = undefined;
    within(this.#root, ".trace").hidden = true;
  }

  /** Paint the slider's track red where the states differ. */
  #markDifferences() {
    const count = Math.min(MARKS_ON_THE_SLIDER, this.#timeline.length);
    const red = new Set(
      this.#timeline.differing.map((index) => Math.floor((index * count) / this.#timeline.length)),
    );
    const stops = Array.from(
      { length: count },
      (_, at) => `var(${red.has(at) ? "--bad" : "--line"}) 0 ${((at + 1) * 100) / count}%`,
    );
    this.#slider.style.setProperty("--marks", `linear-gradient(to right, ${stops.join()})`);
  }

  /** Browsers limit how often the address may change. */
  #writeLinkSoon() {
    clearTimeout(this.#linkTimer);
    this.#linkTimer = setTimeout(() => this.#writeLink(), 150);
  }

  #writeLink() {
    const link = new URLSearchParams();
    const failure = this.#root.closest(".failure")?.id.replace("failure-", "");
    if (failure && failure !== "1") link.set("failure", failure);
    link.set("step", spelled(this.#step?.step));
    if (this.#search.value) link.set("find", this.#search.value);
    if (this.#followed) link.set("field", this.#followed.path);
    if (this.#followed && this.#followed.step !== link.get("step")) link.set("of", this.#followed.step);
    history.replaceState(null, "", `#${link}`);
  }
}
