// Building elements as a tree, so that text can only ever be text.

/** @typedef {Node | string | false | undefined} Child */

const DRAWN = new Set(["svg", "path", "line"]);

/**
 * An element. `name` may carry classes, as in `td.value`.
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function tag(name, attributes = {}, ...children) {
  const [kind = "", ...classes] = name.split(".");
  const element = DRAWN.has(kind)
    ? document.createElementNS("http://www.w3.org/2000/svg", kind)
    : document.createElement(kind);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/**
 * A button that calls `action`.
 * @type {(text: string, action: () => void, name?: string) => HTMLElement}
 */
export function button(text, action, name = "button") {
  const element = /** @type {HTMLElement} */ (tag(name, {}, text));
  element.addEventListener("click", action);
  return element;
}

/**
 * The element that the page is known to have.
 * @type {<T extends HTMLElement = HTMLElement>(parent: ParentNode, selector: string) => T}
 */
export const within = (parent, selector) => /** @type {any} */ (parent.querySelector(selector));

/**
 * Copy text, and say on the button how that went.
 * @type {(control: Element, text: string, otherwise: string) => Promise<void>}
 */
export async function copy(control, text, otherwise) {
  const label = control.getAttribute("data-label") ?? control.textContent;
  control.setAttribute("data-label", label);
  try {
    await navigator.clipboard.writeText(text);
    control.textContent = "Copied";
  } catch {
    control.textContent = otherwise;
  }
  setTimeout(() => control.replaceChildren(label), 2000);
}
