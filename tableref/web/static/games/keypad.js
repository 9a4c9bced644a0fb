// A keypad for calls, by finger or by keyboard.
import { redraw } from "../acts.js";
import { el } from "../dom.js";
import { icon } from "../pieces.js";

const LONGEST = 12;
let typed = "";
let task = {};

/** With `sum` only its answer is typed, with `sign` a whole equation, and with `idle` nothing. */
export function keypad(next) {
  // Figures that were meant for one roll must not be sent for the next.
  if (next.sum !== task.sum || next.idle !== task.idle) typed = "";
  task = next;
  const key = (label, onclick, more = {}) =>
    el("button", { type: "button", onclick, disabled: Boolean(task.idle), ...more }, label);
  const figure = (text) => key(text, () => type(text), { "data-key": text });
  return el(
    ".keypad",
    { "data-asking": !task.idle && !task.done },
    el(
      "p.ask",
      {},
      el("small", {}, task.label),
      el("span.sum", {}, task.idle ?? (!/[-+×=]/.test(typed.slice(1)) && task.sum)),
      !task.idle && el("output", { "aria-label": "Your answer" }, typed),
    ),
    el(
      ".keys",
      {},
      [..."1234567890"].map(figure),
      task.sign && [figure(task.sign), figure("=")],
      key(icon("rub"), rubOut, { "aria-label": "Rub out", class: "rub-key" }),
      key("Call it", send, { class: "primary send" }),
      task.shouts &&
        key("Challenge!", task.shout, { class: "danger shout", disabled: !task.shout }),
    ),
  );
}

function type(text) {
  if (!task.idle && typed.length < LONGEST) typed += text;
  redraw();
}

function rubOut() {
  typed = typed.slice(0, -1);
  redraw();
}

function send() {
  if (typed) task.send(task.sum && /^-?\d+$/.test(typed) ? `${task.sum} ${typed}` : typed);
  typed = "";
  redraw();
}

addEventListener("keydown", (event) => {
  const elsewhere =
    event.target.closest?.("input, select, dialog") || !document.querySelector(".keypad");
  if (elsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
  if (/^[-\d+=x*]$/.test(event.key)) type(event.key.replace(/[x*]/, "×"));
  else if (event.key === "Backspace") rubOut();
  else if (event.key === "c") task.shout?.();
  // Someone who tabs from key to key presses each with Enter.
  else if (event.key === "Enter" && typed && !event.target.matches(".keys :focus-visible")) send();
  else return;
  event.preventDefault();
  document.activeElement.closest(".keys button")?.blur(); // Or Enter would press it again.
});
