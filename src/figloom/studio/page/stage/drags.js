// The drags that select, move and add parts.

import { svg } from "../shell/dom.js";
import { SIDES, arrowAcross, dropAt, newDropAt, previewOf, spotOf, stopsOf } from "./drops.js";
import { around, bounding, clamp, encloses, moved, rounded, snapping } from "./geometry.js";
import { holds, isMovable, isNode, isWithin, labelBoxOf, rectangle, shapeOf } from "./parts.js";

/** @import { Drop } from "./drops.js" */
/** @import { Drag, Hand, Outcome } from "./hand.js" */
/** @import { Box, Part, Point } from "../types.js" */
/** @typedef {{ name: string, node: Record<string, unknown> }} Preset */

/** @param {Hand} hand @param {Point} start @param {Part[]} kept @returns {Drag} */
export function framing(hand, start, kept) {
  const { session, parts } = hand;
  const { figure, aspect } = session.state;
  const [across, down] = [figure?.width ?? 1, (figure?.width ?? 1) * aspect];
  return {
    start,
    at(point) {
      if (figure?.can.is_painted) {
        const box = bounding(
          [start, point].map(([x, y]) => [clamp(x, 0, across), clamp(y, 0, down)]),
        );
        /** @type {Box} */
        const region = [box[0] / across, box[1] / down, box[2] / across, box[3] / down];
        const finish = () => box[2] * box[3] && (session.set({ region }), session.compose());
        return { shapes: [rectangle(box, "frame")], finish };
      }
      const box = bounding([start, point]);
      const inside = parts.filter(
        (part) => part.is_seen && (isMovable(part) || !hand.isDiagram) && encloses(box, part.box),
      );
      const held = loose(inside);
      return {
        shapes: [
          rectangle(box, "frame"),
          ...held.map((part) => shapeOf(part, { class: "hovered" })),
        ],
        finish: () => hand.select([...new Set([...kept, ...held])]),
      };
    },
  };
}

/** Without the shapes that another takes along. A canvas gives way to its own. @param {Part[]} all */
export function loose(all) {
  const parts = all.filter(({ is_canvas, shape }) => shape || !is_canvas);
  const outer = parts.filter((part) => !(part.shape && parts.some((each) => holds(each, part))));
  return outer.some(({ shape }) => shape === "box")
    ? outer.filter(({ shape }) => shape !== "arrow")
    : outer;
}

/**
 * The boxes that something may snap to.
 * @param {Hand} hand
 * @param {Part[]} moving
 */
export function landmarks({ parts }, moving) {
  const isFixed = (/** @type {Part} */ part) =>
    (isNode(part) || part.shape === "box") && !isWithin(parts, part, moving);
  return parts.filter((part) => part.is_seen && isFixed(part)).map(({ box }) => box);
}

/** @param {Hand} hand @param {Part[]} nodes @param {Point} start @returns {Drag} */
export function shifting(hand, nodes, start) {
  const boxes = nodes.map((part) => labelBoxOf(part) ?? part.box);
  const others = [around(boxes), ...landmarks(hand, nodes)];
  return {
    start,
    at(point, { reach }) {
      const carried = moved(around(boxes), [point[0] - start[0], point[1] - start[1]]);
      const { step, guides } = snapping(carried, others, reach || 0.05);
      const [x, y] = [0, 1].map((axis) => rounded(point[axis] - start[axis] + step[axis], 2));
      const ways = [
        x && `${rounded(Math.abs(x))} pt ${x < 0 ? "left" : "right"}`,
        y && `${rounded(Math.abs(y))} pt ${y < 0 ? "up" : "down"}`,
      ].filter(Boolean);
      const ids = nodes.map(({ id }) => id);
      return {
        told: ways.length ? `Move ${ways.join(", ")}` : "Stays where it is",
        ghost: { boxes, by: [x, y] },
        shapes: [
          svg("path", { d: guides, class: "guide" }),
          ...boxes.map((box) => rectangle(moved(box, [x, y]), "outline")),
        ],
        finish: () => ways.length && hand.send("Move", { verb: "shift", ids, by: [x, y] }),
      };
    },
  };
}

/** To another place in line or, where there is none, freely.
 * @param {Hand} hand @param {Part[]} chosen @param {Point} start @returns {Drag} */
export function moving(hand, chosen, start) {
  const { parts } = hand;
  const nodes = chosen.filter(
    (part) =>
      !isWithin(
        parts,
        part,
        chosen.filter((each) => each !== part),
      ),
  );
  const freely = shifting(hand, nodes, start);
  const floats = nodes.some(({ values, shape }) => values.anchor || shape);
  return {
    start,
    stops: () => stopsOf(parts, nodes),
    at(point, how) {
      const drop = how.isFree || floats ? null : dropAt(parts, nodes, point);
      if (!drop) return freely.at(point, how);
      return {
        ...previewOf(parts, drop),
        ghost: {
          boxes: nodes.map(({ box }) => box),
          by: [point[0] - start[0], point[1] - start[1]],
        },
        finish: () => move(hand, nodes, drop),
      };
    },
  };
}

/** @param {Hand} hand @param {Part[]} nodes @param {Drop} drop */
export function move(hand, nodes, { side, of }) {
  const ids = nodes.map(({ id }) => id);
  return hand.send("Move", { verb: "move", ids, place: { side, of: of.id } });
}

/** @param {Hand} hand @param {Preset} preset @param {Point} start @returns {Drag} */
export function adding(hand, preset, start) {
  return { start, at: (point) => addition(hand, preset, newDropAt(hand.parts, point)) };
}

/**
 * Between two parts that an arrow joins, the new one becomes a step on the way.
 * @param {Hand} hand
 * @param {Preset} preset
 * @param {Drop | null} drop
 * @param {{ start?: Part, end?: Part }} ends An arrow comes to it from one, or goes to the other.
 * @returns {Outcome}
 */
export function addition(hand, { name, node }, drop, { start, end } = {}) {
  if (!drop) return { shapes: [] };
  const isStep = !drop.of.shape && (node.kind === "box" || node.kind === "op");
  const crossing = isStep ? arrowAcross(hand.parts, drop) : undefined;
  const { from, to } = crossing?.values ?? {};
  const split = (!start || from === start.id) && (!end || to === end.id) ? crossing : undefined;
  const { told, shapes } = previewOf(hand.parts, drop);
  /** @param {Record<string, unknown>} more */
  const add = (more) =>
    hand.send(`Add ${more.label ? `“${more.label}”` : name}`, {
      verb: "add",
      node: { ...node, ...more },
      place: { side: drop.side, of: drop.of.id, at: drop.at },
      start: start?.id,
      end: split ? undefined : end?.id,
      splits: split?.id,
    });
  /** @param {number} axis @param {number} way */
  const steer = (axis, way) =>
    addition(hand, { name, node }, { ...drop, side: SIDES[axis][way] }, { start, end }).finish?.();
  return {
    told: `New ${name.toLowerCase()} ${told[0].toLowerCase()}${told.slice(1)}${split ? ", on the arrow" : ""}`,
    shapes: [...shapes, split && shapeOf(split, { class: "lit" })],
    finish() {
      if (typeof node.label !== "string") return add({});
      hand.type({
        text: node.label,
        at: spotOf(drop),
        isNew: true,
        save: (label) => add({ label }),
        steer: SIDES.flat().includes(drop.side) ? steer : undefined,
      });
    },
  };
}
