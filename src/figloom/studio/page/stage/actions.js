// What can be done to the selection. The toolbar, its menu and the keys all read this list.

import { BOX, asWhole, connecting, endAt } from "./arrows.js";
import { addition, loose, moving } from "./drags.js";
import { SIDES, asideOf } from "./drops.js";
import { around, spotIn } from "./geometry.js";
import { retype } from "./label.js";
import { axisOf, isEnd, isMovable, isNode, lineOf, parentOf, rootOf } from "./parts.js";
import { photoTool } from "./photos.js";

/** @import { Hand, Tool } from "./hand.js" */

/**
 * @typedef {object} Action
 * @property {string} name
 * @property {string} [key]
 * @property {string} [sign] Path data on a square of 24.
 * @property {unknown} applies
 * @property {(byKey: boolean) => unknown} run
 */

const LINES = [
  ["left", "Align left edges", "M4 3v18M8 6h12v4H8zM8 14h7v4H8z"],
  ["x", "Align in a column", "M12 3v3M12 10v4M12 18v3M5 6h14v4H5zM8 14h8v4H8z"],
  ["right", "Align right edges", "M20 3v18M4 6h12v4H4zM9 14h7v4H9z"],
  ["top", "Align top edges", "M3 4h18M6 8h4v12H6zM14 8h4v7h-4z"],
  ["y", "Align in a row", "M3 12h3M10 12h4M18 12h3M6 5h4v14H6zM14 8h4v8h-4z"],
  ["bottom", "Align bottom edges", "M3 20h18M6 4h4v12H6zM14 9h4v7h-4z"],
  ["x-gap", "Distribute across", "M4 4v16M20 4v16M10 8h4v8h-4z"],
  ["y-gap", "Distribute down", "M4 4h16M4 20h16M8 10h8v4H8z"],
  ["width", "Same width", "M4 5v14M20 5v14M4 12h16"],
  ["height", "Same height", "M5 4h14M5 20h14M12 4v16"],
  ["size", "Same size", "M3 8h7v8H3zM14 8h7v8h-7z"],
];
const MARKS = [
  ["crop", "Crop", "M7 3v14h14M3 7h14v14"],
  ["arrow", "Mark with an arrow", "M5 19 19 5M11 5h8v8"],
  ["box", "Mark with a box", "M5 6h14v12H5z"],
  ["circle", "Mark with a circle", "M4 12a8 8 0 1 0 16 0 8 8 0 1 0-16 0"],
  ["label", "Mark with a label", "M6 6h12M12 6v13"],
  ["zoom", "Enlarge a detail", "M4 10a6 6 0 1 0 12 0 6 6 0 1 0-12 0M15 15l5 5"],
];
const PLACING =
  "offset width height anchor via around from_side to_side from_at to_at label_offset".split(" ");

/**
 * A pointer presses where a tool starts. Keys first steer a cross there.
 * @param {Hand} hand
 * @param {Tool} tool
 * @param {boolean} byKey
 */
function take(hand, tool, byKey) {
  if (!byKey || !tool.start) return hand.set({ tool });
  hand.begin({
    start: tool.start,
    at: (point) => ({
      shapes: [],
      told: "Start here",
      finish() {
        const drag = tool.from(point);
        if (drag) hand.begin(drag);
        if (tool.isClick) return hand.drop();
      },
    }),
  });
}

/** @param {Hand} hand @param {boolean} byKey */
function drawArrow(hand, byKey) {
  const { only, parts, state } = hand;
  if (state.tool) return hand.cancel();
  if (byKey && only && isMovable(only) && !only.course)
    return hand.begin(connecting(hand, only, spotIn(only.box)));
  /** @type {Tool["from"]} */
  const from = (point) => {
    const source = endAt(parts.map(asWhole), point, 2);
    return source ? connecting(hand, source, point) : null;
  };
  hand.set({
    tool: {
      told: byKey ? "Select a part with Tab, then press A" : "Drag from one part to another",
      from,
    },
  });
}

/** By the heading that they have in the menu. @param {Hand} hand @returns {Record<string, Action[]>} */
export function actionsOf(hand) {
  const { selected, only, parts, isDiagram } = hand;
  const [nodes, ids] = [selected.filter(isNode), selected.map(({ id }) => id)];
  const things = selected.filter(isMovable);
  const thingIds = things.map(({ id }) => id);
  const node = only && isMovable(only) && !only.course ? only : undefined;
  const frame =
    only &&
    (lineOf(parts, only)
      .slice(1)
      .find(({ role }) => role !== "mark") ??
      parentOf(parts, only));
  const middle = () => spotIn(around(things.map(({ box }) => box)));
  const groups = selected.filter(({ role, kind, is_seen }) => (role === "group" && is_seen) || kind === "region");
  const spaces = parts.filter(({ kind, role }) => kind === "spacer" && role === "leaf");
  /** @param {string} label */
  const group = (label) => hand.send(`Group as “${label}”`, { verb: "group", ids: thingIds, label });
  /** @param {string} name @param {string} verb @param {string[]} which */
  const sending = (name, verb, which, more = {}) => ({
    name,
    run: () => hand.send(name, { verb, ids: which, ...more }),
  });
  return {
    Edit: [
      {
        name: "Retype",
        key: "Enter",
        applies: only?.words.length,
        run: () => only && retype(hand, only, 0),
      },
      {
        name: "Draw an arrow",
        key: "A",
        applies: isDiagram && parts.some(isEnd),
        run: (byKey) => drawArrow(hand, byKey),
      },
      {
        name: "Add a connected box",
        key: "B",
        applies: node,
        run: () =>
          node &&
          addition(
            hand,
            BOX,
            { side: SIDES[axisOf(parentOf(parts, node))][1], of: node },
            { start: node },
          ).finish?.(),
      },
      {
        name: "Add an input from the side",
        key: "Shift B",
        applies: node,
        run: () => node && addition(hand, BOX, asideOf(parts, node), { end: node }).finish?.(),
      },
      {
        ...sending("Reverse", "reverse", ids),
        key: "V",
        applies: ids.length && selected.every(({ role, shape }) => [role, shape].includes("arrow")),
      },
      {
        name: "Move to another place",
        key: "M",
        applies: nodes.length,
        run: () => hand.begin(moving(hand, nodes, middle())),
      },
      { ...sending("Duplicate", "duplicate", thingIds), key: "Ctrl D", applies: things.length },
      {
        ...sending("Remove", "remove", ids),
        key: "Delete",
        applies:
          isDiagram &&
          ids.length &&
          selected.every(
            ({ id, role, kind }) =>
              (role !== "mark" || kind === "part") && id !== rootOf(parts)?.id,
          ),
      },
      {
        ...sending("Reset place, size and route", "release", ids),
        key: "R",
        applies:
          isDiagram &&
          (nodes.length || selected.some(({ values }) => PLACING.some((name) => name in values))),
      },
      {
        name: "Tidy the whole layout",
        applies: parts.some(isNode),
        run: () => hand.session.say("tidy"),
      },
    ],
    Group: [
      {
        name: "Group",
        key: "Ctrl G",
        applies: things.length,
        run: () => hand.type({ text: "Group", at: middle(), isNew: true, save: group }),
      },
      {
        ...sending(
          "Ungroup",
          "ungroup",
          groups.map(({ id }) => id),
        ),
        key: "Ctrl Shift G",
        applies: groups.length,
      },
      {
        name: "Select the group around it",
        key: "U",
        applies: frame,
        run: () => frame && hand.select([frame]),
      },
      {
        name: "Select the next empty space",
        applies: spaces.length,
        run: () => hand.select([spaces[(spaces.findIndex((s) => s === only) + 1) % spaces.length]]),
      },
      {
        name: "Select all",
        key: "Ctrl A",
        applies: isDiagram,
        run: () => hand.select(loose(parts.filter((part) => isMovable(part) && part.is_seen))),
      },
      { ...sending("Add a brace", "span", thingIds, { kind: "brace" }), applies: things.length },
      {
        ...sending("Ring with a region", "span", thingIds, { kind: "region" }),
        applies: things.length,
      },
      {
        ...sending("Join as a zoom", "span", thingIds, { kind: "zoom" }),
        applies: things.length === 2,
      },
    ],
    Align: LINES.map(([same, name, sign]) => ({
      ...sending(name, "line_up", thingIds, { same }),
      sign,
      applies:
        things.length > (same.endsWith("gap") ? 2 : 1) &&
        !(name.startsWith("Same") && things.some(({ shape }) => shape === "words")),
    })),
    Picture: [
      ...MARKS.map(([kind, name, sign]) => ({
        name,
        sign,
        applies: only?.shown.length,
        run: (/** @type {boolean} */ byKey) =>
          only && take(hand, photoTool(hand, only, kind), byKey),
      })),
      {
        name: "Show the whole picture",
        sign: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
        applies: only?.values.crop,
        run: () => hand.change(selected, { crop: null }),
      },
    ],
  };
}

/** @param {Hand} hand @param {(action: Action) => boolean} isIt */
export const findAction = (hand, isIt) => Object.values(actionsOf(hand)).flat().find(isIt);

/**
 * Once the gestures before it have landed, as they may change what is selected.
 * @param {Hand} hand
 * @param {string} name
 * @param {MouseEvent} event
 */
export async function perform(hand, name, event) {
  hand.focus();
  if (hand.pending) await hand.landed;
  const action = findAction(hand, (each) => each.name === name);
  if (action?.applies) action.run(event.detail === 0);
}
