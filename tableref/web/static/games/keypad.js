// A keypad for calls, by finger or by keyboard.
import { redraw } from "../acts.js";
import { el } from "../dom.js";
import { icon } from "../pieces.js";

const LONGEST = 12;
const pads = new Map(); // By seat: { typed, task }.

/** With `sum` only its answer is typed, with `sign` a whole equation, and with `idle` nothing. */
export function keypad(seat, task) {
  const pad = pads.get(seat) ?? { typed: "", task };
  // Figures that were meant for one roll must not be sent for the next.
  if (task.sum !== pad.task.sum || task.idle !== pad.task.idle) pad.typed = "";
  pads.set(seat, Object.assign(pad, { task }));
  const key = (label, onclick, more = {}) =>
    el("button", { type: "button", onclick, disabled: Boolean(task.idle), ...more }, label);
  const figure = (text) =>
    key(text, () => type(pad, text), { "data-key": text, "data-repeats": true });
  return el(
    ".keypad",
    {
      role: "group",
      "aria-label": task.name ? `${task.name}’s keys` : "Keys",
      "data-asking": !task.idle && !task.done,
      "data-seat": seat,
      "data-key": task.place ?? 0,
      "data-twin": task.of > 1,
    },
    el(
      "p.ask",
      {},
      el("span.asked", {}, el("bdi.who", {}, task.name), el("small", {}, task.label)),
      el("span.sum", {}, task.idle ?? (!/[-+×÷=]/.test(pad.typed.slice(1)) && task.sum)),
      !task.idle && el("output", { "aria-label": "Your answer" }, pad.typed),
    ),
    el(
      ".keys",
      {},
      [..."1234567890"].map(figure),
      task.sign && [figure(task.sign), figure("=")],
      key(icon("rub"), () => rubOut(pad), {
        "aria-label": "Rub out",
        class: "rub-key",
        "data-repeats": true,
      }),
      key("Call it", () => send(pad), { class: "primary send" }),
      task.help && key("I don’t know", task.help, { class: "shout" }),
      task.shouts &&
        key("Challenge!", task.shout, { class: "danger shout", disabled: !task.shout }),
    ),
  );
}

function type(pad, text) {
  if (!pad.typed) pad.began = performance.now();
  if (!pad.task.idle && pad.typed.length < LONGEST) pad.typed += text;
  redraw();
}

function rubOut(pad) {
  pad.typed = pad.typed.slice(0, -1);
  redraw();
}

async function send(pad) {
  const { typed, task } = pad;
  if (!typed) return;
  pad.typed = "";
  redraw();
  const text = task.sum && /^-?\d+$/.test(typed) ? `${task.sum} ${typed}` : typed;
  const sent = await task.send(text, (performance.now() - pad.began) / 1000);
  if (!sent && !pad.typed && pad.task.sum === task.sum) pad.typed = typed;
  redraw();
}

addEventListener("keydown", (event) => {
  // Of two finalists at one keyboard, the second has the number pad.
  const node = [...document.querySelectorAll(".keypad")].at(event.code.startsWith("Numpad") ? -1 : 0);
  const elsewhere = event.target.closest?.("input, select, dialog") || !node;
  if (elsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
  const pad = pads.get(Number(node.dataset.seat));
  if (/^[-\d+=x*/]$/.test(event.key)) type(pad, event.key.replace(/[x*]/, "×").replace("/", "÷"));
  else if (event.key === "Backspace") rubOut(pad);
  else if (event.key === "?") pad.task.help && pad.task.help();
  else if (event.key === "c") pad.task.shout?.();
  // Someone who tabs from key to key presses each with Enter.
  else if (event.key === "Enter" && pad.typed && !event.target.matches(".keys :focus-visible"))
    send(pad);
  else return;
  event.preventDefault();
  document.activeElement.closest("button")?.blur(); // Or Enter would press it again.
});
