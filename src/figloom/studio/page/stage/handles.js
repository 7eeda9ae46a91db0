// What can be taken hold of on the selection, and the figure's lower edge.

import { svg } from "../shell/dom.js";
import { BOX, MIDDLES, arrowHandles, connecting } from "./arrows.js";
import { addition, landmarks } from "./drags.js";
import { SIDES } from "./drops.js";
import { AXES, rounded, snapping, spotIn } from "./geometry.js";
import { lineHandles } from "./lines.js";
import { isMovable, rectangle } from "./parts.js";
import { markHandles } from "./photos.js";

/** @import { Drag, Hand } from "./hand.js" */
/** @import { Box, Part, Point } from "../types.js" */

/**
 * @typedef {object} Handle
 * @property {string} name
 * @property {"size" | "port" | "end" | "bend" | "height"} kind
 * @property {Point} at
 * @property {() => Drag} drag
 * @property {() => unknown} [click]
 * @property {string} [cursor]
 */

const PORT_PIXELS = 19;
const ROOMY_PIXELS = 28;
const SMALLEST = 4;
const LOWEST_FIGURE = 36;
const MILLIMETRE = 72 / 25.4;
/** @type {[name: string, across: number, down: number, cursor: string][]} */
const GRIPS = [
  ["bottom right corner", 1, 1, "nwse"],
  ["right side", 1, 0.5, "ew"],
  ["bottom side", 0.5, 1, "ns"],
  ["bottom left corner", 0, 1, "nesw"],
  ["left side", 0, 0.5, "ew"],
  ["top left corner", 0, 0, "nwse"],
  ["top side", 0.5, 0, "ns"],
  ["top right corner", 1, 0, "nesw"],
];

/** @param {Hand} hand @returns {Handle[]} */
export function handlesOf(hand) {
  const { only, selected, parts } = hand;
  const figure = parts.find(({ role }) => role === "figure");
  const lower = figure && parts.some(({ is_seen }) => is_seen) ? [heightHandle(hand, figure)] : [];
  if (only?.role === "arrow") return [...arrowHandles(hand, only), ...lower];
  if (only?.shape && only.course) return [...lineHandles(hand, only), ...lower];
  if (!only || !isMovable(only)) return lower;
  if (only.shape === "words") return [...ports(hand, only), ...lower];
  const grips = GRIPS.filter(([, ...at]) =>
    AXES.every((axis) => at[axis] !== 0.5 || only.box[axis + 2] > ROOMY_PIXELS * hand.pixel),
  );
  /** @type {Handle[]} */
  const sizes = grips.map(([name, across, down, cursor]) => ({
    name: `the ${name}`,
    kind: "size",
    cursor,
    at: spotIn(only.box, across, down),
    drag: () => sizing(hand, selected, [across, down], true),
  }));
  return [...markHandles(hand, only), ...sizes, ...ports(hand, only), ...lower];
}

/** @param {Hand} hand @param {Part} part @returns {Handle[]} */
function ports(hand, part) {
  return Object.entries(MIDDLES).map(([name, middle], place) => {
    const [x, y] = spotIn(part.box, ...middle);
    const [across, down] = middle.map((share) => (2 * share - 1) * PORT_PIXELS * hand.pixel);
    const side = SIDES[place % 2][Number(place > 1)];
    return {
      name: `an arrow from the ${name}. A click adds a connected box.`,
      kind: "port",
      at: [x + across, y + down],
      drag: () => connecting(hand, part, [x + across, y + down], name),
      click: () => addition(hand, BOX, { side, of: part }, { start: part }).finish?.(),
    };
  });
}

/**
 * @param {Hand} hand
 * @param {Part[]} parts All take the size of the first.
 * @param {Point} grip
 * @param {boolean} byHandle The opposite edges stay. Otherwise a node keeps its middle in line.
 * @returns {Drag}
 */
export function sizing(hand, parts, grip, byHandle) {
  const [{ box }, others] = [parts[0], landmarks(hand, parts)];
  const start = spotIn(box, ...grip);
  /** @type {Box[]} */
  const corners = [box, ...others].flatMap((each) =>
    [0, 1].map((end) => /** @type {Box} */ ([...spotIn(each, end, end), 0, 0])),
  );
  return {
    start,
    at(point, { reach }) {
      /** @type {Box} */
      const sized = [...box];
      /** @type {Record<string, number>} */
      const values = {};
      const { step } = snapping([...point, 0, 0], corners, reach);
      for (const axis of AXES.filter((each) => grip[each] !== 0.5)) {
        const growth = (point[axis] + step[axis] - start[axis]) * (2 * grip[axis] - 1);
        sized[axis + 2] = Math.max(SMALLEST, box[axis + 2] + growth);
        if (!grip[axis]) sized[axis] += box[axis + 2] - sized[axis + 2];
        if (Math.abs(growth) > 0.05) values[axis ? "height" : "width"] = rounded(sized[axis + 2]);
      }
      const corner = spotIn(sized, ...grip);
      return {
        told: `${rounded(sized[2])} × ${rounded(sized[3])} pt`,
        shapes: [
          svg("path", {
            d: snapping([...corner, 0, 0], corners.slice(2), 0.05).guides,
            class: "guide",
          }),
          rectangle(sized, "outline"),
        ],
        finish() {
          if (!Object.keys(values).length) return;
          if (!parts[0].shape && !byHandle) return hand.change(parts, values);
          const by = AXES.map((axis) => rounded(sized[axis] - box[axis], 2));
          return hand.send("Resize", { verb: "set", ids: parts.map(({ id }) => id), values, by });
        },
      };
    },
  };
}

/** A diagram's height is the most that it may take. @param {Hand} hand @param {Part} figure @returns {Handle} */
function heightHandle(hand, figure) {
  const [, , width, height] = figure.box;
  /** @type {Point} */
  const start = [width / 2, height + 34 * hand.pixel];
  /** @param {Point} point */
  function at(point) {
    const wanted = Math.round(
      Math.max(hand.isDiagram ? LOWEST_FIGURE / 2 : LOWEST_FIGURE, height + point[1] - start[1]),
    );
    // A height only limits a diagram. It takes an aspect to make one taller.
    const aspect = wanted > height ? Math.min(10, Math.max(0.1, rounded(width / wanted, 2))) : null;
    return {
      told: `${hand.isDiagram ? "At most " : ""}${wanted} pt high (${Math.round(wanted / MILLIMETRE)} mm)`,
      shapes: [rectangle([0, 0, width, wanted], "outline")],
      finish: () =>
        point[1] !== start[1] &&
        hand.change([figure], { height: wanted, ...(hand.isDiagram ? { aspect } : {}) }),
    };
  }
  return {
    name: "the figure's height",
    kind: "height",
    cursor: "ns",
    at: start,
    drag: () => ({ start, at }),
  };
}

/** @param {Handle} handle @param {number} place */
export function handleShape({ name, kind, at, cursor }, place) {
  const looks = {
    size: () => [rectangle([-3.5, -3.5, 7, 7], { rx: 1.5 })],
    port: () => [svg("circle", { r: 7 }), svg("path", { d: "M-3 0h6M0-3v6" })],
    end: () => [svg("circle", { r: 4.5 })],
    bend: () => [svg("circle", { r: 3.5 })],
    height: () => [rectangle([-20, -2.5, 40, 5], { rx: 2.5 })],
  };
  const reach = rectangle(kind === "height" ? [-30, -8, 60, 16] : [-6, -6, 12, 12], "reach");
  return svg(
    "g",
    {
      transform: `translate(${at})`,
      "data-handle": place,
      "data-name": name,
      "data-cursor": cursor,
    },
    svg("title", {}, `Drag ${name}`),
    svg("g", `grip ${kind}`, reach, looks[kind]()),
  );
}
