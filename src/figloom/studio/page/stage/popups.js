// A button whose panel opens under it, and which the arrow keys walk through.

import { button, h, svg } from "../shell/dom.js";
import { least } from "./geometry.js";

/** @import { Child } from "../shell/dom.js" */

/** @type {Record<string, [number, number] | undefined>} */
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} d Path data on a square of 24. */
export const pictogram = (d) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d }));

/**
 * The arrow keys go to the nearest button that way, and a letter to the next that starts with it.
 * @param {HTMLElement} holder
 */
export function walkByKeys(holder) {
  holder.addEventListener("keydown", (event) => {
    const from = /** @type {HTMLElement} */ (event.target);
    const buttons = /** @type {HTMLElement[]} */ ([
      ...holder.querySelectorAll(":is(button, input):enabled"),
    ]);
    const [way, start] = [WAYS[event.key], from.getBoundingClientRect()];
    /** @type {HTMLElement | undefined} */
    let next;
    if (way) {
      next = least(buttons, (each) => {
        const { x, y } = each.getBoundingClientRect();
        const along = (x - start.x) * way[0] + (y - start.y) * way[1];
        const across = Math.abs(way[0] ? y - start.y : x - start.x);
        // Up and down stay in their column.
        if (along > 2 && (way[0] || across < 2)) return along + 9 * across;
        return each === from ? 1e6 : Infinity;
      });
    } else if (/^[a-z]$/i.test(event.key) && !event.ctrlKey && !event.metaKey) {
      const place = buttons.indexOf(from) + 1;
      const initial = (/** @type {HTMLElement} */ each) =>
        (each.ariaLabel ?? each.textContent)?.[0]?.toLowerCase();
      next = [...buttons.slice(place), ...buttons].find(
        (each) => initial(each) === event.key.toLowerCase(),
      );
    } else if (event.key === "Enter") from.click();
    else return;
    event.preventDefault();
    next?.focus();
  });
}

/**
 * @param {Child[]} content
 * @param {string} key It opens the panel from the figure.
 * @param {HTMLElement} panel
 * @param {() => void} prepare
 */
export function popup(content, key, panel, prepare) {
  const opener = button(content, null, {
    class: "tool",
    "data-opens": key,
    "aria-keyshortcuts": key,
    title: `Key: ${key}`,
  });
  panel.popover = "auto";
  opener.popoverTargetElement = panel;
  opener.addEventListener("open", (event) => {
    event.preventDefault();
    if (opener.checkVisibility()) panel.showPopover();
  });
  panel.addEventListener("beforetoggle", (event) => {
    if (/** @type {ToggleEvent} */ (event).newState !== "open") return;
    prepare();
    panel.querySelector("button:enabled")?.setAttribute("autofocus", "");
    const { bottom, left } = opener.getBoundingClientRect();
    panel.style.setProperty("--top", `${bottom + 6}px`);
    panel.style.setProperty("--left", `${left}px`);
  });
  walkByKeys(panel);
  return h("div", "menu", opener, panel);
}
