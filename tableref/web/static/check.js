// The doctor: tries each part of the station, and says how to mend it.
import { redraw } from "./acts.js";
import { ask, el } from "./dom.js";
import { icon } from "./pieces.js";

const STATES = {
  ok: ["tick", "Fine"],
  absent: ["dash", "Absent"],
  warning: ["query", "Look"],
  fault: ["cross", "Fault"],
};
let result = null;
let busy = false;

export function draw() {
  return el(
    ".sheet",
    {},
    el("h1", { tabindex: -1 }, "Check the station"),
    el(
      ".card",
      {},
      el(
        "p",
        {},
        "Put a few dice in the tray. Then listen for the voice, and watch the lamps: green, yellow, red, the buzzer, then each seat.",
      ),
      el("button.big.primary", { onclick: check, "aria-disabled": busy }, "Check each part"),
    ),
    el(
      ".stack",
      { role: "status" },
      busy ? el("p.notice", {}, "Checking…") : result && report(result),
    ),
  );
}

async function check() {
  if (busy) return;
  busy = true;
  redraw();
  result = await ask("/check", {}).catch((error) => ({ error }));
  busy = false;
  redraw();
}

function report({ checks, devices, error }) {
  if (error) return el("p.notice.bad", {}, error.message);
  return [
    el(
      "ul.checks.card",
      {},
      checks.map(({ part, state, found, mend }) =>
        el(
          "li",
          { "data-state": state },
          el("span.state", {}, icon(STATES[state][0]), STATES[state][1]),
          el("div", {}, el("b", {}, part), `: ${found}`, mend && el("p.faint", {}, mend)),
        ),
      ),
    ),
    el(
      ".card",
      {},
      el("h2", {}, "Plugged in"),
      Object.entries(devices).map(([kind, names]) =>
        el("p", {}, el("b", {}, kind), `: ${names.join("; ") || "none"}`),
      ),
    ),
  ];
}
