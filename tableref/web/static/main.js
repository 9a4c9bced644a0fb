// Follows the station, and draws whichever view the address names.
import { ask, el, patch } from "./dom.js";
import { show } from "./acts.js";
import { owner } from "./device.js";
import "./steady.js";
import * as check from "./check.js";
import { lending } from "./capture.js";
import * as phone from "./phone.js";
import * as rules from "./rules.js";
import * as setup from "./setup.js";
import * as signals from "./signals.js";
import * as table from "./table.js";
import * as tryout from "./tryout.js";

const VIEWS = { table, setup, rules, try: tryout, check, phone };
const SILENCE_MS = 25_000;
const main = document.querySelector("main");
const games = {};
let state, source, silence;

function draw() {
  if (!state) return;
  const name = location.hash.slice(1) in VIEWS ? location.hash.slice(1) : "table";
  for (const link of document.querySelectorAll("nav a"))
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  const gliders = () => [...main.querySelectorAll("[data-glide]")];
  const before = new Map(
    gliders().map((node) => [
      node.dataset.glide,
      [node.closest("li"), node.getBoundingClientRect()],
    ]),
  );
  show(state);
  document.getElementById("recording").hidden = !state.recording;
  document.getElementById("lending").hidden = !lending();
  patch(main, name !== "phone" && phone.invitation(state), el(`.${name}-view`, {}, VIEWS[name].draw(state, games)));
  dispatchEvent(new Event("drawn"));
  if (!matchMedia("(prefers-reduced-motion)").matches)
    gliders().forEach((node) => glide(node, before));
}

/** A piece that has changed seats is seen to travel. */
function glide(node, before) {
  const [seat, from] = before.get(node.dataset.glide) ?? [];
  if (!from || seat === node.closest("li")) return;
  const to = node.getBoundingClientRect();
  const translate = [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"];
  node.animate({ translate }, { duration: 450, easing: "ease-in-out" });
}

function connect() {
  source?.close();
  clearTimeout(silence);
  // A browser allows six connections to one station, so hidden tabs give theirs up.
  if (state && document.hidden && !signals.audible()) return;
  const lost = (is, refused = false) => {
    document.getElementById("lost").hidden = !is || refused;
    document.getElementById("recode").hidden = !refused;
    clearTimeout(silence);
    silence = setTimeout(connect, is ? 3000 : SILENCE_MS);
  };
  source = new EventSource(`/events?${new URLSearchParams({ player: owner() })}`);
  source.onerror = async ({ target }) => {
    const { status } = await ask("/station").catch((error) => error);
    if (target === source && source.readyState !== source.OPEN)
      lost(true, [403, 429].includes(status));
  };
  source.addEventListener("pulse", () => lost(false));
  source.onmessage = ({ data }) => {
    const before = state;
    state = JSON.parse(data);
    lost(false);
    signals.give(state, before);
    draw();
  };
}

const station = await ask("/station");
for (const name of station.games) games[name] = await import(`./games/${name}.js`);
document.getElementById("teacher").hidden = !station.teacher;
addEventListener("redraw", draw);
addEventListener("hashchange", () => {
  draw();
  scrollTo(0, 0);
  main.querySelector("h1")?.focus({ preventScroll: true });
});
addEventListener("handedover", connect);
document.addEventListener("visibilitychange", connect);
connect();
