// A replay: moving between its steps, following a field, and the link to what is shown.

import { button, copy, tag, within } from "./dom.js";
import { addressOf } from "./places.js";
import { FieldTable } from "./table.js";
import { Timeline } from "./timeline.js";
import { changesOf, Trace } from "./trace.js";
import { briefly, clipped, spelled } from "./values.js";

/** @import { Chunk, Lists, Step } from "./timeline.js" */

/**
 * @typedef {object} Replay What viewer.py puts in the page.
 * @property {Chunk[]} chunks
 * @property {Lists} lists
 * @property {string[]} names Of the expected side and the actual one.
 * @property {"step" | "tick"} unit What the steps' numbers count.
 * @property {number | null} failing The number at which it failed, if it did.
 */

/** Enough buttons to fill the widest step bar. */
const STEPS_EITHER_SIDE = 12;
/** A single step that differs is then still a few pixels wide. */
const MARKS_ON_THE_SLIDER = 200;
/** Browsers limit how often the address may change. */
const LINK_DELAY_MS = 150;

/** The controls and tables of one replay, within the element that viewer.py made for it. */
export class Viewer {
  #root;
  /** @type {Replay} */
  #replay;
  #timeline;
  #table;
  #slider;
  #jump;
  #index = 0;
  /** The number of the step that is shown and, in a tick of several commands, which of them it is. */
  #position = { number: "", command: 0 };
  /** @type {{ address: string, trace?: Trace } | undefined} */
  #followed;
  #linkTimer = 0;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#replay = JSON.parse(within(root, "script").textContent);
    this.#timeline = new Timeline(this.#replay.chunks);
    this.#table = new FieldTable(root, this.#replay, (address) => {
      this.#follow(address);
      this.#writeLinkSoon();
    });
    this.#slider = /** @type {HTMLInputElement} */ (within(root, ".slider"));
    this.#jump = /** @type {HTMLInputElement} */ (within(root, ".jump"));
    this.#listen();
    this.#markDifferences();
    // The style sheet keeps the focused field clear of these two, which stick to the window's edges.
    for (const name of ["bar", "trace"]) {
      const panel = within(root, `.${name}`);
      new ResizeObserver(() => {
        root.style.setProperty(`--${name}`, `${panel.offsetHeight}px`);
        this.#centre();
      }).observe(panel);
    }
  }

  /**
   * Show what a link names: the `step`, or the `tick` and its `command`, the search `find`, and the `field`.
   * @param {URLSearchParams} link
   */
  async open(link) {
    const asked = Number.parseFloat(link.get("tick") ?? link.get("step") ?? "");
    const number = Number.isNaN(asked) ? (this.#replay.failing ?? -Infinity) : asked;
    const command = Number.parseInt(link.get("command") ?? "", 10);
    this.#table.search.value = link.get("find") ?? "";
    const timeline = this.#timeline;
    await this.#show(
      command ? (await timeline.lastAt(number - 1)) + command : await timeline.indexOf(number),
    );
    const [field, step] = [link.get("field"), await timeline.at(this.#index)];
    if (field === null || !step) this.#unfollow();
    else await this.#follow(addressOf(step, field, this.#replay.lists));
  }

  #listen() {
    for (const move of this.#root.querySelectorAll("[data-move]")) {
      move.addEventListener("click", () => this.#go(this.#index + Number(move.getAttribute("data-move"))));
    }
    this.#slider.addEventListener("input", () => this.#go(this.#slider.valueAsNumber));
    this.#jump.addEventListener("change", async () => {
      if (this.#jump.value) this.#go(await this.#timeline.indexOf(this.#jump.valueAsNumber));
    });
    this.#table.search.addEventListener("input", () => this.#writeLinkSoon());
    const link = within(this.#root, ".link");
    link.addEventListener("click", () => {
      this.#writeLink();
      copy(link, location.href, "See the address");
    });
    this.#root.addEventListener("keydown", (event) => {
      const typing = event.target === this.#table.search || event.target === this.#jump;
      if (typing || event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key === "Escape") this.#close();
      const index = this.#index;
      const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: Infinity }[event.key];
      if (target === undefined) return;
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
    const timeline = this.#timeline;
    const index = Math.max(0, Math.min(wanted, timeline.length - 1));
    this.#index = index;
    this.#root.ariaBusy = "true";
    const first = Math.max(0, index - STEPS_EITHER_SIDE);
    const count = Math.min(index + STEPS_EITHER_SIDE + 1, timeline.length) - first;
    const near = await Promise.all(Array.from({ length: count }, (_, at) => timeline.at(first + at)));
    const step = near[index - first];
    if (!step) return;
    const number = spelled(step.number);
    const [before, last] = [await timeline.lastAt(Number(number) - 1), await timeline.lastAt(Number(number))];
    if (index !== this.#index) return; // Another step has been asked for meanwhile.
    const command = last - before > 1 ? index - before : 0;
    this.#position = { number, command };
    const title = `${this.#replay.unit === "tick" ? "Tick" : "Step"} ${number}`;
    this.#slider.valueAsNumber = index;
    this.#slider.ariaValueText = title;
    this.#jump.value = number;
    within(this.#root, ".caption").replaceChildren(
      tag("b", {}, title),
      command ? `, command ${command} of ${last - before} ` : " ",
      tag("code", {}, step.command === undefined ? "" : spelled(step.command)),
    );
    const strip = within(this.#root, ".steps");
    const hadFocus = strip.contains(document.activeElement);
    strip.replaceChildren(...near.map((one, at) => this.#stepButton(one ?? step, first + at)));
    if (hadFocus) within(strip, '[aria-current="step"]').focus({ preventScroll: true });
    this.#centre();
    this.#table.draw(step);
    this.#followed?.trace?.moveTo(index);
    this.#root.ariaBusy = "false";
  }

  /** @type {(step: Step, index: number) => Element} */
  #stepButton = ({ number, command, verdict }, index) => {
    // Where no state differs, something else failed: a digest, the legal moves or an invariant.
    const red = this.#timeline.differing.length ? verdict?.differs : number === this.#replay.failing;
    const element = button("", () => this.#go(index), red ? "button.differs" : "button");
    element.append(
      tag("b", {}, spelled(number)),
      tag("span", {}, command === undefined ? "" : clipped(briefly(command))),
    );
    element.ariaCurrent = index === this.#index ? "step" : "false";
    element.tabIndex = -1;
    return element;
  };

  #centre() {
    const strip = within(this.#root, ".steps");
    const current = strip.querySelector('[aria-current="step"]');
    if (current instanceof HTMLElement)
      strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
  }

  /** @param {string} address */
  async #follow(address) {
    const followed = { address, trace: /** @type {Trace | undefined} */ (undefined) };
    this.#followed = followed;
    const panel = within(this.#root, ".trace");
    panel.replaceChildren(tag("p.muted", {}, "Reading the replay…"));
    panel.hidden = false;
    const changes = await changesOf(this.#timeline, address, this.#replay.lists);
    if (this.#followed !== followed) return;
    followed.trace = new Trace({ address, changes, length: this.#timeline.length }, this.#replay, {
      go: (index) => this.#go(index),
      close: () => this.#close(),
    });
    followed.trace.moveTo(this.#index);
    panel.replaceChildren(...followed.trace.elements);
    this.#root.style.setProperty("--trace", `${panel.offsetHeight}px`);
    this.#root.querySelector(".fields :focus")?.scrollIntoView({ block: "nearest" });
  }

  #close() {
    if (within(this.#root, ".trace").contains(document.activeElement)) this.#table.focus();
    this.#unfollow();
    this.#writeLinkSoon();
  }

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

  #writeLinkSoon() {
    clearTimeout(this.#linkTimer);
    this.#linkTimer = setTimeout(() => this.#writeLink(), LINK_DELAY_MS);
  }

  #writeLink() {
    const link = new URLSearchParams();
    const failure = this.#root.closest(".failure")?.id.replace("failure-", "");
    if (failure && failure !== "1") link.set("failure", failure);
    link.set(this.#replay.unit, this.#position.number);
    if (this.#position.command) link.set("command", String(this.#position.command));
    if (this.#table.search.value) link.set("find", this.#table.search.value);
    if (this.#followed) link.set("field", this.#followed.address);
    // Within a value these two need no escape, and the link is easier to read without.
    history.replaceState(null, "", `#${String(link).replaceAll("%2F", "/").replaceAll("%3D", "=")}`);
  }
}
