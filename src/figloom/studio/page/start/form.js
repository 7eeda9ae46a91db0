// What to make of a source that has been read, and how. An unfinished draft is corrected here too.

import { failureOf, get, post } from "../shell/api.js";
import { button, fill, h, icon } from "../shell/dom.js";
import { keep, recall } from "../shell/kept.js";
import { failureCard, notice, spinner } from "../shell/messages.js";
import { isAgent, isOffline, modelStatus, models } from "../shell/models.js";
import { linkTo } from "../shell/places.js";
import { Store } from "../shell/store.js";
import { topbar } from "../shell/topbar.js";
import { chartFields } from "./chartfields.js";
import { sectionPicker, tablePreviews } from "./contents.js";
import { bound, field, select } from "./fields.js";
import { plotPreview, saysAnything } from "./preview.js";

/** @import { Place } from "../shell/places.js" */
/** @import { DraftForm, PaperView, Read, Setup, Use } from "../types.js" */
/** @import { Form } from "./fields.js" */

export const UNFINISHED = "unfinished form";
const USES = { paper: "Diagram from", table: "Plot from", drawing: "Import" };

/** @param {Setup} setup @param {Place} place @param {AbortSignal} signal */
export function formScreen(setup, place, signal) {
  document.title = "New figure · figloom";
  const column = h("div", "column wide", h("p", "inline", spinner(), "Reading…"));
  const way = linkTo(place.correct ? { figure: place.correct } : {});
  const back = h("a", { class: "button quiet", href: way }, icon("back"), "Back");
  async function load() {
    /** @type {DraftForm | null} */
    const given = place.correct ? await get("drafts", { figure: place.correct }) : null;
    const [id, use] = [given?.source ?? place.source ?? "", given?.use ?? Number(place.use ?? 0)];
    /** @type {Read} */
    const read = await get("sources", { id, use });
    const why = place.correct && (await get("figure", { figure: place.correct })).setback?.failure;
    const { title } = read.upload.uses[use];
    const key = `form ${id} ${use} ${place.correct ?? ""}`;
    const form = new Store(recall(key, given ?? firstValues(read, use)));
    form.watch(
      (values) => [values],
      (values) => keep(key, values),
    );
    if (!given && !read.failure) keep(UNFINISHED, { title, link: location.hash });
    fill(
      column,
      h("div", "heading", back, h("h1", "clipped", read.paper?.title || named(title))),
      !given && useTabs(read, use),
      read.upload.notes.map((cause) => notice("info", { cause, remedy: "" })),
      why && notice("warning", { ...why, remedy: why.readings?.length ? "" : why.remedy }),
      read.failure ? notice("error", read.failure) : body(setup, read, form, signal),
    );
    column.querySelector("textarea")?.focus({ preventScroll: true });
  }
  load().catch((error) => fill(column, h("div", "heading", back), failureCard(error)));
  return h("div", "screen", topbar({ isLink: true }), h("main", "start", column));
}

/** @param {string} title */
export const named = (title) => title.replace(/^pasted\.\w+$/, "What you pasted");

/** @param {string} title */
export const folderFor = (title) =>
  title.replace(/(\.tar)?\.\w+(,.*)?$/, "").replace(/^pasted$/, "figure");

/** @param {Read} read @param {number} use @returns {DraftForm} */
function firstValues({ upload, paper, pages }, use) {
  return {
    source: upload.id,
    use,
    name: folderFor(upload.uses[use].title),
    replaces: null,
    caption: paper?.subjects[0].caption ?? "",
    sections: paper?.subjects[0].sections ?? null,
    sheet: pages[0] ?? null,
    with_abstract: true,
    figure: null,
    is_painted: false,
    venue: paper?.venue ?? null,
    width: null,
    theme: null,
    candidates: 1,
    chart: {},
  };
}

/** @param {Read} read @param {number} chosen */
function useTabs({ upload: { id, uses } }, chosen) {
  /** @param {Use} use @param {number} number */
  function tab({ kind, title }, number) {
    const href = linkTo({ source: id, use: String(number) });
    const words = `${USES[kind]} ${named(title).replace(/^What/, "what")}`;
    return h("a", { href, class: "clipped", "aria-current": number === chosen }, words);
  }
  return (
    uses.length > 1 && h("nav", { class: "uses", "aria-label": "What to make" }, uses.map(tab))
  );
}

/** @param {Setup} setup @param {Read} read @param {Form} form @param {AbortSignal} signal */
function body(setup, { paper, tables, pages }, form, signal) {
  const isImport = !paper && !tables.length;
  const verdict = h("div");
  const go = h("button", "button primary large", isImport ? "Import it" : "Draft the figure");
  const placeholder = tables.length ? "Such as: Accuracy by method" : "What the figure shows";
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (go.ariaDisabled) return;
    go.ariaDisabled = "true";
    try {
      const made = await post("drafts", { model: models.state.chosen.name }, form.state);
      keep(UNFINISHED, null);
      location.hash = linkTo({ figure: made.figure });
    } catch (error) {
      fill(verdict, notice("error", failureOf(error)));
      go.ariaDisabled = null;
    }
  }
  const options = h(
    "form",
    { class: "options", onsubmit },
    paper && subjectField(paper, form),
    pages.length > 1 && field("Page", bound(form, "sheet", select(pages.map((n) => [n, n])))),
    field("Caption", bound(form, "caption", h("textarea", { rows: paper ? 3 : 2, placeholder }))),
    tables.length > 0 && chartFields(setup.chart_fields, tables, form),
    !isImport && modelFields(Boolean(paper), form),
    pageFields(setup, paper, form),
    !form.state.replaces && field("Folder", bound(form, "name", h("input"))),
    !isImport && [modelStatus(agentListening(signal)), modelNote(Boolean(paper), form)],
    h("div", "submit", verdict, go),
  );
  const contents = paper
    ? sectionPicker(paper, form)
    : !isImport && h("div", "stack", plotPreview(form, signal), tablePreviews(tables));
  return h("div", "draft-form", contents, options);
}

/** @param {AbortSignal} signal */
function agentListening(signal) {
  const store = new Store({ agent_listens: false });
  async function look() {
    if (signal.aborted) return;
    if (isAgent()) store.set({ agent_listens: await get("agent").catch(() => false) });
    setTimeout(look, 1000);
  }
  look();
  return store;
}

/**
 * A caption or ticks that the user has changed stay, and the subject's own are offered.
 * @param {PaperView} paper @param {Form} form
 */
function subjectField({ subjects }, form) {
  const choice = select(
    subjects.map(({ number, caption }) =>
      number ? [number, `Figure ${number}: ${caption.slice(0, 60)}`] : ["", "The method"],
    ),
  );
  const subject = () => subjects.find(({ number }) => number === form.state.figure) ?? subjects[0];
  const hasOwnCaption = () => form.state.caption.trim() !== subject().caption.trim();
  const hasOwnTicks = () => String(form.state.sections) !== String(subject().sections);
  choice.value = form.state.figure ?? "";
  choice.addEventListener("change", () => {
    const { number, caption, sections } = subjects[choice.selectedIndex];
    form.set({
      figure: number,
      ...(hasOwnCaption() && form.state.caption.trim() ? {} : { caption }),
      ...(hasOwnTicks() ? {} : { sections }),
    });
  });
  const offers = h("div", "offers");
  form.watch(
    () => [hasOwnCaption(), hasOwnTicks()],
    () => {
      /** @param {"caption" | "sections"} name */
      const offer = (name) =>
        button(`Use its ${name}`, () => (form.set({ [name]: subject()[name] }), choice.focus()), {
          class: "link",
        });
      fill(offers, hasOwnCaption() && offer("caption"), hasOwnTicks() && offer("sections"));
    },
  );
  return subjects.length > 1 && h("div", "subject", field("Subject", choice), offers);
}

/** @param {boolean} isPaper @param {Form} form */
function modelFields(isPaper, form) {
  const medium = select([
    ["", "Editable diagram"],
    ["painted", "Painted picture"],
  ]);
  const candidates = select([["1"], ["2"], ["3"], ["4"], ["6"]]);
  medium.addEventListener("change", () => form.set({ is_painted: Boolean(medium.value) }));
  candidates.addEventListener("change", () => form.set({ candidates: Number(candidates.value) }));
  const fields = [field("Medium", medium), field("Candidates", candidates)];
  const row = h("div", "fields", fields);
  function show() {
    const { paints } = models.state.chosen;
    if (isOffline()) form.set({ candidates: 1 });
    if (!paints) form.set({ is_painted: false });
    medium.value = form.state.is_painted ? "painted" : "";
    candidates.value = String(form.state.candidates);
    fields[0].hidden = !isPaper || !paints;
    row.hidden = isOffline() || saysAnything(form.state.chart);
  }
  models.watch(({ chosen }) => [chosen], show);
  form.watch(({ chart }) => [saysAnything(chart)], show);
  return row;
}

/** @param {Setup} setup @param {PaperView | null} paper @param {Form} form */
function pageFields({ venues, themes }, paper, form) {
  const names = [...new Set([paper?.venue ?? [], venues].flat())];
  const venue = select([["", "Any"], ...names.map((name) => [name, name])]);
  const width = h("input", { list: "widths", placeholder: "page", title: "page, column or 85mm" });
  const widths = ["page", "column", "85mm"].map((value) => h("option", { value }));
  const theme = select(themes.map((name, place) => (place ? [name] : ["", "Default"])));
  const guess = notice("warning", { cause: paper?.width_notice ?? "", remedy: "" });
  const isGuessed = () => !form.state.venue && !/\d/.test(form.state.width ?? "");
  form.watch(
    () => [isGuessed()],
    () => (guess.hidden = !paper?.width_notice || !isGuessed()),
  );
  return [
    h(
      "div",
      "fields",
      field("Venue", bound(form, "venue", venue)),
      field("Width", bound(form, "width", width)),
      field("Theme", bound(form, "theme", theme)),
      h("datalist", { id: "widths" }, widths),
    ),
    guess,
  ];
}

/** @param {boolean} isPaper @param {Form} form */
function modelNote(isPaper, form) {
  const note = h("small");
  function show() {
    const sent = isPaper ? "What is ticked" : "A summary of the tables";
    const reader = isAgent() ? "your coding agent" : models.state.chosen.name;
    note.hidden = saysAnything(form.state.chart) || (isOffline() && !isPaper);
    note.textContent = isOffline()
      ? "With no model, you get an outline in the paper's own words. For a full draft, choose your coding agent or a model in the top bar."
      : `${sent} and the caption will be sent to ${reader}.`;
  }
  models.watch(({ chosen }) => [chosen], show);
  form.watch(({ chart }) => [saysAnything(chart)], show);
  return note;
}
