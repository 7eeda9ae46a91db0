// The parts that can be added: by a click, beside the selection, or by dragging one to its place.

import { ask, failureOf } from "../shell/api.js";
import { button, capitalized, fill, h, icon } from "../shell/dom.js";
import { toast } from "../shell/messages.js";
import { adding, addition } from "./drags.js";
import { SIDES, arrowAcross, asideOf } from "./drops.js";
import { axisOf, isNode, parentOf, rootOf } from "./parts.js";
import { hasLeft } from "./pointing.js";
import { pictogram, popup } from "./popups.js";
import { leafKinds } from "./schema.js";

/** @import { Preset } from "./drags.js" */
/** @import { Drop } from "./drops.js" */
/** @import { Hand } from "./hand.js" */

const FRAME = "M5 6h14a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2z";
const RING = "M4 12a8 8 0 1 0 16 0 8 8 0 1 0-16 0";
/** @type {[name: string, node: Record<string, unknown>, sign: string][]} */
const PRESETS = [
  ["Box", { kind: "box", label: "Box" }, FRAME],
  ["Text", { kind: "text", label: "Text" }, "M6 6h12M12 6v13"],
  [
    "Group",
    { kind: "row", label: "Group", children: [] },
    "M2 5h20v14H2zM5 11h5v5H5zM14 11h5v5h-5z",
  ],
  ["Operator", { kind: "op", label: "+" }, `${RING}M8 12h8M12 8v8`],
  [
    "Store",
    { kind: "box", shape: "cylinder", label: "Store" },
    "M5 6c0-3 14-3 14 0s-14 3-14 0v12c0 3 14 3 14 0V6",
  ],
  ["Decision", { kind: "box", shape: "diamond", label: "Decision" }, "M12 4l10 8-10 8-10-8z"],
  ["Encoder", { kind: "box", shape: "trapezoid-right", label: "Encoder" }, "M6 3l12 5v8L6 21z"],
  [
    "Card",
    { kind: "card", label: "Prompt", text: "Its text" },
    "M4 4h16v16H4zM4 9h16M7 13h10M7 16h6",
  ],
  [
    "Icon",
    { kind: "icon", icon: "user", label: "User" },
    "M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M5 21a7 6 0 0 1 14 0",
  ],
  ["Tokens", { kind: "tokens" }, "M2 9h5v6H2zM9.5 9h5v6h-5zM17 9h5v6h-5z"],
  ["Matrix", { kind: "matrix" }, "M4 4h16v16H4zM4 9.3h16M4 14.7h16M9.3 4v16M14.7 4v16"],
  ["Tensor", { kind: "tensor" }, "M5 9h9v11H5zM5 9l5-5h9v11l-5 5M14 9l5-5"],
  [
    "Graph",
    { kind: "graph", layers: [2, 3, 2] },
    "M10 3h4v4h-4zM3 17h4v4H3zM17 17h4v4h-4zM11 7 6 17M13 7l5 10",
  ],
  ["Chart", { kind: "plot" }, "M4 4v16h16M7 16l4-6 4 3 5-7"],
  [
    "Table",
    {
      kind: "table",
      rows: [
        ["Name", "Value"],
        ["a", "1"],
      ],
    },
    "M3 5h18M3 10h18M3 19h18M6 14.5h4M14 14.5h4",
  ],
  ["Picture", { kind: "image" }, "M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 4"],
  ["Legend", { kind: "legend" }, "M4 6h4v4H4zM4 14h4v4H4zM12 8h8M12 16h8"],
  ["Timeline", { kind: "timeline" }, "M3 5h8v4H3zM9 12h11v4H9zM3 20h18"],
  ["Divider", { kind: "divider" }, "M12 3v4M12 10v4M12 17v4"],
  ["Space", { kind: "spacer" }, "M4 12v4h16v-4"],
];
/** These are made from files or markup, and not from nothing. */
const UNOFFERED = ["svg", "drawing", "panel"];

/** After the selected part, inside the selected group, or else at the end. @param {Hand} hand @param {Preset} preset @returns {Drop | null} */
function usualDrop({ parts, selected }, { node }) {
  const [root, last] = [rootOf(parts), selected.filter(isNode).at(-1)];
  if (!root) return null;
  const own = selected.at(-1) ?? parts.find(({ is_canvas }) => is_canvas);
  if ((own?.is_canvas || own?.shape) && node.kind !== "legend" && !node.children)
    return { side: own.shape ? "right_of" : "into", of: own };
  const isEmpty = root.role === "group" && !parts.some(isNode);
  if (node.kind === "legend" && !isEmpty) return { side: "below", of: root };
  const of = last ?? root;
  if (of.role === "group" && !(last && node.children)) return { side: "into", of };
  return { side: SIDES[axisOf(parentOf(parts, of))][1], of };
}

/**
 * Only a step joins a chain. Anything else stands beside it, and a store feeds it.
 * @param {Hand} hand
 * @param {Preset} preset
 */
function addAsUsual(hand, preset) {
  const [drop, { kind, shape }] = [usualDrop(hand, preset), preset.node];
  const isStore = shape === "cylinder";
  const isStep = !isStore && (kind === "box" || kind === "op");
  if (!drop || isStep || !arrowAcross(hand.parts, drop))
    return addition(hand, preset, drop).finish?.();
  const ends = isStore ? { end: drop.of } : {};
  return addition(hand, preset, asideOf(hand.parts, drop.of), ends).finish?.();
}

/**
 * A picture is first chosen, and copied into the figure's folder.
 * @param {Hand} hand
 * @param {Preset} preset
 */
function addPicture(hand, preset) {
  const input = h("input", { type: "file", accept: "image/*,.tif,.tiff" });
  input.addEventListener("change", async () => {
    const [body] = input.files ?? [];
    try {
      const reply = await ask(
        "photos",
        { figure: hand.session.name, name: body.name },
        { method: "POST", body },
      );
      const filled = { ...preset, node: { ...preset.node, file: await reply.json() } };
      addAsUsual(hand, filled);
    } catch (error) {
      toast(failureOf(error).cause, "error");
    }
  });
  input.click();
}

/** @param {Hand} hand @param {HTMLElement} panel @param {Preset} preset @param {string} sign */
function tile(hand, panel, preset, sign) {
  async function add() {
    panel.hidePopover();
    hand.focus();
    if (preset.node.kind === "image") return addPicture(hand, preset);
    if (hand.pending) await hand.landed;
    addAsUsual(hand, preset);
  }
  /** @param {PointerEvent} press */
  function onpointerdown(press) {
    const held = new AbortController();
    /** @param {PointerEvent} event */
    function follow(event) {
      if (hand.drag) return hand.aim(hand.pointOf(event), event);
      if (!hasLeft(press, event) || !panel.matches(":popover-open")) return;
      panel.hidePopover();
      hand.focus();
      hand.begin(adding(hand, preset, hand.pointOf(event)));
    }
    /** @param {PointerEvent} event */
    function release({ type, x, y }) {
      held.abort();
      const isOnStage =
        type === "pointerup" && document.elementFromPoint(x, y)?.closest(".viewport");
      if (hand.drag) isOnStage ? hand.drop() : hand.cancel();
    }
    if (preset.node.kind === "image") return;
    addEventListener("pointermove", follow, { signal: held.signal });
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"]))
      addEventListener(type, release, { signal: held.signal });
  }
  return button([pictogram(sign), preset.name], add, { class: "tile", onpointerdown });
}

/** @param {Hand} hand */
export function palette(hand) {
  const panel = h("div", {
    class: "panel popup palette",
    role: "group",
    "aria-label": "Parts to add",
  });
  return popup([icon("plus"), "Add"], "N", panel, () => {
    const known = [...UNOFFERED, ...PRESETS.map(([, node]) => node.kind)];
    /** @type {typeof PRESETS} */
    const others = leafKinds()
      .filter((kind) => !known.includes(kind))
      .map((kind) => [capitalized(kind), { kind }, FRAME]);
    const tiles = [...PRESETS, ...others].map(([name, node, sign]) =>
      tile(hand, panel, { name, node }, sign),
    );
    fill(
      panel,
      h("div", "tiles", tiles),
      h("small", {}, "Click to add after the selection, or drag to a place."),
    );
  });
}
