// The table has the last word: Undo, Redo, Overrule, Why? and Pause. They keep their places.
import { moment, say, send, whilePaused } from "./acts.js";
import { el } from "./dom.js";
import { dialog, icon } from "./pieces.js";

/** @typedef {{what: string, discards: boolean}} Offer */

/**
 * @param {{offers: Object<string, Offer | null>, undos: number | null, locked: boolean,
 *   why: string, paused: boolean, over: boolean}} state
 * @returns {HTMLElement}
 */
export function lastWord(state) {
  const { undo, redo, overrule } = state.offers;
  const offered = (verb, offer, ...content) => {
    const name = verb.toLowerCase();
    const attributes = {
      onclick: () => take(verb, offer),
      disabled: !offer,
      "aria-label": offer ? `${verb} ${offer.what}` : verb,
      title: offer && `${verb} ${offer.what}`,
      "data-key": name,
      "data-meant": moment(name),
    };
    return el("button", attributes, content);
  };
  const mayUndo = state.undos === 0 ? null : undo;
  const undone = state.undos === 0 ? "ask your teacher" : (undo?.what ?? "nothing yet");
  const pause = () => say(null, "referee pause", moment("pause"));
  return el(
    ".tools",
    { role: "group", "aria-label": "The table has the last word" },
    offered("Undo", mayUndo, el("b", {}, icon("undo"), " Undo"), el("small", {}, undone)),
    offered("Redo", redo, icon("redo"), "Redo"),
    offered("Overrule", state.locked ? null : overrule, icon("flag"), "Overrule"),
    el("button", { onclick: () => explain(state.why), "data-key": "why" }, icon("query"), "Why?"),
    el(
      "button",
      { onclick: pause, disabled: state.paused || state.over, "data-key": "pause" },
      icon("pause"),
      "Pause",
    ),
  );
}

/**
 * @param {string} verb
 * @param {Offer} offer
 */
function take(verb, { what, discards }) {
  const meant = moment(verb.toLowerCase());
  const act = () => send(`/take/${verb.toLowerCase()}`, { meant });
  if (!discards) return act();
  const question = (close) => [
    el("p", {}, "What has been played since then will be taken back too."),
    el(
      ".moves",
      {},
      el("button.big", { onclick: () => close(false) }, "Keep playing"),
      el("button.big.primary", { onclick: () => close(true) }, `Yes, ${verb.toLowerCase()}`),
    ),
  ];
  return whilePaused(async () => (await dialog(`${verb} ${what}?`, question)) && act());
}

/** @param {string} why As it stood at the tap, and it stays until it has been read. */
function explain(why) {
  return whilePaused(() => {
    say(null, "referee why", moment("game"));
    return dialog("Why?", (close) => [
      el("p.why", {}, why),
      el(".moves", {}, el("button.big.primary", { onclick: () => close() }, "OK")),
    ]);
  });
}
