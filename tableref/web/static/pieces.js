// Things that both games put on the page.
import { el, fill } from "./dom.js";

// Places on a three-by-three grid.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export const SIGNS = { "*": "×", "+": "+", "-": "−", "/": "÷" };
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;
export const hue = (seat) => (seat * 137 + 195) % 360; // Neighbours' colours lie far apart.

export const pips = (count) =>
  el(
    "span.pips",
    {},
    PIPS[count].map((at) => el("i", { "--row": Math.floor(at / 3) + 1, "--column": (at % 3) + 1 })),
  );

/** A face of null is a die that has not been rolled. With `onclick` it is a button. */
export function die(sides, face, { colour = "", sure = true, onclick, key } = {}) {
  const name = face == null ? "die, not rolled" : `die showing ${face}${sure ? "" : ", unsure"}`;
  const does = onclick
    ? { onclick, "aria-label": `${name}: correct it` }
    : { role: "img", "aria-label": name };
  return el(
    `${onclick ? "button" : "span"}.die.d${sides}`,
    {
      ...does,
      "data-colour": colour,
      "data-key": key ?? `die ${colour} ${face}`,
      "data-rolled": face != null,
    },
    face != null && (sides === 6 ? pips(face) : el("b", {}, face)),
    !sure && el("span.doubt", {}, "?"),
  );
}

export const tile = (halves) =>
  el("span.tile", { role: "img", "aria-label": halves.join("-") }, halves.map(pips));

/** One of icons.svg. With no label it is only decoration. */
export function icon(name, label) {
  const [svg, use] = ["svg", "use"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  use.setAttribute("href", `/static/icons.svg#${name}`);
  const meaning = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  svg.setAttribute("viewBox", "0 0 24 24");
  return el("span.icon", { ...meaning, "data-key": name }, fill(svg, use));
}

/** Shows a dialog whose content is made by content(close). Gives what close was given, or null. */
export function dialog(title, content) {
  return new Promise((resolve) => {
    let answer = null;
    const close = (value = null) => {
      answer = value;
      box.close();
    };
    const onclose = () => {
      box.remove();
      dispatchEvent(new Event("uncovered"));
      resolve(answer);
    };
    const box = el(
      "dialog.card",
      { "aria-label": title, onclose },
      el("h2", {}, title),
      content(close),
      el("p.notice.bad", { role: "alert" }),
      el("button.shut", { "aria-label": "Close", onclick: () => close() }, icon("cross")),
    );
    document.body.append(box);
    box.showModal();
    dispatchEvent(new Event("uncovered"));
  });
}

/** One of [[value, label], …], or null. */
export const choose = (title, choices) =>
  dialog(title, (close) =>
    el(
      ".row",
      {},
      choices.map(([value, label]) => el("button.big", { onclick: () => close(value) }, label)),
    ),
  );

export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);
