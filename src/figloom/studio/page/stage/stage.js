// The middle of the editor: the figure, in whichever way it is being looked at.

import { previewOf } from "../editor/progress.js";
import { button, fill, h, icon } from "../shell/dom.js";
import { notice, spinner } from "../shell/messages.js";
import { candidates, comparison } from "./comparing.js";
import { Hand, PIXELS_PER_POINT } from "./hand.js";
import { hintLine } from "./hints.js";
import { inspector } from "./inspector.js";
import { problemList } from "./problems.js";
import { sheet } from "./sheet.js";
import { toolbar } from "./toolbar.js";
import { viewBar, zoomBy } from "./viewbar.js";

/** @import { Session } from "../editor/session.js" */

const MARGIN = { x: 36, y: 68 }; // The padding of .viewport and .paper.
const PAGE_MARGIN = 24; // In points, on each side of .paper.
const LARGEST_FIT = 2.6;

/** @param {Session} session */
export function stage(session) {
  const viewport = h("div", "viewport");
  const hand = new Hand(session);
  const [page, tools, fields, hint] = [paper(hand), toolbar(hand), inspector(hand), hintLine(hand)];
  const warning = "Generated figures can be wrong. Check every label, arrow and number.";
  const element = h(
    "main",
    "stage",
    banner(session),
    tools,
    h("div", "canvas", viewport, hint, problemList(session), viewBar(session)),
    fields,
    h("p", "caution", icon("info"), warning),
  );
  session.watch(
    ({ figure, mode, progress, isLoaded, cutOff }) =>
      figure
        ? [mode, mode === "candidates" && figure.current, null]
        : [isLoaded, progress && progress.previews, cutOff],
    ({ figure, mode }) => {
      if (!figure) fill(viewport, placeholder(session));
      else if (mode === "compare") fill(viewport, comparison(session, figure));
      else if (mode === "candidates") fill(viewport, candidates(session, figure));
      else if (!viewport.contains(page)) fill(viewport, page);
    },
  );
  session.watch(
    ({ isGrey }) => [isGrey],
    ({ isGrey }) => viewport.classList.toggle("grey", isGrey),
  );
  session.watch(
    ({ figure, mode }) => [figure?.can, mode],
    ({ figure, mode }) => {
      const isEditing = figure && !figure.can.is_painted && (mode === "edit" || mode === "print");
      tools.hidden = fields.hidden = hint.hidden = !isEditing;
    },
  );
  // Typing a label is no sign that the pointer has been put down.
  element.addEventListener("pointerdown", () => (element.dataset.by = "pointer"), true);
  element.addEventListener(
    "keydown",
    ({ target, key }) =>
      target instanceof HTMLTextAreaElement ||
      /^(Shift|Alt|Control|Meta)$/.test(key) ||
      (element.dataset.by = "keys"),
    true,
  );
  element.addEventListener(
    "focusin",
    ({ relatedTarget: left }) =>
      element.matches(":hover") ||
      element.contains(/** @type {Node | null} */ (left)) ||
      (element.dataset.by = "keys"),
  );
  followZoom(session, viewport);
  return element;
}

/** @param {Session} session @param {HTMLElement} viewport */
function followZoom(session, viewport) {
  function fit() {
    const { figure, aspect, mode } = session.state;
    if (!figure || !aspect) return;
    const width = mode === "print" ? figure.page_width + 2 * PAGE_MARGIN : figure.width;
    const across = (viewport.offsetWidth - 2 * MARGIN.x) / width;
    const down = (viewport.offsetHeight - 2 * MARGIN.y) / (figure.width * aspect);
    const fitted = Math.min(across, down) / PIXELS_PER_POINT;
    session.set({ fitted: Math.max(0.1, Math.min(fitted, LARGEST_FIT)) });
  }
  new ResizeObserver(fit).observe(viewport);
  session.watch(({ figure, aspect, mode }) => [figure?.width, aspect, mode], fit);
  session.watch(
    ({ zoom, fitted, figure }) => [zoom ?? fitted, figure?.width],
    ({ zoom, fitted, figure }) => {
      const across = (viewport.scrollLeft + viewport.clientWidth / 2) / viewport.scrollWidth;
      const down = (viewport.scrollTop + viewport.clientHeight / 2) / viewport.scrollHeight;
      viewport.style.setProperty("--point", `${(zoom ?? fitted) * PIXELS_PER_POINT}px`);
      viewport.style.setProperty("--width", String(figure?.width ?? 0));
      viewport.scrollTo(
        across * viewport.scrollWidth - viewport.clientWidth / 2,
        down * viewport.scrollHeight - viewport.clientHeight / 2,
      );
    },
  );
  /**
   * A pinch arrives as a wheel with the control key.
   * @param {WheelEvent} event
   */
  function onwheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(session, Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 120));
  }
  viewport.addEventListener("wheel", onwheel, { passive: false });
}

/**
 * The sheet and, at print size, a page around it.
 * @param {Hand} hand
 */
function paper(hand) {
  const { session } = hand;
  const caption = h("figcaption");
  const lines = () => h("div", { class: "lines", "aria-hidden": true });
  const page = h("div", "paper", h("figure", {}, sheet(hand), caption), lines(), lines());
  const openPalette = () =>
    document.querySelector("[data-opens=N]")?.dispatchEvent(new Event("open"));
  const first = button([icon("plus"), "Add the first part"], openPalette, {
    class: "button primary first",
  });
  page.append(first);
  hand.follow(() => (first.hidden = !hand.isDiagram || hand.parts.some(({ is_seen }) => is_seen)));
  session.watch(
    ({ mode, figure }) => [mode, figure?.width, figure?.page_width, figure?.caption],
    ({ mode, figure }) => {
      if (!figure) return;
      const hasColumns = figure.column_width < figure.page_width / 2;
      page.classList.toggle("print", mode === "print");
      page.classList.toggle("columns", hasColumns);
      page.classList.toggle("narrow", hasColumns && figure.width <= figure.column_width + 1);
      page.style.setProperty("--page", String(Math.max(figure.page_width, figure.width)));
      page.style.setProperty("--column", String(figure.column_width));
      caption.textContent = `Figure 1: ${figure.caption}`;
    },
  );
  return page;
}

/** @param {Session} session */
function placeholder(session) {
  const { progress, isLoaded, cutOff } = session.state;
  const preview = progress && previewOf(session, progress);
  if (preview)
    return h("div", "placeholder drafted", preview, "The latest attempt. Still drafting…");
  if (progress) return h("div", "placeholder", spinner(), "Drafting the figure…");
  if (!isLoaded && !cutOff) return h("div", "placeholder", spinner(), "Opening…");
  return h("div", "placeholder", "Nothing is drawn here yet.");
}

/** @param {Session} session */
function banner(session) {
  const element = h("div", "banner");
  session.watch(
    ({ cutOff, trouble }) => [cutOff, trouble],
    ({ cutOff, trouble }) => {
      const failure = cutOff ?? trouble;
      fill(element, failure && notice("error", failure));
    },
  );
  return element;
}
