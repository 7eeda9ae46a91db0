// The fields of the selection, or of the figure, generated from their schema.

import { button, counted, fill, h, icon } from "../shell/dom.js";
import { control, isCompound, labelled } from "./fields.js";
import { isEnd, titleOf } from "./parts.js";
import { pictogram } from "./popups.js";
import { fieldsOf, formsOf, loadSchemas } from "./schema.js";

/** @import { Hand } from "./hand.js" */
/** @import { Schema } from "./schema.js" */
/** @import { Part } from "../types.js" */

const STRUCTURE = [
  "id",
  "version",
  "root",
  "children",
  "edges",
  "rules",
  "overlays",
  "edits",
  "legend_of",
];
/** A field that is named nowhere here is content, and comes after the first of those. */
const TABS = {
  Content: "label",
  Look: "color class shape frame style heads head tail size type_size bold dashed muted emphasis border pile vertical wrap title_side title_align",
  Layout:
    "kind direction columns gap padding align ordered width height offset anchor at from_side from_at to_side to_at around via label_offset",
};
const LAST = "above below left right badge evidence example".split(" ");
const FEW = 12;

/** The names of the fields, by tab. @param {string[]} names @param {Part} part */
function sorted(names, part) {
  if (names.length <= FEW) return { Fields: names };
  const [first, look, layout] = Object.values(TABS).map((listed) =>
    listed.split(" ").filter((name) => names.includes(name)),
  );
  // An arrow's width is that of its line, and only a group's columns arrange anything.
  for (const [name, isLayout] of /** @type {const} */ ([
    ["width", part.role !== "arrow"],
    ["columns", part.role === "group"],
  ])) {
    if (!isLayout && layout.includes(name))
      (name === "width" ? look : first).push(...layout.splice(layout.indexOf(name), 1));
  }
  const rest = names.filter((name) => ![...first, ...look, ...layout].includes(name));
  rest.sort((one, other) => LAST.indexOf(one) - LAST.indexOf(other));
  return { Content: [...first, ...rest], Look: look, Layout: layout };
}

/** The fields that all of them have alike. @param {Part[]} parts */
function sharedFields(parts) {
  const [first, ...others] = parts.map(fieldsOf);
  const isShared = (/** @type {string} */ name) =>
    others.every(
      (fields) =>
        fields[name] &&
        JSON.stringify(formsOf(fields[name])[0].type) ===
          JSON.stringify(formsOf(first[name])[0].type) &&
        !isCompound(first[name]),
    );
  return Object.fromEntries(
    Object.entries(first).filter(
      ([name, schema]) => !STRUCTURE.includes(name) && !schema.const && isShared(name),
    ),
  );
}

/** @param {Hand} hand */
function choicesOf({ parts }) {
  const classes = Object.keys(parts.find(({ role }) => role === "figure")?.values.classes ?? {});
  const ends = parts
    .filter((part) => isEnd(part) && (!part.shape || part.label))
    .flatMap((part) => [
      [part.id, titleOf(part)],
      ...Object.keys(part.cells).map((id) => [id, `${titleOf(part)}, ${id.split(".")[1]}`]),
    ]);
  return { class: classes.map((name) => [name, name]), reference: ends };
}

/**
 * One field. It is drawn anew only when its value changes, and never while it holds unsent text.
 * @param {Hand} hand
 * @param {() => Part[]} subjects
 * @param {string} name
 * @param {Schema} schema
 */
function liveField(hand, subjects, name, schema) {
  const [slot, fault] = [h("div"), h("small", { class: "fault", "aria-live": "assertive" })];
  const element = labelled(name, schema, h("div", {}, slot, fault));
  let [drawn, sending] = ["", 0];
  /** @param {unknown} value */
  async function commit(value) {
    const parts = subjects();
    sending++;
    const isRetyped = name === "label" && parts.length === 1 && parts[0].role === "mark";
    const words = { verb: "retype", id: parts[0].id, path: [name], text: value ?? "" };
    const hasLanded = await (isRetyped
      ? hand.send(`Write “${value}”`, words)
      : hand.change(parts, { [name]: value }));
    const { setback, unsent } = hand.session.state;
    fault.textContent = hasLanded
      ? ""
      : ((setback?.failure ?? unsent.at(-1)?.failure)?.cause ?? "Not saved.");
    sending--;
    drawn = hasLanded ? "" : drawn;
    refresh();
  }
  function refresh() {
    const values = subjects().map((part) => JSON.stringify(part.values[name] ?? null));
    const choices = choicesOf(hand);
    const now = JSON.stringify([values, choices]);
    const typed = document.activeElement;
    const isTyping =
      typed instanceof HTMLTextAreaElement &&
      slot.contains(typed) &&
      typed.value !== typed.defaultValue;
    if (now === drawn || sending || isTyping || !values.length) return;
    drawn = now;
    const value = new Set(values).size === 1 ? JSON.parse(values[0]) : null;
    const open = [...slot.querySelectorAll("details")].map((each) => each.open);
    const made = control({ name, key: name, schema, value, commit, choices });
    made.querySelectorAll("details").forEach((each, place) => (each.open = open[place] ?? false));
    fill(slot, made);
  }
  refresh();
  return { element, refresh };
}

/** @param {Hand} hand */
export function inspector(hand) {
  const [title, evidence] = [h("h2", "clipped"), h("small", "evidence clipped")];
  const [tabs, form] = [h("div", "tabs"), h("div", "properties")];
  const fold = button(icon("down"), () => setOpen(form.hidden), {
    class: "tool fold",
    "aria-label": "Fields",
    title: "Show or hide the fields (I)",
  });
  const enlarge = button(
    pictogram("M8 8l4-4 4 4M8 16l4 4 4-4M12 4v16"),
    () => {
      enlarge.ariaPressed = String(form.classList.toggle("tall"));
      setOpen(true);
    },
    {
      class: "tool",
      "aria-label": "More room",
      title: "More room for the fields",
      "aria-pressed": false,
    },
  );
  const element = h(
    "section",
    { class: "inspector", "aria-label": "Inspector", "data-opens": "I" },
    h("header", {}, title, tabs, evidence, enlarge, fold),
    form,
  );
  let [tab, built, fields] = ["Content", "", /** @type {ReturnType<typeof liveField>[]} */ ([])];

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    form.hidden = tabs.hidden = !isOpen;
    fold.ariaExpanded = String(isOpen);
  }

  function show() {
    const parts = hand.selected.length
      ? hand.selected
      : hand.parts.filter(({ role }) => role === "figure");
    const [only, ids] = [parts.length === 1 ? parts[0] : null, parts.map(({ id }) => id)];
    title.textContent = only ? titleOf(only) : counted(parts.length, "part");
    evidence.textContent = evidence.title = only?.evidence
      ? `From the paper: “${only.evidence}”`
      : "";
    const schemas = parts.length ? sharedFields(parts) : {};
    /** @type {Record<string, string[] | undefined>} */
    const byTab = parts.length ? sorted(Object.keys(schemas), parts[0]) : {};
    const listed = byTab[tab] ?? Object.values(byTab)[0] ?? [];
    const names = listed.toSorted(
      (one, other) =>
        Number(isCompound(schemas[one])) - Number(isCompound(schemas[other])) ||
        Number(one === "macros") - Number(other === "macros"),
    );
    if (built === String([ids, names])) return fields.forEach(({ refresh }) => refresh());
    built = String([ids, names]);
    const choose = (/** @type {string} */ name) =>
      button(name, () => ((tab = name), show()), {
        class: "tool",
        "aria-pressed": name === tab,
        "data-key": name,
      });
    fill(tabs, Object.keys(byTab).length > 1 && Object.keys(byTab).map(choose));
    fields = names.map((name) =>
      liveField(hand, () => hand.parts.filter(({ id }) => ids.includes(id)), name, schemas[name]),
    );
    fill(
      form,
      fields.map((field) => field.element),
    );
    form.scrollTop = 0;
  }

  tabs.addEventListener("keydown", (event) => {
    const all = [...tabs.querySelectorAll("button")];
    const here = all.findIndex((each) => each === event.target);
    const place = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: -1 }[event.key];
    if (place === undefined) return;
    event.preventDefault();
    const next = all.at(place % all.length);
    next?.focus();
    next?.click();
  });
  element.addEventListener("open", (event) => {
    event.preventDefault();
    setOpen(true);
    /** @type {HTMLElement | null} */ (form.querySelector("textarea, select, input"))?.focus();
  });
  element.addEventListener(
    "keydown",
    (event) => event.key === "Escape" && (event.preventDefault(), hand.focus()),
  );
  setOpen(innerHeight >= 640);
  hand.follow(show);
  loadSchemas().then(show, () => (evidence.textContent = "The fields cannot be loaded."));
  return element;
}
