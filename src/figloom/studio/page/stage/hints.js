// The keys of the stage: all of them for the list of keys, and those that matter now for the hint.

import { fill, h } from "../shell/dom.js";
import { isMovable, isNode, labelBoxOf } from "./parts.js";

/** @import { Hand } from "./hand.js" */

export const MODIFIER = /Mac/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export const STAGE_KEYS = [
  ["Select the next or previous part", "Tab"],
  ["Keep it selected, and go on", "Space"],
  ["Add a part", "N"],
  ["Add a connected box, on any side", "B →"],
  ["Add an input from the side", "Shift B"],
  ["Reverse an arrow", "V"],
  ["Draw an arrow from it", "A"],
  ["Retype it, and its next words", "Enter Tab"],
  ["Nudge it, or by 10 pt with Shift", "→"],
  ["Resize it", `${MODIFIER} →`],
  ["Move it past its neighbour", "Alt →"],
  ["Move it to another place", "M"],
  ["Hold the next handle, or the height", "H"],
  ["Colours", "K"],
  ["Group, align, crop and the rest", "E"],
  ["Its fields", "I"],
  ["Remove it", "Delete"],
];

/** @param {string} keys */
export const keyCaps = (keys) =>
  keys.split(" ").map((key) => h("kbd", {}, key === "Ctrl" ? MODIFIER : key));

/** @param {Hand} hand @returns {string[]} Each is keys, a colon, and their meaning. */
function keysNow({ drag, selected, isDiagram }) {
  if (drag)
    return [
      drag.stops ? "→ Tab:choose a place" : "→:move, 10 pt with Shift",
      "Enter:let go",
      "H:next handle",
      "Esc:cancel",
    ];
  if (!selected.length)
    return [
      "Tab:select",
      ...(isDiagram ? ["N:add a part"] : []),
      "H:height",
      "I:fields",
      "Esc Tab:leave",
    ];
  if (!isDiagram) return ["Tab:next", "Space:several", "Enter:retype", "K:colour", "I:fields"];
  const own = selected.some(isNode)
    ? ["→:nudge", "M:move", "A:arrow", "B:box", "Shift B:input", "N:add"]
    : selected.some(({ shape }) => shape)
      ? ["→:nudge", ...(selected[0].course ? ["H:ends and bends"] : ["A:arrow", "B:box"])]
      : selected.some(({ role }) => role === "arrow")
        ? ["H:ends and bends", "V:reverse", ...(selected.some(labelBoxOf) ? ["→:nudge label"] : [])]
        : [];
  return ["Tab:next", "Space:several", "Enter:retype", ...own, "K:colour", "I:fields", "E:more"];
}

/** @param {Hand} hand */
function advice({ state, selected, only, isDiagram }) {
  if (state.tool) return `${state.tool.told}. Esc cancels.`;
  if (!isDiagram || (only?.role === "mark" && !only.shape)) return "";
  if (only?.shape && only.course) return "Drag it, its ends or one of its stretches.";
  if (state.isDragging) return "Alt places freely. Esc cancels.";
  if (only && labelBoxOf(only)) return "Drag its ends, its bends and its label.";
  if (only?.role === "arrow") return "Drag its ends and bends. Double-click to label it.";
  if (only?.role === "overlay") return `Double-click to ${only.label ? "retype its" : "give it a"} title.`;
  return selected.some(isMovable)
    ? "Drag ⊕ for an arrow, or click it for a new box. Shift-click for several."
    : "";
}

/** The keys show only while the keyboard is in use. @param {Hand} hand */
export function hintLine(hand) {
  const [keys, words] = [h("p", "for-keys"), h("p", "for-pointer")];
  function show() {
    const hints = keysNow(hand).map((each) => each.split(":"));
    fill(
      keys,
      hints.map(([caps, meaning]) => h("span", {}, keyCaps(caps), meaning)),
    );
    keys.hidden = Boolean(hand.state.tool) || !hand.parts.length;
    words.textContent = advice(hand);
  }
  hand.follow(show);
  hand.watch(({ tool, isDragging }) => [tool?.told, isDragging], show);
  return h("div", "advice", keys, words);
}
