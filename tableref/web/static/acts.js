// What a tap sends to the station.
import { ask } from "./dom.js";

const TROUBLE_MS = 6000;
let clearing;

/** Words, as if that seat (or, with null, the table) had spoken them. */
export const say = (seat, text) => send("/say", { seat, text });

/** A move, in the words of a typed game. */
export const move = (seat, words) => send("/move", { seat, words: words.map(String) });

export async function start(plan) {
  const started = await send("/start", plan);
  if (started) location.hash = "#table";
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
  notice.textContent = trouble ?? "";
  clearTimeout(clearing);
  clearing = setTimeout(() => (notice.textContent = ""), TROUBLE_MS);
}

/** Draws the page again, after a change that only this screen knows of. */
export const redraw = () => dispatchEvent(new Event("redraw"));
