// The pointer on the figure.

import { framing, moving, shifting } from "./drags.js";
import { gapTo } from "./geometry.js";
import { handlesOf } from "./handles.js";
import { retype } from "./label.js";
import { isMovable, isNode, isWithin, labelBoxOf, lineOf, shapeOf } from "./parts.js";

/** @import { Drag, Hand } from "./hand.js" */
/** @import { Handle } from "./handles.js" */
/** @import { Part } from "../types.js" */

const SLACK_PIXELS = 4;
const DOUBLE_MILLISECONDS = 500;

/** @param {MouseEvent} one @param {MouseEvent} other */
export const hasLeft = (one, other) => Math.hypot(one.x - other.x, one.y - other.y) > SLACK_PIXELS;

/** @param {Hand} hand @param {SVGSVGElement} overlay */
export function listenForPointing(hand, overlay) {
  /** @type {{ event: PointerEvent, part?: Part, handle?: Handle, isOnWords: boolean, hasMoved?: boolean } | null} */
  let press = null;

  /** @type {PointerEvent | null} */
  let clicked = null;

  /** @param {MouseEvent} event */
  function hitAt({ x, y }) {
    const under = document.elementsFromPoint(x, y);
    /** @param {string} selector @param {string} name */
    const read = (selector, name) =>
      under
        .map((each) => each.closest(selector))
        .find(Boolean)
        ?.getAttribute(name);
    const [id, words] = ["id", "words"].map((name) => read(".hits [data-id]", `data-${name}`));
    const part = hand.parts.find((each) => each.id === id);
    return { part, words, handle: read("[data-handle]", "data-handle") };
  }

  overlay.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const { part, words, handle } = hitAt(event);
    // The first half of a double click may have put a handle under the pointer.
    const isSecond =
      clicked &&
      !hasLeft(clicked, event) &&
      event.timeStamp - clicked.timeStamp < DOUBLE_MILLISECONDS;
    const held = handle ? handlesOf(hand)[Number(handle)] : undefined;
    press = {
      event,
      part: reached(hand, part),
      isOnWords: Boolean(words),
      handle: held && isSecond ? { ...held, click: undefined } : held,
    };
    overlay.setPointerCapture(event.pointerId);
  });
  overlay.addEventListener("pointermove", (event) => {
    if (press && !press.hasMoved && hasLeft(press.event, event)) {
      press.hasMoved = true;
      const drag = hand.drag ?? dragFrom(hand, press);
      if (drag) hand.begin(drag);
    }
    if (hand.drag) return hand.aim(hand.pointOf(event), event);
    const hit = hitAt(event);
    const part = reached(hand, hit.part);
    const moves = part && (isMovable(part) || (hit.words && labelBoxOf(part)));
    overlay.dataset.over = part ? (moves ? "node" : "part") : "";
    if (!hand.outcome) hand.paint(part ? { shapes: [shapeOf(part, { class: "hovered" })] } : null);
  });
  overlay.addEventListener("pointerup", (event) => {
    const was = press;
    press = null;
    if (!was) return;
    if (hand.drag) {
      hand.aim(hand.pointOf(event), event);
      hand.drop();
    } else if (!was.hasMoved) click(hand, was);
    clicked = was.hasMoved ? null : event;
  });
  overlay.addEventListener("dblclick", (event) => {
    const { part, words } = hitAt(event);
    // In a plot, a tick or a bar is not the label of the axis or the series.
    if (part && (words || (part.role !== "mark" && part.kind !== "drawing"))) retype(hand, part, Number(words));
  });
  overlay.addEventListener("pointercancel", () => ((press = null), hand.cancel()));
  overlay.addEventListener("pointerleave", () => hand.outcome || hand.paint(null));
}

/**
 * What lies in a panel or a small drawing is reached once that is selected.
 * @param {Hand} hand
 * @param {Part | undefined} part
 */
function reached({ parts, selected }, part) {
  const owner = part?.role === "mark" && !part.is_canvas ? lineOf(parts, part).find(isNode) : undefined;
  return owner && !selected.some((each) => isWithin(parts, each, [owner])) ? owner : part;
}

/** @param {Hand} hand @param {{ event: PointerEvent, part?: Part, handle?: Handle }} press */
function click(hand, { event, part, handle }) {
  const { tool } = hand.state;
  if (tool) {
    // The drag now follows the pointer, and a second click ends it.
    const drag = tool.from(hand.pointOf(event));
    if (!drag) return hand.cancel();
    hand.begin(drag);
    return tool.isClick && hand.drop();
  }
  if (handle) return handle.click?.();
  const kept = event.shiftKey || event.ctrlKey || event.metaKey ? hand.selected : [];
  const others = kept.filter(({ id }) => id !== part?.id);
  hand.select(part && others.length === kept.length ? [...kept, part] : others);
}

/**
 * @param {Hand} hand
 * @param {{ event: PointerEvent, part?: Part, handle?: Handle, isOnWords: boolean }} press
 * @returns {Drag | null}
 */
function dragFrom(hand, { event, part: pressed, handle, isOnWords }) {
  const [start, { parts, selected, state }] = [hand.pointOf(event), hand];
  const under = selected.find(({ role, box }) => role === "leaf" && !gapTo(box, start));
  const held = pressed?.role === "arrow" ? under : parts.find(({ id }) => id === pressed?.id);
  const owner = held?.role === "mark" ? lineOf(parts, held).find(isNode) : held;
  // While a drawing itself is selected, a drag moves all of it.
  const part = held?.shape && !selected.some(({ id }) => id === owner?.id) ? held : owner;
  if (state.tool) return state.tool.from(start);
  if (handle) return handle.drag();
  if (pressed && isOnWords && labelBoxOf(pressed) && !event.shiftKey) {
    hand.select([pressed]);
    return shifting(hand, [pressed], start);
  }
  const isGround = part?.is_canvas && !part.shape && !selected.includes(part);
  if (!part || !isMovable(part) || event.shiftKey || isGround)
    return framing(hand, start, event.shiftKey ? selected : []);
  // What lies in a selected group moves by itself, unless several things are selected.
  if (selected.length < 2 || !isWithin(parts, part, selected)) hand.select([part]);
  return moving(hand, hand.selected.filter(part.shape ? isMovable : isNode), start);
}
