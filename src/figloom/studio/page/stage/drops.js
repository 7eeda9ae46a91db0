// Where a part lands if it is let go at a point.

import { capitalized, svg } from "../shell/dom.js";
import { AXES, beyond, gapTo, least, spotIn } from "./geometry.js";
import { axisOf, isNode, isWithin, lineOf, parentOf, rectangle, rootOf, shapeOf } from "./parts.js";

/** @import { Part, Place, Point } from "../types.js" */
/** @typedef {{ side: Place["side"], of: Part, at?: Point }} Drop In a drawing, it may be at a point. */

/** @type {Place["side"][][]} By axis. */
export const SIDES = [
  ["left_of", "right_of"],
  ["above", "below"],
];
// In points.
const FAR = 26;
const SLOT_GAP = 4;
/** How far from a part's middle, as a share of its size, a drop goes across its line. */
const RIM = 0.27;

/**
 * What the eye sees directly in a group, through the rows and columns that only arrange.
 * @param {Part[]} parts
 * @param {Part} group
 * @returns {Part[]}
 */
function membersOf(parts, group) {
  return parts
    .filter((part) => part.parent === group.id && isNode(part) && !part.values.anchor)
    .flatMap((part) => (part.role === "group" && !part.is_seen ? membersOf(parts, part) : [part]));
}

/**
 * Null where the parts that move would keep their place in line, and so are placed freely.
 * @param {Part[]} parts
 * @param {Part[]} moving Empty for a new part.
 * @param {Point} point
 * @returns {Drop | null}
 */
export function dropAt(parts, moving, point) {
  const root = rootOf(parts);
  if (!root) return null;
  const frames = parts.filter((part) => part.role === "group" && part.is_seen);
  const under = frames.filter((part) => !gapTo(part.box, point) && !isWithin(parts, part, moving));
  const frame = under.at(-1) ?? root;
  const members = root.role === "leaf" ? [root] : membersOf(parts, frame);
  if (!members.length) return { side: "into", of: frame };
  const down = beyond(root.box, point)[1];
  const isHome = moving.length > 0 && moving.every((part) => members.includes(part));
  if (Math.abs(down) > FAR) {
    const way = Number(down > 0);
    const isThere = isHome && members.every((m) => moving.includes(m) || lie(moving, m, 1, way));
    return isThere ? null : { side: SIDES[1][way], of: root };
  }

  const inLine = members.filter(({ box }) => beyond(box, point).includes(0));
  const near = least(isHome ? inLine : members, ({ box }) => gapTo(box, point));
  if (!near || moving.includes(near)) return null;
  const isOver = !gapTo(near.box, point);
  const holder = parentOf(parts, near);
  const isInGrid = holder?.kind === "grid" && !(isHome && gapTo(holder.box, point));
  if (near.kind === "spacer" && (isOver || isInGrid)) return { side: "instead_of", of: near };

  const axis = axisTo(parts, near, frame, point);
  const way = Number(point[axis] > spotIn(near.box)[axis]);
  const of = isOver ? near : outermost(parts, near, axis, point);
  const next = neighbourOf(parts, of, axis, way);
  // Outside any line's gaps, a part has only slid, unless it has come round to a side close by.
  const isVague = gapTo(near.box, point) > FAR || lie(moving, near, axis, way);
  if (isHome && !isOver && !next && isVague) return null;
  if (moving.length !== 1 || next !== moving[0]) return { side: SIDES[axis][way], of };
  // It is on that side already, so on top of its neighbour it goes past it.
  return isOver ? { side: SIDES[axis][1 - way], of } : null;
}

/**
 * Where a new part lands. On a drawing it stays where it is let go.
 * @param {Part[]} parts
 * @param {Point} point
 * @returns {Drop | null}
 */
export function newDropAt(parts, point) {
  const isAlone = parts.filter(({ role, values }) => role === "leaf" && !values.anchor).length < 2;
  const of = parts.find(
    ({ is_canvas, shape, box }) =>
      is_canvas && !shape && gapTo(box, point) <= (isAlone ? 2 * FAR : 0),
  );
  return of ? { side: "into", of, at: point } : dropAt(parts, [], point);
}

/**
 * Whether they all lie before a part or, if `way` is 1, after it.
 * @param {Part[]} parts
 * @param {Part} of
 * @param {number} axis
 * @param {number} way
 */
function lie(parts, of, axis, way) {
  return parts.every((part) => {
    const [first, second] = way ? [of.box, part.box] : [part.box, of.box];
    return first[axis] + first[axis + 2] <= second[axis];
  });
}

/**
 * Out of the way of a part's line: below or right of it, unless only the other side is free.
 * @param {Part[]} parts
 * @param {Part} of
 * @returns {Drop}
 */
export function asideOf(parts, of) {
  const joins = (/** @type {number} */ axis, /** @type {number} */ way) =>
    parts.some(({ role, values: { from, to } }) => {
      const other = role === "arrow" && (from === of.id ? to : to === of.id && from);
      const part = parts.find(({ id }) => id === other);
      return part && lie([part], of, axis, way) && !beyond(part.box, spotIn(of.box))[1 - axis];
    });
  const isUpright = joins(1, 0) || joins(1, 1) || axisOf(parentOf(parts, of));
  const axis = joins(0, 0) || joins(0, 1) ? 1 : Number(!isUpright);
  // An empty cell is better than a new line of the grid.
  const cells = parts.filter((part) => part.parent === of.parent && isNode(part) && !part.values.anchor);
  const [columns, at] = [Number(parentOf(parts, of)?.values.columns), cells.indexOf(of)];
  const isOpen = (/** @type {number} */ way) =>
    (axis || (at + way) % columns) && cells[at + (2 * way - 1) * (axis ? columns : 1)]?.kind === "spacer";
  const isBefore = !joins(axis, 0) && (joins(axis, 1) || (isOpen(0) && !isOpen(1)));
  return { side: SIDES[axis][Number(!isBefore)], of };
}

/**
 * Along the line that a part stands in, unless the point is clearly across it.
 * @param {Part[]} parts
 * @param {Part} near
 * @param {Part} frame
 * @param {Point} point
 */
function axisTo(parts, near, frame, point) {
  const along = axisOf(parentOf(parts, near));
  const [across, off, { box }] = [1 - along, beyond(near.box, point), near];
  if (!off[0] && !off[1]) {
    const shares = AXES.map((axis) => Math.abs(point[axis] - spotIn(box)[axis]) / box[axis + 2]);
    return shares[across] > Math.max(RIM, shares[along]) ? across : along;
  }
  if (Math.abs(off[along]) > Math.abs(off[across])) return along;
  // A frame's padding and title leave no room for a second line.
  const end = Number(off[across] > 0);
  const room = Math.abs(spotIn(frame.box, end, end)[across] - spotIn(box, end, end)[across]);
  return frame.is_seen && room < FAR && parentOf(parts, near) === frame ? along : across;
}

/**
 * Beside a column that stands in a row, a part joins the row and not one line of the column.
 * @param {Part[]} parts
 * @param {Part} near
 * @param {number} axis
 * @param {Point} point
 */
function outermost(parts, near, axis, point) {
  const parent = parentOf(parts, near);
  const outer = parent && parentOf(parts, parent);
  if (!parent || !outer || parent.is_seen || axisOf(parent) === axis) return near;
  return axisOf(outer) === axis && beyond(parent.box, point)[axis] ? parent : near;
}

/**
 * The next in its line: before it if `way` is 0, and after it if 1.
 * @param {Part[]} parts
 * @param {Part} part
 * @param {number} axis
 * @param {number} way
 */
export function neighbourOf(parts, part, axis, way) {
  const parent = parentOf(parts, part);
  const isGrid = parent?.kind === "grid";
  if (!isGrid && axisOf(parent) !== axis) return undefined;
  const line = parts.filter(
    (each) => each.parent === part.parent && isNode(each) && !each.values.anchor,
  );
  if (isGrid) {
    const columns = Number(parent.values.columns) || Math.ceil(Math.sqrt(line.length));
    const lineAt = (/** @type {number} */ at) => (axis ? at % columns : Math.floor(at / columns));
    const own = lineAt(line.indexOf(part));
    const cells = line.filter((p, at) => lineAt(at) === own && (p === part || p.kind !== "spacer"));
    return cells[cells.indexOf(part) + 2 * way - 1];
  }
  if (parent?.kind === "flow") line.sort((one, other) => one.box[axis] - other.box[axis]);
  return line[line.indexOf(part) + 2 * way - 1];
}

/**
 * The one arrow that crosses the gap that a new part would fill.
 * @param {Part[]} parts
 * @param {Drop} drop
 */
export function arrowAcross(parts, { side, of }) {
  const axis = SIDES.findIndex((pair) => pair.includes(side));
  const next = axis < 0 ? undefined : neighbourOf(parts, of, axis, SIDES[axis].indexOf(side));
  const arrows = parts.filter(
    ({ role, values }) =>
      role === "arrow" &&
      [of, next].every((end) => end && [values.from, values.to].includes(end.id)),
  );
  return arrows.length === 1 ? arrows[0] : undefined;
}

/** @param {Drop} drop @returns {Point} */
export function spotOf({ side, of: { box }, at }) {
  if (at) return at;
  const axis = SIDES.findIndex((pair) => pair.includes(side));
  const spot = spotIn(box);
  if (axis >= 0) spot[axis] += (SIDES[axis].indexOf(side) - 0.5) * (box[axis + 2] + 2 * SLOT_GAP);
  return spot;
}

/**
 * The line where it would land, the frame that would hold it, and both in words.
 * @param {Part[]} parts
 * @param {Drop} drop
 */
export function previewOf(parts, drop) {
  const { side, of, at } = drop;
  if (at) return { told: "Here", shapes: [rectangle([at[0] - 20, at[1] - 9, 40, 18], "outline")] };
  const isBeside = SIDES.flat().includes(side);
  const frame = lineOf(parts, of)
    .slice(Number(isBeside))
    .find((part) => part.is_seen && !(isBeside && of.shape));
  const [[x, y], [left, top, width, height]] = [spotOf(drop), of.box];
  const d = SIDES[0].includes(side) ? `M${x} ${top}v${height}` : `M${left} ${y}h${width}`;
  const name = of.parent || of.role === "leaf" ? of.name : "everything";
  const place = isBeside
    ? `${side.replace("_", " ")} ${name}`
    : side !== "into" && "in the empty cell";
  const told = [frame && `in ${frame.name}`, place].filter(Boolean).join(", ");
  return {
    told: capitalized(told || "in the figure"),
    shapes: [
      frame && shapeOf(frame, { class: "holder" }),
      isBeside ? svg("path", { d, class: "slot" }) : shapeOf(of, { class: "lit" }),
    ],
  };
}

/**
 * For the keyboard, one point for each place that a part can go.
 * @param {Part[]} parts
 * @param {Part[]} moving
 * @returns {Point[]}
 */
export function stopsOf(parts, moving) {
  const root = rootOf(parts);
  if (!root) return [];
  const others = parts.filter((part) => isNode(part) && !isWithin(parts, part, moving));
  const points = others.flatMap((of) =>
    of.role === "leaf"
      ? [
          [0.1, 0.5],
          [0.5, 0.1],
          [0.5, 0.9],
          [0.9, 0.5],
        ].map((at) => spotIn(of.box, at[0], at[1]))
      : of.is_seen
        ? [spotIn(of.box), ...SIDES.flat().map((side) => spotOf({ side, of }))]
        : [],
  );
  const [[x, top], [, bottom]] = [spotIn(root.box, 0.5, 0), spotIn(root.box, 0.5, 1)];
  points.push([x, top - FAR - 1], [x, bottom + FAR + 1]);
  /** @type {Map<string, Point>} */
  const places = new Map();
  for (const point of points.reverse()) {
    const drop = dropAt(parts, moving, point);
    const key = `${drop?.side} ${drop?.of.id}`;
    if (drop && !(places.has(key) && gapTo(drop.of.box, point))) places.set(key, point);
  }
  return [...places.values()].reverse();
}
