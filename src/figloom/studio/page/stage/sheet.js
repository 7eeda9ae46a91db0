// The picture, shown as an image, under an overlay made from the facts.

import { address } from "../shell/api.js";
import { fill, h, svg } from "../shell/dom.js";
import { toast } from "../shell/messages.js";
import { grown } from "./geometry.js";
import { handleShape, handlesOf } from "./handles.js";
import { Keyboard } from "./keyboard.js";
import { labelEditor } from "./label.js";
import { isPointable, rectangle, shapeOf } from "./parts.js";
import { listenForPointing } from "./pointing.js";
import { problemMarks } from "./problems.js";

/** @import { Hand, Outcome } from "./hand.js" */
/** @import { Box, Part } from "../types.js" */

/** @param {Hand} hand */
export function sheet(hand) {
  const { session } = hand;
  const [hits, marks, handles, gesture] = ["hits", "marks", "handles", "gesture"].map((name) =>
    svg("g", name),
  );
  const plane = svg("g", {}, hits, problemMarks(session), marks, handles, gesture);
  const listbox = {
    role: "listbox",
    "aria-label": "Parts of the figure",
    "aria-multiselectable": true,
  };
  // A frame can start, and a click can clear the selection, anywhere on the stage.
  const ground = rectangle([-5000, -5000, 30000, 30000], "ground");
  const overlay = svg("svg", { class: "overlay", tabindex: 0, ...listbox }, ground, plane);
  const frame = picture(hand);
  const element = h(
    "div",
    "sheet",
    frame,
    outcomes(hand, frame, gesture),
    overlay,
    labelEditor(hand),
  );

  const showHandles = () => fill(handles, handlesOf(hand).map(handleShape));
  session.watch(
    () => [hand.pixel],
    () => {
      plane.setAttribute("transform", `scale(${1 / hand.pixel})`);
      overlay.style.setProperty("--pixel", String(hand.pixel));
      showHandles();
    },
  );
  session.watch(
    ({ figure }) => [figure?.identity, figure?.current],
    ({ figure }) => {
      overlay.classList.toggle("painted", Boolean(figure?.can.is_painted));
      fill(hits, hitShapes(hand.parts));
    },
  );
  session.watch(
    ({ region, lit, aspect }) => [region, lit, aspect],
    () => fill(marks, markShapes(hand)),
  );
  hand.follow(() => {
    fill(marks, markShapes(hand));
    showHandles();
    announce(overlay, session.state.selection);
  });
  hand.watch(
    ({ tool, isDragging }) => [Boolean(tool), isDragging],
    ({ tool, isDragging }) => (overlay.dataset.doing = isDragging ? "drag" : tool ? "tool" : ""),
  );
  hand.focus = () => overlay.focus({ preventScroll: true });
  hand.pointOf = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      plane.getScreenCTM()?.inverse(),
    );
    return [x, y];
  };
  overlay.addEventListener("keyup", () =>
    marks
      .querySelector(".selected:last-child")
      ?.scrollIntoView({ block: "nearest", inline: "nearest" }),
  );
  listenForPointing(hand, overlay);
  new Keyboard(hand, overlay);
  return element;
}

/** @param {SVGSVGElement} overlay @param {string[]} selection */
function announce(overlay, selection) {
  overlay.removeAttribute("aria-activedescendant");
  for (const hit of overlay.querySelectorAll("[role=option]")) {
    const id = hit.getAttribute("data-id") ?? "";
    hit.setAttribute("aria-selected", String(selection.includes(id)));
    if (id === selection.at(-1)) overlay.setAttribute("aria-activedescendant", hit.id);
  }
}

/**
 * The last picture stays until the next is ready to paint.
 * @param {Hand} hand
 */
function picture(hand) {
  const [{ session }, frame] = [hand, h("div", "picture")];
  /** @param {number} version @param {string} caption */
  async function show(version, caption) {
    const source = session.picture(version);
    const image = h("img", {
      src: source,
      alt: caption,
      draggable: "false",
      "data-version": version,
    });
    await image
      .decode()
      .catch(() => toast(`The picture of version ${version} cannot be shown.`, "error"));
    const { figure } = session.state;
    if (!figure || session.picture(figure.current) !== source) return;
    fill(frame, image);
    session.set({ aspect: image.naturalHeight / image.naturalWidth || 0.5 });
  }
  session.watch(
    ({ figure }) => [figure && session.picture(figure.current)],
    ({ figure }) => {
      const shown = figure && show(figure.current, figure.caption);
      hand.shown = async () => shown;
    },
  );
  // A gesture's picture is ready well before the account of it, and goes up first.
  hand.anticipate = async () => {
    const { figure } = session.state;
    if (!figure?.can.has_document) return;
    const query = { figure: session.name, revision: figure.versions.length, at: Date.now() };
    const image = h("img", { src: address("outcome", query), alt: figure.caption, class: "early" });
    const isThere = await image.decode().then(
      () => true,
      () => false,
    );
    if (!isThere || !frame.querySelector(`[data-version="${figure.current}"]`)) return;
    fill(frame, image);
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  };
  return frame;
}

/**
 * Draws what a drag would do: its shapes, its words, and a copy of what it carries.
 * @param {Hand} hand
 * @param {HTMLElement} frame
 * @param {SVGGElement} gesture
 */
function outcomes(hand, frame, gesture) {
  const [ghosts, tag] = [h("div", "ghosts"), h("p", { class: "outcome", role: "status" })];
  let copied = "";
  /** @param {Outcome | null} outcome */
  hand.paint = (outcome) => {
    const [x, y] = hand.point;
    const cross =
      hand.drag &&
      svg("g", { transform: `translate(${x} ${y})` }, svg("circle", { class: "aim", r: 5 }));
    fill(gesture, outcome?.shapes ?? [], cross);
    if (tag.textContent !== (outcome?.told ?? "")) tag.textContent = outcome?.told ?? "";
    tag.style.setProperty("--x", String(x));
    // Under all that is drawn, so that it hides none of it.
    const drawn =
      outcome?.told && outcome.shapes.some(Boolean) ? gesture.getBBox() : { y, height: 0 };
    tag.style.setProperty(
      "--y",
      String(Math.min(y + 90 * hand.pixel, Math.max(y + 14 * hand.pixel, drawn.y + drawn.height))),
    );
    const { boxes = [], by = [0, 0] } = outcome?.ghost ?? {};
    if (copied !== String(boxes))
      fill(
        ghosts,
        boxes.flatMap((box) => pieceOf(hand, frame, grown(box, 1))),
      );
    copied = String(boxes);
    ghosts.style.setProperty("--by", by.map((length) => `${length / hand.pixel}px`).join(" "));
  };
  return [ghosts, tag];
}

/**
 * A veil where it was, and its copy. That is cut from the image in hand, so nothing is fetched.
 * @param {Hand} hand
 * @param {HTMLElement} frame
 * @param {Box} box
 */
function pieceOf(hand, frame, box) {
  const image = frame.querySelector("img");
  const [x, y, width, height] = box.map((length) => length / hand.pixel);
  const canvas = h("canvas", {
    width: Math.ceil(width * devicePixelRatio),
    height: Math.ceil(height * devicePixelRatio),
  });
  const context = canvas.getContext("2d");
  context?.scale(devicePixelRatio, devicePixelRatio);
  if (image) context?.drawImage(image, -x, -y, image.width, image.height);
  return [h("div"), canvas].map((piece) => {
    Object.assign(piece.style, {
      left: `${x}px`,
      top: `${y}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    return piece;
  });
}

/**
 * The smaller lie on top, then lines, then words. A line is hit from some way off, but a hit on
 * its very ink comes first, so that neighbours can be told apart.
 * @param {Part[]} all
 */
function hitShapes(all) {
  const parts = all.filter(isPointable);
  /** @param {Part} part */
  const size = ({ course, area, box }) => (course ? 0 : area ? 1e-6 : 1) * box[2] * box[3];
  /** The reach around an arrow gives way to a box. @param {Part} part */
  const layer = ({ role }) => (role === "mark" ? 2 : Number(role === "leaf"));
  const bodies = parts
    .toSorted((one, other) => layer(one) - layer(other) || size(other) - size(one))
    .map((part, place) =>
      shapeOf(part, { id: `part-${place}`, role: "option", "aria-label": part.name }),
    );
  const inks = parts.filter(({ course }) => course).map((part) => shapeOf(part, { class: "ink" }));
  const words = parts.flatMap(({ id, words }) =>
    words.flatMap(({ boxes }, place) =>
      boxes.map((box) => rectangle(box, { "data-id": id, "data-words": place })),
    ),
  );
  return [...bodies, svg("g", { "aria-hidden": true }, inks, words)];
}

/** @param {Hand} hand */
function markShapes({ session, selected }) {
  const { figure, region, lit, aspect } = session.state;
  /** @param {Box | null | undefined} area @param {string} tone */
  function regionShape(area, tone) {
    if (!area || !figure) return null;
    const lengths = area.map((share, place) => share * figure.width * (place % 2 ? aspect : 1));
    return rectangle(/** @type {Box} */ (lengths), tone);
  }
  return [
    ...session.parts(lit.ids).map((part) => shapeOf(part, { class: "lit" })),
    regionShape(lit.region, "lit"),
    regionShape(region, "selected region"),
    ...selected.map((part) => shapeOf(part, { class: "selected" })),
  ];
}
