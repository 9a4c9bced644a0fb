// What a tap sends to the station.
import { ask } from "./dom.js";
import { choose } from "./pieces.js";

const TROUBLE_MS = 6000;
let clearing, state;

export const show = (next) => (state = next);
export const shown = () => state;

/** The moment on show, for a seat, the table (null) or a tool. Take it before opening a dialog. */
export function moment(about) {
  const name = typeof about === "string" ? about : about === null ? "table" : `seat ${about}`;
  return [state.game_id, name, state.moments[name]];
}

/** Words, as if that seat (or, with null, the table) had spoken them. */
export const say = (seat, text, meant = moment(seat)) => send("/say", { seat, text, meant });

/** A move, in the words of a typed game. */
export const move = (seat, words, meant = moment(seat)) =>
  send("/move", { seat, words: words.map(String), meant });

/** Computer players would race on behind a dialog, so the game waits for it. */
export async function whilePaused(task) {
  const command = (name, meant) => ask("/say", { text: `referee ${name}`, meant }).catch(() => {});
  const [game, running] = [state.game_id, state.computers?.length && !state.paused && !state.over];
  const paused = running && (await command("pause", moment("pause")));
  const result = await task();
  if (paused && state.paused && state.game_id === game) await command("go on", moment("pause"));
  return result;
}

/** Does `act(meant)`, which ends the game that is under way, if there is none or the user agrees. */
export function leaveFor(label, act) {
  const meant = moment("game");
  if (!state.game || state.over || state.demo === "showing") return act(meant);
  const choices = [
    [false, "Keep playing"],
    [true, label],
  ];
  return whilePaused(async () => (await choose("End the game that is on?", choices)) && act(meant));
}

export async function start(plan) {
  const started = await leaveFor("Start the new game", (meant) => send("/start", { ...plan, meant }));
  if (started) location.hash = document.getElementById("lending").hidden ? "#table" : "#phone";
  return started;
}

export async function send(url, body) {
  try {
    tell((await ask(url, body)).warning);
    return true;
  } catch (error) {
    tell(error.message);
    return false;
  }
}

export function tell(trouble) {
  const notice = document.getElementById("trouble");
  const inDialog = [...document.querySelectorAll("dialog[open] > .notice")].at(-1);
  (inDialog ?? notice).textContent = trouble ?? "";
  clearTimeout(clearing);
  clearing = setTimeout(() => (notice.textContent = ""), TROUBLE_MS);
}

/** Draws the page again, after a change that only this screen knows of. */
export const redraw = () => dispatchEvent(new Event("redraw"));
