// Work that has not landed: it failed, was stopped, waits for the user's agent, or was never sent.

import { button, h } from "../shell/dom.js";
import { notice, readingButton, spinner } from "../shell/messages.js";
import { isOffline, models, requestForAgent } from "../shell/models.js";
import { linkTo } from "../shell/places.js";

/** @import { Setback } from "../types.js" */
/** @import { Session, Unsent } from "./session.js" */

const QUIET = { class: "button quiet" };

/** @param {Session} session @param {Setback} setback */
export function setbackCard(session, setback) {
  const { message, state, failure, can_resume, can_reword } = setback;
  const { figure } = session.state;
  async function dismiss() {
    if ((await session.tell("dismiss", { message })) === null && !figure) location.hash = "";
  }
  const giveUp = button(figure ? "Dismiss" : "Discard the draft", dismiss, QUIET);
  if (state === "elsewhere") return underWay("Another command is working on this.");
  if (state === "taken" || state === "waiting") return waitingCard(session, state, giveUp);
  const resuming = isOffline()
    ? "It would resume with no model."
    : `It can resume with ${models.state.chosen.name}, and pays for no answered call twice.`;
  const stopped = {
    cause: figure ? "The turn was stopped. The figure is unchanged." : "The draft was stopped.",
    remedy: resuming,
  };
  /** @param {string} words */
  const named = (words) =>
    words.replace(/(?<=^|\s)#([\w.-]*\w)/g, (said, id) => session.parts([id])[0]?.name ?? said);
  const readings = (failure?.readings ?? []).map(({ words, chart, message: meant }) =>
    readingButton(named(words), () =>
      meant ? session.say(meant, setback.selection) : session.send({ kind: "resume", message, chart }),
    ),
  );
  const resume = () => session.send({ kind: "resume", message });
  const reword = () => (session.compose(message), dismiss());
  const form = linkTo({ correct: session.name });
  return notice(
    failure ? (can_resume && !readings.length ? "error" : "warning") : "info",
    failure ?? stopped,
    ...readings,
    can_resume &&
      !readings.length &&
      button(failure ? "Try again" : "Resume", resume, { "data-key": `again ${message}` }),
    figure
      ? can_reword && button("Reword", reword)
      : h("a", { class: "button", href: form }, "Correct it"),
    giveUp,
  );
}

/** @param {string} words @param {(HTMLElement | false)[]} more */
function underWay(words, ...more) {
  return h("div", "progress", h("p", "inline", spinner(), words), more);
}

/** @param {Session} session @param {"waiting" | "taken"} state @param {HTMLElement} giveUp */
function waitingCard(session, state, giveUp) {
  if (state === "waiting" && !session.state.agent_listens) {
    const cause = "This waits for your coding agent, but none is listening. Tell it:";
    const { quote, copy } = requestForAgent();
    const card = notice("info", { cause, remedy: "" }, copy, giveUp);
    card.querySelector(".cause")?.after(quote);
    return card;
  }
  const words = state === "taken" ? "Your agent is working on this." : "Your agent is listening.";
  const actions = h("div", "inline", giveUp, state === "taken" && requestForAgent().link);
  return underWay(words, actions);
}

/** @param {Session} session @param {Unsent} unsent */
export function unsentCard(session, unsent) {
  const { order, failure } = unsent;
  const message = "message" in order ? order.message : "";
  const forget = () => session.keepUnsent(session.state.unsent.filter((each) => each !== unsent));
  return [
    h("p", "said", message),
    notice(
      "error",
      { ...failure, cause: `This was not saved. ${failure.cause}` },
      button("Try again", () => (forget(), session.send(order))),
      order.kind === "say" && button("Reword", () => (forget(), session.compose(message))),
      button("Dismiss", forget, QUIET),
    ),
  ];
}
