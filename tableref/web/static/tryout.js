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
let result = () => null;
let busy = false;
let source;

export function draw() {
  const ondrop = (event) => {
    event.preventDefault();
    read(event.dataTransfer.files[0]);
  };
  const onchange = ({ target }) => {
    read(target.files[0]);
    target.value = "";
  };
  const sample = async (name) =>
    read(new File([await (await fetch(`/static/samples/${name}`)).blob()], name));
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
        el("input.unseen", { type: "file", accept: "image/*,audio/*,video/*", onchange }),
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
    el(".found", { role: "status" }, result()),
  );
}

async function read(file) {
  if (!file || busy) return;
  const show = (content) => {
    result = content;
    redraw();
    document.querySelector(".found")?.scrollIntoView({ block: "nearest" });
  };
  const isPicture = file.type.startsWith("image/") || /\.(jpe?g|png|webp|heic)$/i.test(file.name);
  busy = true;
  show(() => el("p.notice", {}, isPicture ? "Looking…" : "Listening…"));
  try {
    if (file.size > MOST_MB * 1e6) throw new Error(`That is too big: the most is ${MOST_MB} MB.`);
    const found = await ask(isPicture ? "/try/picture" : "/try/recording", file);
    URL.revokeObjectURL(source);
    source = URL.createObjectURL(file);
    show(() => (isPicture ? seen(found) : heard(found)));
  } catch (error) {
    show(() => el("p.notice.bad", {}, `${file.name}: ${error.message}`));
  }
  busy = false;
}

function seen({ picture, pieces }) {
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
      el(
        ".row.haul",
        {},
        pieces.map((piece) => (piece.sides ? die(piece.sides, piece.value, piece) : tile(piece))),
      ),
      el("p.faint", {}, "A question mark means unsure. The referee never rules on those."),
    ),
  );
}

function heard({ engine, heard }) {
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
