// Whose screen this is. It belongs to one player or to the table, and remembers which.
import { el } from "./dom.js";

const KEY = "player";
/** @type {string} */
let name = "";
try {
  name = localStorage.getItem(KEY) ?? "";
} catch {
  // A browser that blocks storage forgets at each reload, and is the table's again.
}

/** @returns {string} The player's name, or nothing for the table. */
export const owner = () => name;

/**
 * @param {{players?: string[], computers?: number[]}} state
 * @returns {number | null} Null for the table's screen, and in a game without its owner.
 */
export function ownSeat({ players = [], computers = [] }) {
  const seat = players.indexOf(name);
  return seat < 0 || computers.includes(seat) ? null : seat;
}

/**
 * @param {{players: string[], computers: number[], own_screens: number[]}} state
 * @returns {number[]} The people who play on this screen.
 */
export function seatsHere(state) {
  const elsewhere = [...state.computers, ...state.own_screens];
  const sharing = [...state.players.keys()].filter((seat) => !elsewhere.includes(seat));
  return ownSeat(state) === null ? sharing : [ownSeat(state)];
}

/**
 * @param {{players: string[], computers: number[]}} state
 * @returns {HTMLElement}
 */
export function whoseScreen(state) {
  const option = (value, label, seat) =>
    el("option", { value, selected: seat === ownSeat(state) }, label);
  const own = (player, seat) =>
    !state.computers.includes(seat) && option(player, `${player}’s own`, seat);
  const options = [option("", "everyone’s", null), state.players.map(own)];
  const onchange = ({ target }) => {
    name = target.value;
    target.blur();
    dispatchEvent(new Event("handedover"));
    try {
      localStorage.setItem(KEY, name);
    } catch {
      // As above.
    }
  };
  return el("label.whose", {}, "This screen is", el("select", { onchange }, options));
}
