// What the checks found: numbered marks on the figure, and the list that explains them.

import { button, fill, h, svg } from "../shell/dom.js";
import { isOffline } from "../shell/models.js";
import { shapeOf } from "./parts.js";

/** @import { Session } from "../editor/session.js" */
/** @import { Part, Problem } from "../types.js" */

/** @param {Session} session */
export function problemMarks(session) {
  const marks = svg("g", { class: "problem-marks", "aria-hidden": true });
  session.watch(
    ({ figure, listsProblems }) => [figure?.problems, figure?.parts, listsProblems],
    ({ figure, listsProblems }) => {
      /** @type {Set<string>} */
      const numbered = new Set();
      const groups = (figure?.problems ?? []).map(({ ids, severity }, place) => {
        const named = session.parts(ids);
        // A fault among a drawing's shapes is marked on them, and not at its far corner.
        const parts = named.filter(({ id }) => !named.some((e) => e.shape && e.parent === id));
        const free = parts.find(({ id }) => !numbered.has(id));
        if (free) numbered.add(free.id);
        const badge = svg("g", "badge", svg("circle", { r: 8 }), svg("text", {}, `${place + 1}`));
        return svg(
          "g",
          severity,
          listsProblems ? parts.map((part) => shapeOf(part, { class: "faulty" })) : null,
          free && svg("g", { transform: `translate(${cornerOf(free)})` }, badge),
        );
      });
      fill(marks, groups);
    },
  );
  return marks;
}

/**
 * The top right of a box, or a point on an arrow that is clear of its label.
 * @param {Part} part
 */
function cornerOf({ course, box: [x, y, width] }) {
  if (!course) return [x + width, y];
  const path = svg("path", { d: course });
  const point = path.getPointAtLength(path.getTotalLength() / 4);
  return [point.x, point.y];
}

/** @param {Session} session */
export function problemList(session) {
  const list = h("ol", { class: "problems", "aria-label": "Problems" });
  session.watch(
    ({ figure, listsProblems }) => [figure?.problems, listsProblems],
    ({ figure, listsProblems }) => {
      const problems = figure?.problems ?? [];
      list.hidden = !listsProblems || !problems.length;
      fill(list, ...problems.map((problem, place) => row(session, problem, place + 1)));
    },
  );
  return list;
}

/** @param {Session} session @param {Problem} problem @param {number} number */
function row(session, { ids, severity, message }, number) {
  function point() {
    session.set({ selection: session.parts(ids).map(({ id }) => id) });
    document
      .querySelector(".marks .selected")
      ?.scrollIntoView({ block: "center", inline: "center" });
    session.compose(isOffline() ? undefined : `Fix this: ${message}`);
  }
  const content = [
    h("span", `number ${severity}`, String(number)),
    h("span", {}, message.replace(/^the /, "The ")),
  ];
  const more = {
    class: "choice",
    onpointerenter: () => session.set({ lit: { ids } }),
    onpointerleave: () => session.set({ lit: { ids: [] } }),
  };
  return h("li", {}, button(content, point, more));
}
