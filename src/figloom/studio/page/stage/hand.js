// What the user has in hand on the stage: a drag, a tool or words, and the gestures on their way.
// The pointer and the keyboard steer the same drags.

import { Store } from "../shell/store.js";
import { holds, isPointable, isSeen } from "./parts.js";

/** @import { Session } from "../editor/session.js" */
/** @import { Box, Gesture, Part, Point } from "../types.js" */

/**
 * What letting go at a point would do.
 * @typedef {object} Outcome
 * @property {(SVGElement | null | false | undefined)[]} shapes
 * @property {string} [told]
 * @property {{ boxes: Box[], by: Point }} [ghost] Pieces of the picture that go along.
 * @property {() => unknown} [finish]
 */

/**
 * @typedef {object} Drag
 * @property {Point} start
 * @property {(point: Point, how: { isFree: boolean, reach: number }) => Outcome} at
 *   Within `reach`, things snap.
 * @property {(axis?: number) => Point[]} [stops] The points that keys jump between, along an axis
 *   or with Tab. Otherwise they step.
 */

/** @typedef {{ told: string, start?: Point, isClick?: boolean, from: (point: Point) => Drag | null }} Tool */

/**
 * @typedef {object} Typing
 * @property {string} text
 * @property {Point} at
 * @property {(text: string) => Promise<boolean>} save
 * @property {boolean} [isNew] It is saved even if it is left as it is.
 * @property {boolean} [hasFailed]
 * @property {(axis: number, way: number) => unknown} [steer] Takes a new part to another side.
 * @property {() => void} [next] Opens the next words of the same part.
 */

export const PIXELS_PER_POINT = 96 / 72;
const SNAP_PIXELS = 5;

/** @extends {Store<{ tool: Tool | null, isFree: boolean, isDragging: boolean }>} */
export class Hand extends Store {
  /** @type {Drag | null} */
  drag = null;
  /** @type {Point} */
  point = [0, 0];
  /** @type {Outcome | null} */
  outcome = null;
  /** How many gestures have yet to land. */
  pending = 0;
  /** @type {Promise<unknown>} */
  landed = Promise.resolve();

  // The stage's pieces fill these in.
  /** @type {(outcome: Outcome | null) => void} */
  paint = () => {};
  /** @type {(typing: Typing) => void} */
  type = () => {};
  /** @type {(event: MouseEvent) => Point} */
  pointOf = () => [0, 0];
  /** @type {() => Promise<unknown>} */
  shown = () => Promise.resolve();
  focus = () => {};
  resume = () => {};
  anticipate = async () => {};

  /** @param {Session} session */
  constructor(session) {
    super({ tool: null, isFree: false, isDragging: false });
    this.session = session;
  }

  get parts() {
    return this.session.state.figure?.parts ?? [];
  }

  /** In the order in which they were selected. */
  get selected() {
    return this.session.state.selection.flatMap((id) => this.session.parts([id]));
  }

  /** @returns {Part | undefined} */
  get only() {
    return this.selected.length === 1 ? this.selected[0] : undefined;
  }

  get isDiagram() {
    return Boolean(this.session.state.figure?.can.has_document);
  }

  /** The size of a screen's pixel, in points. */
  get pixel() {
    const { zoom, fitted } = this.session.state;
    return 1 / ((zoom ?? fitted) * PIXELS_PER_POINT);
  }

  /** @param {Part[]} parts */
  select(parts) {
    this.session.set({ selection: parts.map(({ id }) => id), region: null });
  }

  /** @param {Drag} drag */
  begin(drag) {
    this.drag = drag;
    this.set({ tool: null, isDragging: true });
    this.aim(drag.start);
  }

  /**
   * Keys are exact, and only a pointer snaps.
   * @param {Point} point
   * @param {MouseEvent} [event]
   */
  aim(point, event) {
    const isFree = this.state.isFree || Boolean(event?.altKey);
    const reach = event && !event.ctrlKey && !event.metaKey ? SNAP_PIXELS * this.pixel : 0;
    this.point = point;
    this.outcome = this.drag?.at(point, { isFree, reach }) ?? null;
    this.paint(this.outcome);
  }

  /** The outcome stays drawn until the picture shows it. */
  async drop() {
    const { outcome } = this;
    this.drag = null;
    this.set({ isDragging: false });
    await outcome?.finish?.();
    await this.shown();
    if (this.outcome === outcome) this.paint((this.outcome = null));
  }

  cancel() {
    this.drag = this.outcome = null;
    this.set({ tool: null, isDragging: false });
    this.paint(null);
  }

  /**
   * One version. What it adds becomes the selection, unless the user has moved on.
   * @param {string} message What it is called if it fails.
   * @param {Gesture} gesture
   */
  send(message, gesture) {
    const [known, { selection }] = [new Set(this.parts.map(({ id }) => id)), this.session.state];
    const first = this.pending || this.session.state.progress ? undefined : this.anticipate;
    const sent = this.session
      .send({ kind: "gesture", message, gesture }, first)
      .then((hasLanded) => {
        // A grid gains empty places that nobody asked for.
        const isWanted = JSON.stringify(gesture).includes('"kind":"spacer"') ? isPointable : isSeen;
        const added = this.parts.filter(
          (part) => isWanted(part) && (part.role !== "mark" || part.shape) && !known.has(part.id),
        );
        const nodes = added.filter((part) => part.role !== "arrow");
        const outermost = nodes.filter((part) => !nodes.some((each) => holds(each, part)));
        const hasStayed = this.session.state.selection.join() === selection.join();
        if (hasLanded && hasStayed && added.length) this.select(nodes.length ? outermost : added);
        if (!--this.pending) queueMicrotask(this.resume);
        return hasLanded;
      });
    this.pending++;
    this.landed = sent;
    return sent;
  }

  /** @param {Part[]} parts @param {Record<string, unknown>} values */
  change(parts, values) {
    const said = Object.entries(values).map(([name, value]) =>
      typeof value === "string" ? `${name} to “${value}”` : name,
    );
    const message = `Set the ${said.join(" and ").replaceAll("_", " ")}`;
    return this.send(message, { verb: "set", ids: parts.map(({ id }) => id), values });
  }

  /**
   * Call `show` now, and for each other version or selection.
   * @param {() => unknown} show
   */
  follow(show) {
    this.session.watch(
      ({ figure, selection }) => [figure?.identity, figure?.current, selection],
      show,
    );
  }
}
