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

/** `#failure-2` opens that failure, and `#failure=2&step=40` a step of its replay. */
async function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const card = document.getElementById(
    link.has("step") ? `failure-${link.get("failure") ?? 1}` : location.hash.slice(1),
  );
  card?.setAttribute("open", "");
  const root = (card ?? document).querySelector(".viewer");
  if (!(root instanceof HTMLElement)) return;
  root.focus({ preventScroll: true });
  await openViewer(root, link.has("step") ? link : undefined);
  if (link.has("step")) root.scrollIntoView();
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

// A failure that is closed unpacks nothing until it is opened.
for (const root of document.querySelectorAll("div")) {
  if (!root.matches(".viewer")) continue;
  const card = root.closest("details");
  card?.addEventListener("toggle", () => card.open && openViewer(root));
  if (!card || card.open) openViewer(root);
}
