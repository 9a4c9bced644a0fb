// The lamps, and the buzzer and voice for a station with no loudspeaker.
import { redraw } from "./acts.js";
import { el } from "./dom.js";
import { icon } from "./pieces.js";

const WORDS = {
  go: "Go!",
  heard: "Heard",
  right: "Right",
  wrong: "Wrong",
  hint: "Hint",
  question: "Question",
  foul: "Foul",
  challenge: "Challenge",
  caught: "Caught",
  out: "Out",
  win: "Hooray!",
  help: "Help",
};
const MARKS = { green: "tick", yellow: "dot", red: "cross" };
const URGENT = ["challenge", "caught", "out", "win", "go"]; // These cut short what is being said.
const MOST_WAITING = 3;
const MOST_DRIFT_S = 0.5;
let lit, dimming, audio, playing, gentle;
let waiting = [];
const soundtrack = new Audio();

export const audible = () => Boolean(audio);

export function toggleSound() {
  hush();
  soundtrack.pause();
  audio?.close();
  audio = audio ? null : new AudioContext();
  redraw();
}

export function give(state, before) {
  if (before?.run !== state.run) return;
  const last = Math.max(0, ...[...before.cues, ...before.lines].map(({ id }) => id));
  const cues = state.cues.filter(({ id }) => id > last);
  const cue = cues.find(({ cue }) => cue !== "heard") ?? cues[0];
  gentle = state.gentle;
  if (cue) {
    lit = cue;
    clearTimeout(dimming);
    dimming = setTimeout(dim, cue.cue === "heard" ? 600 : 2000);
  }
  if (!audio) return;
  follow(state, before);
  if (cues.some(({ cue }) => URGENT.includes(cue))) hush();
  const lines = state.lines
    .filter(({ id, text }) => id > last && text)
    .map(({ id }) => `/voice/${id}`);
  waiting = [...waiting.slice(-MOST_WAITING), ...(cue ? [`/buzzer/${cue.cue}`] : []), ...lines];
  playNext();
}

function dim() {
  lit = null;
  redraw();
}

export function lamps(state) {
  const staying = state.help
    ? { cue: "help", lamps: ["green", "yellow"] }
    : state.paused && { lamps: ["yellow"] };
  const shown = (!(state.paused && lit?.cue === "go") && lit) || staying || { lamps: [] };
  const word = WORDS[shown.cue] ?? (state.paused ? "Paused" : "");
  return el(
    ".lamps",
    { role: "img", "aria-label": `Lamps: ${word || "off"}` },
    Object.entries(MARKS).map(([colour, mark]) =>
      el(`span.lamp.${colour}`, { "data-lit": shown.lamps.includes(colour) }, icon(mark)),
    ),
    el("b", {}, word),
  );
}

/** In the demo the players are heard too, in step with the picture. */
function follow(state, before) {
  if (state.demo !== "showing" || state.paused) return soundtrack.pause();
  if (state.recorded === before.recorded) return;
  const source = `/soundtrack/${state.game}`;
  if (!soundtrack.src.endsWith(source)) soundtrack.src = source;
  if (Math.abs(soundtrack.currentTime - state.recorded) > MOST_DRIFT_S)
    soundtrack.currentTime = state.recorded;
  soundtrack.play().catch(() => {});
}

function hush() {
  waiting = [];
  playing?.abort();
}

async function playNext() {
  if (playing || !waiting.length) return;
  const { signal } = (playing = new AbortController());
  try {
    const response = await fetch(waiting.shift(), { signal });
    if (response.status === 200)
      await play(await audio.decodeAudioData(await response.arrayBuffer()), signal);
  } catch {
    // Cut short, or the station is away. The words are on the page anyway.
  }
  playing = null;
  playNext();
}

function play(buffer, signal) {
  signal.throwIfAborted();
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(new GainNode(audio, { gain: gentle ? 0.5 : 1 })).connect(audio.destination);
  source.start();
  return new Promise((done) => {
    source.onended = done;
    signal.onabort = () => {
      source.stop();
      done();
    };
  });
}
