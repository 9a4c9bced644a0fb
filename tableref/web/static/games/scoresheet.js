// The score sheet of Challenge. It follows the game while it is open, and each cell can be mended.
import { moment, move, shown } from "../acts.js";
import { el, patch } from "../dom.js";
import { entry } from "../entry.js";
import { dialog, range } from "../pieces.js";

export async function scoreSheet() {
  const [node, game, open] = [el("div"), shown().game_id, new AbortController()];
  await dialog("Score sheet", (close) => {
    const draw = () => (shown().game_id === game ? patch(node, sheet(shown())) : close());
    addEventListener("drawn", draw, { signal: open.signal });
    return draw();
  });
  open.abort();
}

/**
 * @typedef {{name: string, cells: (number | null)[], points: number, tiles: number}} Seat
 * @param {{view: {seats: Seat[], dealt: object | null}, locked: boolean, over: boolean}} state
 * @returns {HTMLElement[]}
 */
function sheet({ view: { seats, dealt }, locked, over }) {
  const mendable = !dealt && !locked;
  const rounds = range(1, Math.max(...seats.map(({ cells }) => cells.length)));
  // A total that was given aloud may be more than any round's cell could take.
  const extras = seats.map(({ cells, points }) => cells.reduce((rest, n) => rest - n, points));
  const extra = extras.some(Boolean);
  const row = ({ name, cells, points, tiles }, seat) => {
    const cell = (value, label, words, allowed = mendable) => {
      const attributes = { onclick: () => mend(label, seat, words), "aria-label": `${label}: ${value}` };
      return el("td", {}, allowed ? el("button", attributes, value) : value);
    };
    const scored = (round) =>
      round > cells.length
        ? el("td")
        : cell(cells[round - 1] ?? "?", `${name}’s points in round ${round}`, (count) =>
            ["scored", count, "in", "round", round]);
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, el("bdi", {}, name)),
      rounds.map(scored),
      extra && el("td", {}, extras[seat]),
      el("td", {}, el("b", {}, points)),
      cell(tiles, `${name}’s tiles`, (count) => ["has", count, "tiles"], mendable && !over),
    );
  };
  const headings = ["Player", rounds.map((n) => `R${n}`), extra ? "Other" : [], "Points", "Tiles"];
  const head = el("tr", {}, headings.flat().map((text) => el("th", { scope: "col" }, text)));
  return [
    el(".score-sheet", { tabindex: 0 }, el("table", {}, head, seats.map(row))),
    el("p.faint", {}, "Fewest points wins.", mendable && " Tap a number to put it right."),
  ];
}

/**
 * @param {string} label
 * @param {number} seat
 * @param {(count: string) => (string | number)[]} words The move that sets it.
 */
function mend(label, seat, words) {
  const meant = moment("game");
  dialog(label, (close) => {
    const save = async (count) => (await move(seat, words(count), meant)) && close();
    return entry("The right number", "Save", save, { inputmode: "numeric" });
  });
}
