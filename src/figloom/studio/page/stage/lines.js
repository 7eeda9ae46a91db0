// Dragging the ends and the stretches of a line in a drawing. No router knows of these.

import { svg } from "../shell/dom.js";
import { AXES, beyond, distance, gapTo, grown, least, snapping, spotIn } from "./geometry.js";
import { rectangle } from "./parts.js";

/** @import { Drag, Hand } from "./hand.js" */
/** @import { Handle } from "./handles.js" */
/** @import { Box, Part, Point } from "../types.js" */
/** @typedef {{ at: Point, verb: string, step: number }} Knot A point of a path, and its step. */

// In points.
const LEVEL = 0.05;
const ROUNDING = 10;
const SHORTEST_RUN = 12;
const CLEARANCE = 0.5;

/** @param {string} course @returns {Knot[]} */
function knotsOf(course) {
  return (course.match(/[MLC][^MLC]+/g) ?? []).flatMap((piece, step) =>
    (piece.match(/-?[\d.]+ -?[\d.]+/g) ?? []).map((pair) => ({
      at: /** @type {Point} */ (pair.split(" ").map(Number)),
      verb: piece[0],
      step,
    })),
  );
}

/** @param {Hand} hand @param {Part} line @returns {Handle[]} */
export function lineHandles(hand, line) {
  const knots = knotsOf(line.course ?? "");
  if (knots.length < 2 || knots.slice(1).some(({ verb }) => verb === "M")) return [];
  /** @param {string} name @param {number[]} held @returns {Handle} */
  function handle(name, ...held) {
    const mean = (/** @type {number} */ axis) =>
      held.reduce((sum, place) => sum + knots[place].at[axis], 0) / held.length;
    const at = /** @type {Point} */ (AXES.map(mean));
    const kind = name.includes("arrow") ? "end" : "bend";
    return { name, kind, at, drag: () => retracing(hand, line, knots, held, at) };
  }
  const inner = knots.flatMap(({ at, verb, step }, place) => {
    if (verb === "L" && distance(at, knots[place - 1].at) >= SHORTEST_RUN)
      return [handle("a stretch", place - 1, place)];
    const isPull = verb === "C" && knots[place + 1]?.step === step && !isCorner(knots, step);
    return isPull ? [handle("a bend", place)] : [];
  });
  return [handle("the arrow's start", 0), handle("the arrow's end", knots.length - 1), ...inner];
}

/** Whether a step is a curve that only rounds a corner. @param {Knot[]} knots @param {number} step */
function isCorner(knots, step) {
  const first = knots.findIndex((knot) => knot.step === step);
  return knots[first].verb === "C" && distance(knots[first - 1].at, knots[first + 2].at) < ROUNDING;
}

/**
 * The knots that go along with those held, on one axis, so that right angles stay right.
 * @param {Knot[]} knots
 * @param {number[]} held
 * @param {number} axis
 */
function followers(knots, held, axis) {
  const [found, last] = [new Set(held), knots.length - 1];
  for (const place of found) {
    for (const next of [place - 1, place + 1].filter((each) => each > 0 && each < last)) {
      const { verb, step } = knots[Math.max(place, next)];
      const isLevel = Math.abs(knots[place].at[axis] - knots[next].at[axis]) < LEVEL;
      const isEnds = place === 0 || place === last;
      if (verb === "C" ? isEnds || isCorner(knots, step) : isLevel) found.add(next);
    }
  }
  return found;
}

/** The nearest point just outside a box. @param {Box} box @param {Point} point @returns {Point} */
function onRim(box, point) {
  const [rim, off] = [grown(box, CLEARANCE), beyond(grown(box, CLEARANCE), point)];
  if (gapTo(rim, point)) return [point[0] - off[0], point[1] - off[1]];
  const sides = AXES.flatMap((axis) =>
    [0, 1].map((end) => /** @type {Point} */ (point.with(axis, spotIn(rim, end, end)[axis]))),
  );
  return least(sides, (side) => distance(side, point)) ?? point;
}

/**
 * An end comes to the rim of a box that it is near. A level stretch moves only across itself.
 * @param {Hand} hand
 * @param {Part} line
 * @param {Knot[]} knots
 * @param {number[]} held
 * @param {Point} start
 * @returns {Drag}
 */
function retracing(hand, line, knots, held, start) {
  const isEnd = held.length === 1 && [0, knots.length - 1].includes(held[0]);
  const going = AXES.map((axis) => followers(knots, held, axis));
  const locked = AXES.find(
    (axis) => held[1] && Math.abs(knots[held[0]].at[1 - axis] - start[1 - axis]) < LEVEL,
  );
  const boxes = hand.parts.filter(({ shape }) => shape === "box");
  const marks = [...knots.map(({ at }) => at), ...boxes.map(({ box }) => spotIn(box))].map(
    (at) => /** @type {Box} */ ([...at, 0, 0]),
  );
  return {
    start,
    at(loose, { reach }) {
      const snap = snapping([...loose, 0, 0], marks, reach);
      /** @type {Point} */
      let point = [loose[0] + snap.step[0], loose[1] + snap.step[1]];
      const found = least(
        boxes.filter(({ box }) => isEnd && reach && gapTo(box, point) <= reach),
        ({ box }) => box[2] * box[3],
      );
      // Within a frame that the line already lies in, only its very edge attracts.
      const isNear = found && distance(onRim(found.box, point), point) <= reach;
      const isFrame = found && knots.every(({ at }) => !gapTo(found.box, at));
      const target = isNear || !isFrame ? found : undefined;
      if (target) point = onRim(target.box, point);
      const by = AXES.map((axis) => (axis === locked ? 0 : point[axis] - start[axis]));
      /** @type {[string, number[][]][]} */
      const course = [];
      knots.forEach(({ at, verb, step }, place) => {
        const to = AXES.map((axis) => at[axis] + (going[axis].has(place) ? by[axis] : 0));
        (course[step] ??= [verb, []])[1].push(to);
      });
      const d = course.map(([verb, points]) => verb + points.join(" ")).join("");
      const told = isEnd ? (held[0] ? "End" : "Start") : "The line passes";
      return {
        told: `${told} ${target ? `at ${target.name}` : "here"}`,
        shapes: [
          target && rectangle(target.box, "lit"),
          svg("path", { d: snap.guides, class: "guide" }),
          svg("path", { d, class: "sketch" }),
        ],
        finish: () =>
          by.some(Boolean) && hand.send("Reroute", { verb: "retrace", id: line.id, course }),
      };
    },
  };
}
