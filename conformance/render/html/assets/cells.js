// The table cells that show the two sides' values at one place.

import { button, tag } from "./dom.js";
import { clipped, spelled } from "./values.js";

/** @import { Pair } from "./places.js" */

/**
 * A cell for one side's value. It is coloured only where the harness found a difference.
 * @type {(pair: Pair, side: number) => Element}
 */
export function valueCell({ values, verdict }, side) {
  const text = spelled(values[side]);
  const { pieces, remark } = verdict?.texts?.[side] ?? { pieces: [clipped(text)], remark: "" };
  const shown = tag("span", {}, ...pieces.map((piece, at) => (at % 2 ? tag("mark", {}, piece) : piece)));
  const cell = tag(verdict?.differs ? `td.${side ? "actual" : "expected"}` : "td", {}, shown);
  if (text !== clipped(text)) {
    const short = [...shown.childNodes];
    const toggle = button("Show all", () => {
      const opening = toggle.ariaExpanded !== "true";
      shown.replaceChildren(...(opening ? [text] : short));
      toggle.ariaExpanded = String(opening);
      toggle.textContent = opening ? "Show less" : "Show all";
    });
    cell.append(toggle);
  }
  if (remark) cell.append(tag("small", {}, remark));
  return cell;
}
