// One open figure: what the server says of it, what the user is doing to it, and their orders.

import { address, failureOf, get, post } from "../shell/api.js";
import { keep, recall } from "../shell/kept.js";
import { toastFailure } from "../shell/messages.js";
import { models } from "../shell/models.js";
import { Store } from "../shell/store.js";

/** @import { Box, Failure, Order, Part, Snapshot } from "../types.js" */

/**
 * @typedef {object} Looking
 * @property {boolean} isLoaded
 * @property {Failure | null} cutOff Why the server's state no longer arrives.
 * @property {Unsent[]} unsent
 * @property {string[]} selection
 * @property {Box | null} region On a raster figure, in fractions of its sides.
 * @property {{ ids: string[], region?: Box | null }} lit What a hovered row is about.
 * @property {number | null} zoom 1 is print size, and null fits the window.
 * @property {number} fitted
 * @property {number} aspect The picture's height over its width.
 * @property {"edit" | "print" | "compare" | "candidates"} mode
 * @property {boolean} isGrey
 * @property {boolean} listsProblems
 */

/** @typedef {Snapshot & Looking} State */

/** @typedef {{ order: Order, failure: Failure }} Unsent An order that the server never took. */

/** @extends {Store<State>} */
export class Session extends Store {
  #posts = Promise.resolve();
  /** @type {Map<string, (hasLanded: boolean) => void>} */
  #tickets = new Map();
  /** @type {Snapshot | null} */
  #held = null;
  #isPressed = false;
  /** The ticket of an order whose picture is on its way to the screen, ahead of its account. */
  #ahead = "";
  /**
   * Set by the composer.
   * @type {(text?: string) => void}
   */
  compose = () => {};

  /** @param {string} name */
  constructor(name) {
    super({
      figure: null,
      progress: null,
      setback: null,
      turn: null,
      trouble: null,
      earlier: [],
      stale: [],
      ended: {},
      agent_listens: false,
      unsent: recall(`unsent ${name}`, []),
      isLoaded: false,
      cutOff: null,
      selection: [],
      region: null,
      lit: { ids: [] },
      zoom: null,
      fitted: 1,
      aspect: 0,
      mode: "edit",
      isGrey: false,
      listsProblems: false,
    });
    this.name = name;
  }

  /**
   * A hidden tab lets go of its stream, as a browser has only six.
   * @param {AbortSignal} signal
   */
  follow(signal) {
    /** @type {EventSource | undefined} */
    let stream;
    const reconnect = () => {
      stream?.close();
      if (document.hidden || signal.aborted) return;
      stream = new EventSource(address("events", { figure: this.name }));
      stream.onmessage = (event) => this.#take(JSON.parse(event.data));
      stream.onerror = () =>
        get("figure", { figure: this.name }).catch((error) =>
          this.set({ cutOff: failureOf(error) }),
        );
    };
    document.addEventListener("visibilitychange", reconnect, { signal });
    signal.addEventListener("abort", reconnect);
    reconnect();
    this.#spareClicks(signal);
  }

  /**
   * A control that is drawn anew between press and release loses its click, so news waits.
   * @param {AbortSignal} signal
   */
  #spareClicks(signal) {
    const options = { signal, capture: true };
    /** @param {Event} event */
    const press = ({ target }) => {
      this.#isPressed = target instanceof Element && Boolean(target.closest("button, label"));
    };
    const release = () =>
      setTimeout(() => {
        this.#isPressed = false;
        if (this.#held) this.#take(this.#held);
      });
    addEventListener("pointerdown", press, options);
    for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
      addEventListener(type, release, options);
    }
  }

  /** @param {Snapshot} snapshot */
  #take(snapshot) {
    this.#held = this.#isPressed || (this.#ahead && this.#ahead in snapshot.ended) ? snapshot : null;
    if (this.#held) return;
    const { figure } = snapshot;
    const was = this.state;
    const selection = was.selection.filter((id) => figure?.parts.some((part) => part.id === id));
    let { mode, lit } = was;
    if (
      figure &&
      (figure.current !== was.figure?.current || figure.identity !== was.figure.identity)
    ) {
      const { versions } = figure;
      const areCandidates = versions.length > 1 && versions.every((each) => each.parent === null);
      if (!was.figure && areCandidates) mode = "candidates";
      else if (mode !== "print") mode = "edit";
      lit = { ids: [] };
    }
    this.set({ ...snapshot, selection, mode, lit, isLoaded: true, cutOff: null });
    for (const [ticket, resolve] of this.#tickets) {
      if (!(ticket in snapshot.ended)) continue;
      this.#tickets.delete(ticket);
      resolve(snapshot.ended[ticket]);
    }
  }

  /**
   * Orders are carried out as they were sent. One that fails is kept, and shown in the chat.
   * @param {Order} order
   * @param {() => Promise<unknown>} [first] Runs once the server has it. News of its end waits.
   * @returns {Promise<boolean>} Whether it landed, once the state shows its result.
   */
  send(order, first) {
    const query = { figure: this.name, model: models.state.chosen.name };
    const ticket = crypto.randomUUID();
    return new Promise((resolve) => {
      this.#tickets.set(ticket, resolve);
      this.#posts = this.#posts
        .then(() => post("orders", { ...query, ticket }, order))
        .then(() => void (first && this.#putAhead(ticket, first)))
        .catch((error) => {
          this.#tickets.delete(ticket);
          if ("message" in order && order.kind !== "resume") {
            this.keepUnsent([...this.state.unsent, { order, failure: failureOf(error) }]);
          } else toastFailure(error);
          resolve(false);
        });
    });
  }

  /** @param {string} ticket @param {() => Promise<unknown>} first */
  async #putAhead(ticket, first) {
    this.#ahead = ticket;
    await first();
    if (this.#ahead === ticket) this.#ahead = "";
    if (this.#held) this.#take(this.#held);
  }

  /** @param {Unsent[]} unsent */
  keepUnsent(unsent) {
    keep(`unsent ${this.name}`, unsent);
    this.set({ unsent });
  }

  /** @param {string} message @param {string[]} selection */
  say(message, selection = []) {
    return this.send({ kind: "say", message, selection });
  }

  /** @param {"stop" | "dismiss"} route @param {object} [body] */
  tell(route, body) {
    return post(route, { figure: this.name }, body).catch(toastFailure);
  }

  /** @param {Looking["mode"]} mode */
  toggle(mode) {
    const next = this.state.mode === mode ? "edit" : mode;
    this.set({ mode: next, zoom: next === "print" ? 1 : null });
  }

  /** @param {number} revision */
  picture(revision) {
    const fingerprint = this.state.figure?.versions[revision]?.fingerprint;
    return address("picture", { figure: this.name, fingerprint, revision });
  }

  /**
   * A cell of a glyph, such as `tokens.2`, stands for the glyph.
   * @param {string[]} ids
   * @returns {Part[]}
   */
  parts(ids) {
    const parts = this.state.figure?.parts ?? [];
    const known = new Set(parts.map(({ id }) => id));
    const wanted = new Set(ids.map((id) => (known.has(id) ? id : id.replace(/\.[^.]*$/, ""))));
    return parts.filter((part) => wanted.has(part.id));
  }

  /** The revision that undo would go to. */
  get parent() {
    const { figure } = this.state;
    return figure?.versions[figure.current]?.before ?? null;
  }

  get canRedo() {
    const { figure } = this.state;
    return Boolean(figure?.versions.some((version) => version.before === figure.current));
  }
}
