// The page says all that was found without this script, which adds the replays and the copying.

import { copy, within } from "./dom.js";
import { Viewer } from "./viewer.js";

/** @type {Map<HTMLElement, Viewer>} */
const viewers = new Map();

/** @type {(root: HTMLElement, link?: URLSearchParams) => Promise<void>} */
async function openViewer(root, link) {
  const known = viewers.get(root);
  const viewer = known ?? new Viewer(root);
  viewers.set(root, viewer);
  if (link || !known) await viewer.open(link ?? new URLSearchParams());
}

/**
 * Open whatever is folded around an element.
 * @param {Element | null} element
 */
function unfold(element) {
  for (let at = element; at; at = at.parentElement) if (at instanceof HTMLDetailsElement) at.open = true;
}

/** `#failure-2` opens that part of the page, and `#failure=2&step=40` a step of that failure's replay. */
async function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const unit = ["tick", "step"].find((name) => link.has(name));
  const part = document.getElementById(unit ? `failure-${link.get("failure") ?? 1}` : location.hash.slice(1));
  unfold(part);
  if (!unit) return part?.scrollIntoView();
  // A failure of `verify` may have two replays: its match by ticks, and a shrunk case by steps.
  const roots = [...(part ?? document).querySelectorAll("div")].filter((one) => one.matches(".viewer"));
  const root = roots.find((one) => one.dataset.unit === unit) ?? roots[0];
  if (!root) return;
  unfold(root);
  root.focus({ preventScroll: true });
  await openViewer(root, link);
  root.scrollIntoView();
}

/**
 * A page that was opened from a disk knows where it is, so its command works without moving it.
 * @param {Element} name
 */
function nameThisFile(name) {
  const path = decodeURIComponent(location.pathname);
  if (/^\/[a-z]:/i.test(path)) name.textContent = `"${path.slice(1)}"`;
  else name.textContent = /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

if (location.protocol === "file:" && !location.host)
  document.querySelectorAll(".this-file").forEach(nameThisFile);

for (const box of document.querySelectorAll(".reproduce:has(code)")) {
  const [control, command] = [within(box, "button"), within(box, "code")];
  control.addEventListener("click", () => {
    getSelection()?.selectAllChildren(command);
    copy(control, command.textContent, "Selected");
  });
}

addEventListener("hashchange", followLink);
followLink();

// A replay that is folded away unpacks nothing until it is shown.
function openVisibleViewers() {
  for (const root of document.querySelectorAll("div")) {
    if (root.matches(".viewer:not(details:not([open]) *)")) openViewer(root);
  }
}
addEventListener("toggle", openVisibleViewers, { capture: true });
openVisibleViewers();

// Until something has the focus, the left and right arrow keys belong to the first replay.
addEventListener("keydown", (event) => {
  const [root] = viewers.keys();
  if (event.target !== document.body || !["ArrowLeft", "ArrowRight"].includes(event.key) || !root) return;
  root.focus({ preventScroll: true });
  root.dispatchEvent(new KeyboardEvent("keydown", event));
});
