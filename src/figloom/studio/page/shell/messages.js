import { failureOf } from "./api.js";
import { button, h, icon } from "./dom.js";

/** @import { Failure } from "../types.js" */
/** @import { Child, IconName } from "./dom.js" */

const TOAST_MILLISECONDS = 6000;

/**
 * @param {"error" | "warning" | "info"} tone
 * @param {Failure} failure
 * @param {Child[]} actions
 */
export function notice(tone, { cause, remedy }, ...actions) {
  return h(
    "div",
    { class: `notice ${tone}`, role: tone === "error" ? "alert" : null },
    icon(tone),
    h(
      "div",
      "words",
      h("p", "cause", cause),
      remedy && h("p", "remedy", remedy),
      actions.some(Boolean) && h("div", "actions", actions),
    ),
  );
}

/** @param {string} words @param {() => unknown} take */
export const readingButton = (words, take) => button(words, take, { class: "button reading" });

/** @param {unknown} error */
export function failureCard(error) {
  return notice("error", failureOf(error));
}

/** @param {string} text @param {IconName} sign */
export function toast(text, sign = "check") {
  const shown = h("div", "toast", icon(sign), h("span", {}, text));
  document.getElementById("toasts")?.replaceChildren(shown);
  setTimeout(() => shown.remove(), TOAST_MILLISECONDS + 30 * text.length);
}

/** @param {unknown} error */
export function toastFailure(error) {
  const { cause, remedy } = failureOf(error);
  toast(`${cause} ${remedy}`.trim(), "error");
}

export function spinner() {
  return h("span", { class: "spinner", "aria-hidden": true });
}
