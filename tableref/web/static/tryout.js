// Try it: the referee's own eyes and ears, on a file.
import { redraw } from "./acts.js";
import { ask, el } from "./dom.js";
import { SIGNS, counted, die, icon, pips } from "./pieces.js";

const MOST_MB = 20;
const SAMPLES = [
  ["dice.jpg", "Dice"],
  ["dominoes.jpg", "Dominoes"],
  ["calls.mp3", "Calls"],
];
const KEPT = 6;
let results = []; // The newest first: { key, draw, source }.
let reading = Promise.resolve();
let count = 0;

export function draw() {
  const ondrop = (event) => {
    event.preventDefault();
    [...event.dataTransfer.files].forEach(queue);
  };
  const onchange = ({ target }) => {
    [...target.files].forEach(queue);
    target.value = "";
  };
  const sample = async (name) =>
    queue(new File([await (await fetch(`/static/samples/${name}`)).blob()], name));
  return el(
    ".sheet",
    { ondragover: (event) => event.preventDefault(), ondrop },
    el("h1", { tabindex: -1 }, "Try the referee’s eyes and ears"),
    el(
      ".grid",
      {},
      el(
        "label.drop.card",
        {},
        icon("camera"),
        el("b", {}, "Drop a photograph or a recording here, or choose one"),
        el(
          "span.faint",
          {},
          `Dice, dominoes or spoken sums. Up to ${MOST_MB} MB and one minute. It is not kept.`,
        ),
        el("input.unseen", { type: "file", accept: "image/*,.heic,.heif,.avif,audio/*,video/*", multiple: true, onchange }),
      ),
      el(
        "section.card",
        {},
        el("h2", {}, "Samples from the simulator"),
        el(
          ".samples",
          {},
          SAMPLES.map(([name, label]) =>
            el(
              "button",
              { onclick: () => sample(name) },
              name.endsWith(".jpg")
                ? el("img", { src: `/static/samples/${name}`, alt: "" })
                : icon("loud"),
              label,
            ),
          ),
        ),
      ),
    ),
    el(
      ".found.stack",
      { role: "status" },
      results.map(({ key, draw }) => el("div", { "data-key": key }, draw())),
    ),
  );
}

/** The station reads one file at a time. */
function queue(file) {
  const result = { key: ++count, draw: () => el("p.notice", {}, `${file.name}: waiting…`) };
  for (const old of results.slice(KEPT - 1)) URL.revokeObjectURL(old.source);
  results = [result, ...results.slice(0, KEPT - 1)];
  reading = reading.then(() => read(file, result));
  redraw();
}

async function read(file, result) {
  const show = (content) => {
    result.draw = content;
    redraw();
    document.querySelector(".found > *")?.scrollIntoView({ block: "nearest" });
  };
  const isPicture = file.type.startsWith("image/") || /\.(jpe?g|png|webp|hei[cf]|avif)$/i.test(file.name);
  show(() => el("p.notice", {}, `${file.name}: ${isPicture ? "looking…" : "listening…"}`));
  try {
    if (file.size > MOST_MB * 1e6) throw new Error(`That is too big: the most is ${MOST_MB} MB.`);
    const found = await ask(isPicture ? "/try/picture" : "/try/recording", file);
    result.source = URL.createObjectURL(file);
    show(() => (isPicture ? seen(found, file.name) : heard(found, file.name, result.source)));
  } catch (error) {
    show(() => el("p.notice.bad", {}, `${file.name}: ${error.message}`));
  }
}

function seen({ picture, pieces }, name) {
  const tile = ({ halves, sure }) =>
    el(
      "span.found-tile",
      {
        role: "img",
        "aria-label": `domino ${halves?.join("-") ?? "face down"}${sure ? "" : ", unsure"}`,
      },
      halves?.map(pips),
      !sure && el("span.doubt", {}, "?"),
    );
  return el(
    ".card.grid",
    {},
    el("img.camera", { src: picture, alt: "The photograph, with the pieces marked" }),
    el(
      "div",
      {},
      el("h2", {}, `${counted(pieces.length, "piece")} found`),
      el("p.faint", {}, name),
      !pieces.length &&
        el("p.notice", {}, "Take the picture from above, in good light, close enough to read them."),
      el(
        ".row.haul",
        {},
        pieces.map((piece) => (piece.sides ? die(piece.sides, piece.value, piece) : tile(piece))),
      ),
      el("p.faint", {}, "A question mark means unsure. The referee never rules on those."),
    ),
  );
}

function heard({ engine, spoke, heard }, name, source) {
  const words = (one) =>
    ({
      Equation: `${one.a} ${SIGNS[one.op]} ${one.b} = ${one.answer}`,
      Number: `${one.value}`,
      Challenge: "Challenge!",
      Command: `Referee, ${one.name}`,
    })[one.kind];
  const calls = heard.filter(words);
  return el(
    ".card.stack",
    {},
    el("h2", {}, `${counted(calls.length, "call")} heard`),
    el("p.faint", {}, name),
    !calls.length &&
      el(
        "p.notice",
        {},
        spoke
          ? "I heard talk, but no call. Say a whole sum in English, such as “seven times six is forty-two”, or “challenge”."
          : "I heard nobody speak. Play it here to check, and record closer to the microphone.",
      ),
    el("audio", { controls: true, src: source, "aria-label": "The recording" }),
    el(
      "ol.row.haul",
      {},
      calls.map((one) =>
        el(
          "li",
          {},
          el("span.call", {}, words(one)),
          el("small", {}, `${one.sure ? "" : "unsure, "}at ${one.at.toFixed(1)} s`),
        ),
      ),
    ),
    el("p.faint", {}, `Written down as spoken, right or wrong. Recogniser: ${engine}.`),
  );
}
