// The plot that the form would make, drawn again as the form changes.

import { address, failureOf, post } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { notice, readingButton, spinner } from "../shell/messages.js";
import { isOffline, models } from "../shell/models.js";

/** @import { Chart } from "../types.js" */
/** @import { Form } from "./fields.js" */

const PAUSE_MILLISECONDS = 350;

/** @param {Chart} chart */
export function saysAnything(chart) {
  return Object.entries(chart).some(
    ([name, value]) => String(value ?? "") && !(name === "percent" && !value),
  );
}

/** @param {Form} form @param {AbortSignal} signal */
export function plotPreview(form, signal) {
  const [state, body] = [h("small"), h("div", { class: "shown", "aria-live": "polite" })];
  const wanted = () => {
    const { caption, chart, venue, width, theme } = form.state;
    return JSON.stringify([caption.trim(), chart, venue, width, theme, isOffline()]);
  };
  let [drawn, isDrawing, timer] = ["", false, 0];

  async function contents() {
    const { caption, chart } = form.state;
    if (!saysAnything(chart) && !(caption.trim() && isOffline())) {
      const words = isOffline()
        ? "Write a caption or choose the values, and the plot appears here."
        : "The model designs the plot from the caption. Choose the values to draw it exactly.";
      return [h("p", "empty", words)];
    }
    try {
      /** @type {{ number: number, notes: string[] }} */
      const { number, notes } = await post("previews", {}, form.state);
      const image = h("img", { src: address("previews", { number }), alt: "The plot" });
      await image.decode();
      return [image, ...notes.map((note) => h("p", "note", note))];
    } catch (error) {
      const failure = failureOf(error);
      const readings = (failure.readings ?? []).map(({ words, chart }) =>
        readingButton(words, () => form.set({ chart })),
      );
      return [notice("warning", failure, ...readings)];
    }
  }

  /** One at a time, and only the latest is shown. */
  async function draw() {
    if (isDrawing) return;
    isDrawing = true;
    while (drawn !== wanted() && !signal.aborted) {
      drawn = wanted();
      const made = await contents();
      if (drawn === wanted()) fill(body, made);
    }
    isDrawing = false;
    body.ariaBusy = "false";
    fill(state);
  }

  function outdate() {
    body.ariaBusy = "true";
    fill(state, spinner());
    clearTimeout(timer);
    timer = setTimeout(draw, drawn ? PAUSE_MILLISECONDS : 0);
  }
  form.watch(() => [wanted()], outdate);
  models.watch(() => [isOffline()], outdate);
  return h("section", "contents plot-preview", h("h2", {}, "Preview", state), body);
}
