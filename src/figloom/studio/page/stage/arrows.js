// Drawing an arrow, and dragging its ends and bends.

import { svg } from "../shell/dom.js";
import { addition } from "./drags.js";
import { SIDES, newDropAt, spotOf } from "./drops.js";
import { beyond, clamp, distance, gapTo, grown, least, rounded, snapping, spotIn } from "./geometry.js";
import { holds, isEnd, isNode, isWithin, rectangle } from "./parts.js";

/** @import { Drag, Hand } from "./hand.js" */
/** @import { Handle } from "./handles.js" */
/** @import { Box, Part, Point } from "../types.js" */
/** @typedef {{ id: string, name: string, box: Box }} End A part, or a cell of one. */
/** @typedef {{ of: string, side?: string, offset?: Point }} Waypoint */

export const BOX = { name: "Box", node: { kind: "box", label: "Box" } };
/** @type {Record<string, [number, number]>} */
export const MIDDLES = { left: [0, 0.5], top: [0.5, 0], right: [1, 0.5], bottom: [0.5, 1] };
// In points.
const RIM = 5;
const SHORTEST_RUN = 12;

/**
 * The innermost thing that an arrow could end on. A glyph's rim and its captions stand for the whole glyph.
 * @param {Part[]} parts
 * @param {Point} point
 * @param {number} reach
 * @returns {End | undefined}
 */
export function endAt(parts, point, reach = 0) {
  const areas = (/** @type {Part} */ { role, box, words }) => [
    box,
    ...(role === "leaf" ? words.flatMap(({ boxes }) => boxes) : []),
  ];
  const near = parts.filter((part) => isEnd(part) && areas(part).some((box) => gapTo(box, point) <= reach));
  // Words or a picture on a box stand for the box.
  const lieOn = (/** @type {Part} */ part) =>
    part.shape && part.shape !== "box" && near.some((each) => each.shape && holds(each, part));
  const part = least(
    near.filter((each) => !lieOn(each)),
    ({ box }) => box[2] * box[3],
  );
  const isDrawing = part?.kind === "drawing";
  if (!part || (isDrawing && gapTo(grown(part.box, -RIM), point))) return part;
  const cells = Object.entries(part.cells).filter(([, box]) => !gapTo(box, point));
  const [id, box] = least(cells, ([, [, , width, height]]) => width * height) ?? [];
  return id && box ? { id, box, name: `a ${isDrawing ? "shape" : "cell"} of ${part.name}` } : part;
}

/** A new arrow joins a strip or a matrix as a whole. Its end can then be dragged to a cell. @param {Part} part */
export const asWhole = (part) => (["tokens", "matrix"].includes(part.kind) ? { ...part, cells: {} } : part);

/** For the keyboard, a point on each thing that an arrow could end on. @param {Part[]} parts */
function endStops(parts) {
  return parts
    .filter((part) => isEnd(part) && (part.shape ?? "box") === "box")
    .flatMap(({ role, kind, box, cells }) => {
      const inner = Object.values(cells).map((cell) => spotIn(cell));
      /** @type {Point} */
      const rim = [spotIn(box)[0], box[1] - 0.5];
      if (kind === "drawing") return [rim];
      return [role !== "group" && !inner.length ? spotIn(box) : rim, ...inner];
    });
}

/**
 * For the keyboard, the tenths of the side that a point lies on, if that runs along the axis.
 * @param {Part[]} parts
 * @param {Point} point
 * @param {number} axis
 * @returns {Point[]}
 */
function slideStops(parts, point, axis) {
  const { box } = endAt(parts, point, 1) ?? {};
  const across = 1 - axis;
  if (!box || ![0, 1].some((end) => Math.abs(spotIn(box, end, end)[across] - point[across]) < 1))
    return [];
  return Array.from({ length: 9 }, (_, step) => {
    const along = box[axis] + (box[axis + 2] * (step + 1)) / 10;
    return /** @type {Point} */ (point.with(axis, along));
  });
}

/** Where a line from the middle of a box to a point leaves it. @param {Box} box @param {Point} to */
function exit(box, to) {
  const [x, y] = spotIn(box);
  const share = Math.min(1, box[2] / 2 / Math.abs(to[0] - x), box[3] / 2 / Math.abs(to[1] - y));
  return /** @type {Point} */ ([x + share * (to[0] - x), y + share * (to[1] - y)]);
}

/** @param {Point[]} points */
function sketch(points) {
  const [[x, y], tip] = points.slice(-2);
  const angle = Math.atan2(tip[1] - y, tip[0] - x);
  const barbs = [-0.45, 0.45].map(
    (turn) => `M${tip}l${-5 * Math.cos(angle + turn)} ${-5 * Math.sin(angle + turn)}`,
  );
  return svg("path", { d: `M${points.join("L")}${barbs.join("")}`, class: "sketch" });
}

/**
 * Whether a leaf lies straight before a part, or after it if `way` is 1.
 * @param {Part} other
 * @param {Part} part
 * @param {number} axis
 * @param {number} way
 */
function lies({ role, box, shape }, part, axis, way) {
  const off = beyond(box, spotIn(part.box));
  return (role === "leaf" || shape === "box") && !off[1 - axis] && Math.sign(off[axis]) === 1 - 2 * way;
}

/**
 * To another part or, in the open, to a new box.
 * @param {Hand} hand
 * @param {End} source
 * @param {Point} start
 * @param {string} [side] By which it leaves, if the user has chosen one.
 * @returns {Drag}
 */
export function connecting(hand, source, start, side) {
  const [owner] = hand.session.parts([source.id]);
  // From within a small drawing, its other shapes are in reach too.
  const parts = hand.parts.map((part) =>
    owner.shape && [part.id, part.parent].includes(owner.parent)
      ? { ...part, is_canvas: true }
      : asWhole(part),
  );
  const others = parts.filter(
    (part) => !isWithin(parts, owner, [part]) && !(part.shape && (holds(part, owner) || holds(owner, part))),
  );
  return {
    start,
    // Where an arrow key would find no part, it offers a new box.
    stops: () => [
      ...endStops(others),
      ...SIDES.flatMap((pair, axis) =>
        pair
          .filter((_, way) => !others.some((other) => lies(other, owner, axis, way)))
          .map((side) => spotOf({ side, of: owner })),
      ),
    ],
    at(point) {
      const found = endAt(others, point, 1);
      if (found) {
        const first = side ? [spotIn(source.box, ...MIDDLES[side]), start] : [];
        const line = [
          ...(side ? first : [exit(source.box, spotIn(found.box))]),
          exit(found.box, spotIn(source.box)),
        ];
        const gesture = { verb: "connect", start: source.id, end: found.id, from_side: side };
        return {
          told: `Arrow to ${found.name}`,
          shapes: [rectangle(found.box, "lit"), sketch(line)],
          finish: () => hand.send("Draw an arrow", gesture),
        };
      }
      if (!gapTo(owner.box, point)) return { told: "Choose where the arrow ends", shapes: [] };
      const off = beyond(owner.box, point);
      const axis = Number(Math.abs(off[1]) > Math.abs(off[0]));
      const isBeside = !off[1 - axis] && gapTo(owner.box, point) < 60;
      const drop = isBeside
        ? { side: SIDES[axis][Number(off[axis] > 0)], of: owner }
        : newDropAt(parts, point);
      const outcome = addition(hand, BOX, drop, { start: owner });
      return { ...outcome, shapes: [...outcome.shapes, sketch([exit(source.box, point), point])] };
    },
  };
}

/**
 * The ends of an arrow's course, and the corners between.
 * @param {string} course
 * @returns {Point[]}
 */
function cornersOf(course) {
  return (course.match(/[MLC][^MLCZ]+/g) ?? []).flatMap((piece) => {
    const [x, y, ...more] = (piece.match(/-?[\d.]+/g) ?? []).map(Number);
    return [/** @type {Point} */ (more.length ? more.slice(-2) : [x, y])];
  });
}

/** @param {Hand} hand @param {Part} arrow @returns {Handle[]} */
export function arrowHandles(hand, arrow) {
  let points = cornersOf(arrow.course ?? "");
  if (points.length < 2) return [];
  // A block arrow is an outline, which runs out to its tip and back.
  if (arrow.course?.includes("Z"))
    points = [points[0], least(points, (at) => -distance(at, points[0])) ?? points[1]];
  const path = svg("path", { d: arrow.course });
  const [first, last] = [points[0], points[points.length - 1]];
  /** @type {Handle[]} */
  const handles = [
    {
      name: "the arrow's start",
      kind: "end",
      at: first,
      drag: () => ending(hand, arrow, "from", first, last),
    },
    {
      name: "the arrow's end",
      kind: "end",
      at: last,
      drag: () => ending(hand, arrow, "to", last, first),
    },
  ];
  const via = /** @type {Waypoint[]} */ (arrow.values.via ?? []);
  /** @type {Point[][]} The stretches that can be taken hold of. */
  const runs = via.map((waypoint) => [placeOf(hand, waypoint)]);
  points.slice(1).forEach((end, place) => {
    const isLong = distance(points[place], end) >= SHORTEST_RUN;
    // A short piece between two others is a rounded corner.
    if (isLong || points.length === 2 || (place && place < points.length - 2))
      runs.push([points[place], end]);
  });
  for (const run of runs) {
    const [one, other = one] = run;
    const middle = /** @type {Point} */ ([(one[0] + other[0]) / 2, (one[1] + other[1]) / 2]);
    const at = run.length > 1 ? nearestOn(path, middle).point : one;
    if (handles.some((each) => distance(each.at, at) < 7 * hand.pixel)) continue;
    const drag = () => bending(hand, arrow, path, at, run, [first, last]);
    handles.push({
      name: run.length > 1 ? "a bend" : "a waypoint",
      kind: run.length > 1 ? "bend" : "end",
      at,
      drag,
    });
  }
  return handles;
}

/** @param {SVGPathElement} path @param {Point} to */
function nearestOn(path, to) {
  const samples = Array.from({ length: 101 }, (_, step) => {
    const { x, y } = path.getPointAtLength((path.getTotalLength() * step) / 100);
    return { step, point: /** @type {Point} */ ([x, y]) };
  });
  const best = least(samples, ({ point }) => distance(point, to)) ?? samples[0];
  return distance(best.point, to) < 2 ? { ...best, point: to } : best;
}

/** @param {Hand} hand @param {string} reference @returns {Box | undefined} */
function boxOf(hand, reference) {
  const [part] = hand.session.parts([reference]);
  return part && (isNode(part) || part.shape) ? (part.cells[reference] ?? part.box) : undefined;
}

/** @param {Hand} hand @param {Waypoint} waypoint @returns {Point} */
function placeOf(hand, { of, side, offset = [0, 0] }) {
  const [x, y] = spotIn(boxOf(hand, of) ?? [0, 0, 0, 0], ...(MIDDLES[side ?? ""] ?? []));
  return [x + offset[0], y + offset[1]];
}

/**
 * Near a part's rim the arrow keeps that very spot. In its middle, the layout chooses one.
 * @param {Hand} hand
 * @param {Part} arrow
 * @param {"from" | "to"} end
 * @param {Point} drawn
 * @param {Point} other
 * @returns {Drag}
 */
function ending(hand, arrow, end, drawn, other) {
  // A line stops short of its part, under its head.
  const off = beyond(boxOf(hand, String(arrow.values[end])) ?? [...drawn, 0, 0], drawn);
  /** @type {Point} */
  const start = [drawn[0] - off[0], drawn[1] - off[1]];
  const opposite = arrow.values[end === "from" ? "to" : "from"];
  const parts = hand.parts.filter(({ id }) => id !== opposite);
  return {
    start,
    stops: (axis) => [
      ...(axis === undefined ? [] : slideStops(parts, hand.point, axis)),
      ...endStops(parts),
      ...parts
        .filter(({ role, shape }) => role === "leaf" || shape === "box")
        .flatMap(({ box }) => Object.values(MIDDLES).map((at) => spotIn(box, ...at))),
    ],
    at(point, { reach }) {
      const found = endAt(parts, point, RIM);
      /** @param {Point} tip */
      const line = (tip) => sketch(end === "to" ? [other, tip] : [tip, other]);
      if (!found || point === start) return { told: "Move it onto a part", shapes: [line(point)] };
      const { box } = found;
      const sides = Object.entries(MIDDLES).map(([side, middle]) => {
        const axis = middle[0] === 0.5 ? 1 : 0;
        return { side, middle, axis, gap: Math.abs(spotIn(box, ...middle)[axis] - point[axis]) };
      });
      const { side, middle, axis, gap } = least(sides, (each) => each.gap) ?? sides[0];
      const isFixed = gap <= Math.min(RIM, box[axis + 2] / 4) || gapTo(box, point) > 0;
      const length = box[3 - axis];
      const loose = clamp((point[1 - axis] - box[1 - axis]) / length, 0.05, 0.95);
      const share = Math.abs(loose - 0.5) * length <= reach ? 0.5 : rounded(loose, 2);
      const tip = axis ? spotIn(box, share, middle[1]) : spotIn(box, middle[0], share);
      const values = {
        [end]: found.id,
        [`${end}_side`]: isFixed ? side : null,
        [`${end}_at`]: isFixed ? share : null,
        ...(found.id === arrow.values[end] ? {} : { via: null }),
      };
      return {
        told: `${end === "to" ? "End" : "Start"} at ${isFixed ? `the ${side} of ` : ""}${found.name}`,
        shapes: [rectangle(box, "lit"), line(isFixed ? tip : exit(box, other))],
        finish: () => hand.change([arrow], values),
      };
    },
  };
}

/**
 * The arrow will pass the point, in place of the waypoints on the stretch that was taken.
 * @param {Hand} hand
 * @param {Part} arrow
 * @param {SVGPathElement} path
 * @param {Point} start
 * @param {Point[]} run
 * @param {Point[]} ends
 * @returns {Drag}
 */
function bending(hand, arrow, path, start, [one, other = one], [first, last]) {
  const isOnRun = (/** @type {Point} */ at) =>
    distance(one, at) + distance(at, other) < distance(one, other) + 2 * RIM;
  const kept = /** @type {Waypoint[]} */ (arrow.values.via ?? []).filter(
    (each) => !isOnRun(placeOf(hand, each)),
  );
  const { step } = nearestOn(path, start);
  const place = kept.filter((each) => nearestOn(path, placeOf(hand, each)).step < step).length;
  const nodes = [arrow.values.from, arrow.values.to].flatMap((id) => {
    const box = id ? boxOf(hand, String(id)) : undefined;
    return box ? [{ id: String(id), box }] : [];
  });
  /** @type {Box[]} */
  const marks = [start, first, last, ...kept.map((each) => placeOf(hand, each))].map(([x, y]) => [
    x,
    y,
    0,
    0,
  ]);
  return {
    start,
    at(loose, { reach }) {
      const snap = snapping([...loose, 0, 0], marks, reach);
      /** @type {Point} */
      const point = [loose[0] + snap.step[0], loose[1] + snap.step[1]];
      const node = least(nodes, ({ box }) => gapTo(box, point));
      if (!node || distance(point, start) < 0.1) return { shapes: [] };
      const [x, y] = spotIn(node.box);
      const via = kept.toSpliced(place, 0, {
        of: node.id,
        offset: [rounded(point[0] - x), rounded(point[1] - y)],
      });
      return {
        told: "The arrow passes here",
        shapes: [
          svg("path", { d: snap.guides, class: "guide" }),
          sketch([first, ...via.map((each) => placeOf(hand, each)), last]),
        ],
        finish: () => hand.change([arrow], { via, around: null }),
      };
    },
  };
}
