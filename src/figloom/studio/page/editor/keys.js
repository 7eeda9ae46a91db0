// The keys that work anywhere in the editor, and the list of all keys.

import { h, iconButton, menu } from "../shell/dom.js";
import { toast } from "../shell/messages.js";
import { MODIFIER, STAGE_KEYS } from "../stage/hints.js";
import { zoomBy } from "../stage/viewbar.js";

/** @import { Session } from "./session.js" */

const STRAY_MILLISECONDS = 1000;
const KEYS = [
  ["Undo", `${MODIFIER} Z`],
  ["Redo", `${MODIFIER} Shift Z`],
  ["Write a message", "/"],
  ["Go to the figure", "F"],
  ...STAGE_KEYS,
  ["Clear the selection, or leave a view", "Esc"],
  ["Zoom in, out, or to fit", "+ − 0"],
  ["Print size", "P"],
  ["Greyscale", "G"],
  ["Before and after", "C"],
  ["This list", "?"],
];

export function keysMenu() {
  const rows = KEYS.flatMap(([meaning, keys]) => [
    h("dt", {}, meaning),
    h("dd", {}, ...keys.split(" ").map((key) => h("kbd", {}, key))),
  ]);
  const panel = h("div", "panel keys", h("h2", {}, "Keyboard"), h("dl", {}, rows));
  const more = { title: "Keyboard shortcuts (?)", "data-keys": true };
  return menu(iconButton("keyboard", "Keyboard shortcuts", null, more), panel);
}

/** @param {Session} session @param {AbortSignal} signal */
export function listenForKeys(session, signal) {
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const target = /** @type {HTMLInputElement} */ (event.target);
    const isTyping = target.matches("textarea, select, input:not([type=range], [type=color])");
    const isChord = event.ctrlKey || event.metaKey;
    // In an empty box there is no typing to undo, so undo means the figure.
    if (event.defaultPrevented || event.altKey || (isTyping && (target.value || !isChord))) return;
    if (!session.state.figure || document.querySelector(":popover-open")) return;
    const action = (isChord ? chords(session, event) : letters(session))[event.key.toLowerCase()];
    if (action) (event.preventDefault(), action());
    else if (!isChord && /^\p{L}$/u.test(event.key) && target.matches("body, .overlay")) {
      strayedAt = event.timeStamp;
      toast("Nothing is open for typing. Double-click some words, or press / for a message.");
    }
  }
  // After a letter that means nothing, the rest of the word is no run of commands.
  let strayedAt = -Infinity;
  /** @param {KeyboardEvent} event */
  function swallow(event) {
    const isText = event.key.length === 1 || event.key === "Backspace" || event.key === "Enter";
    const isChord = event.ctrlKey || event.metaKey;
    if (!isText || isChord || event.timeStamp - strayedAt > STRAY_MILLISECONDS) return;
    strayedAt = event.key === "Enter" ? -Infinity : event.timeStamp;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("keydown", onkeydown, { signal });
  addEventListener("keydown", swallow, { signal, capture: true });
  addEventListener("pointerdown", () => (strayedAt = -Infinity), { signal, capture: true });
}

/**
 * @param {Session} session
 * @param {KeyboardEvent} event
 * @returns {Record<string, () => unknown>}
 */
function chords(session, { shiftKey }) {
  const undo = () => session.parent !== null && session.send({ kind: "undo" });
  const redo = () => session.canRedo && session.send({ kind: "redo" });
  return { z: shiftKey ? redo : undo, y: redo };
}

/** @param {Session} session @returns {Record<string, () => unknown>} */
function letters(session) {
  const { mode, isGrey, selection, region } = session.state;
  return {
    "/": () => session.compose(),
    "?": () => /** @type {HTMLElement | null} */ (document.querySelector("[data-keys]"))?.click(),
    "+": () => zoomBy(session, 1.25),
    "=": () => zoomBy(session, 1.25),
    "-": () => zoomBy(session, 0.8),
    0: () => session.set({ zoom: null }),
    f: () => /** @type {SVGElement | null} */ (document.querySelector(".overlay"))?.focus(),
    p: () => session.toggle("print"),
    g: () => session.set({ isGrey: !isGrey }),
    c: () => session.state.figure?.versions[1] && session.toggle("compare"),
    escape: () =>
      selection.length || region || mode === "edit"
        ? session.set({ selection: [], region: null, listsProblems: false })
        : session.toggle(mode),
  };
}
