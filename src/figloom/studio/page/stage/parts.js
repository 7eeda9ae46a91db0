// The parts of a figure: how they are related, and their shapes on the overlay.

import { capitalized, svg } from "../shell/dom.js";
import { around, encloses, grown } from "./geometry.js";

/** @import { Attributes } from "../shell/dom.js" */
/** @import { Box, Part } from "../types.js" */

const HALO = 1.5;

/** @param {Box} box @param {Attributes | string} attributes */
export function rectangle([x, y, width, height], attributes) {
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  return svg("rect", { x, y, width, height, ...named });
}

/** @param {Part} part @param {Attributes} attributes */
export function shapeOf({ id, kind, role, box, course, area }, attributes) {
  const named = { "data-id": id, "data-kind": kind, ...attributes };
  if (!course && !area) return rectangle(grown(box, HALO), { rx: 2, ...named });
  if (role !== "mark" || kind === "edge") return svg("path", { d: course, ...named });
  // An inner picture clips a series to its panel, as the plot does.
  const [x, y, width, height] = grown(box, 2 * HALO);
  const frame = { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` };
  const shapes = [
    course && svg("path", { d: course }),
    area && svg("path", { d: area, class: "area" }),
  ];
  return svg("svg", { ...frame, ...named }, shapes);
}

/** Whether it has a place among the rows and columns. @param {Part} part */
export const isNode = ({ role, parent }) =>
  parent !== null && (role === "leaf" || role === "group");

/** A shape of a drawing has no place in line, and moves freely. @param {Part} part */
export const isMovable = (part) => isNode(part) || Boolean(part.shape);

/** Whether an arrow can end on it. @param {Part} part */
export const isEnd = (part) => 
  part.shape ? part.is_canvas && !part.course : isNode(part) && part.is_seen && !part.is_canvas;

/** Where an arrow's label is drawn. It is all of an arrow that can be shifted. @param {Part} part */
export const labelBoxOf = ({ role, words }) =>
  role === "arrow" && words[0]?.boxes.length ? around(words[0].boxes) : undefined;

/** @param {Part} part */
export const isPointable = ({ is_seen, kind }) => is_seen || kind === "spacer";

/** @param {Part} part */
export const isSeen = ({ is_seen }) => is_seen;

/** @param {Part} part @param {string} field */
export const offers = ({ role, fields }, field) => fields?.includes(field) ?? role !== "figure";

/** @param {Part[]} parts @param {Part} part */
export const parentOf = (parts, part) => parts.find(({ id }) => id === part.parent);

/**
 * The part, and the groups around it from the inside out.
 * @param {Part[]} parts
 * @param {Part} part
 * @returns {Part[]}
 */
export function lineOf(parts, part) {
  const parent = parentOf(parts, part);
  return [part, ...(parent ? lineOf(parts, parent) : [])];
}

/** @param {Part[]} parts @param {Part} inner @param {Part[]} outers */
export const isWithin = (parts, inner, outers) =>
  lineOf(parts, inner).some(({ id }) => outers.some((outer) => outer.id === id));

/** Whether it is the other's group, or a shape that the other lies on. @param {Part} outer @param {Part} inner */
export const holds = (outer, inner) =>
  outer.id === inner.parent ||
  (outer !== inner && outer.shape === "box" && encloses(outer.box, inner.box));

/** @param {Part[]} parts */
export const rootOf = (parts) =>
  parts.find(({ role, parent }) => !parent && (role === "group" || role === "leaf"));

/** The axis along which a group's children follow each other. @param {Part | undefined} group */
export function axisOf(group) {
  const isUpright = /up|down/.test(String(group?.values.direction));
  return group?.kind === "column" || group?.kind === (isUpright ? "flow" : "lanes") ? 1 : 0;
}

/** @param {Part} part */
export const titleOf = ({ name }) =>
  capitalized(name.replace(/^the /, "").replace(/^"(.*)"$/, "$1"));
