// Challenge, the domino game, on the page.
import { moment, move, redraw, say } from "../acts.js";
import { ownSeat } from "../device.js";
import { el } from "../dom.js";
import { entry } from "../entry.js";
import { choose, counted, die, icon, range, tile } from "../pieces.js";
import { scoreSheet } from "./scoresheet.js";

const FACES = range(1, 6).map((face) => [face, String(face)]);
const button = (label, onclick) => el("button", { onclick, "data-key": label }, label);

// Places in the dealt hand. They mean nothing once that hand has changed.
let picked = { hand: "", places: [] };
let uncovered = ""; // The moment at which a hand on a shared screen was asked for.

export const title = "Challenge";
export const blurb = "Dominoes face down: match the dice, or bluff.";
export const players = [3, 7];
export const presets = [];
export const options = [
  { name: "scoring", label: "Scoring", choices: [["", "The pips left in hand"], ["tiles", "One point a tile"]] },
  { name: "rounds", label: "Rounds", choices: [["", "One for each player"], ["1", "One"], ["2", "Two"], ["3", "Three"]] },
];
export const levels = [];

const back = () => el("span.tile.back", { role: "img", "aria-label": "a tile, face down" });

export function seat(view, seat, state) {
  const { name, tiles, laid, points, scored, has_laid, judged } = view.seats[seat];
  const { challenge, verdict } = view;
  if (state.over) return { mood: view.winners.includes(seat) ? "won" : null, note: counted(points, "point") };
  const turned = verdict?.seat === seat ? verdict.tiles.map(tile) : [];
  const acts = view.phase === "count" ? view.seats[seat].to_show : !challenge && (view.dealt?.to_move ?? view.turn) === seat;
  const correct = async () => {
    const meant = moment(null);
    const count = await choose(`What did ${name} lay?`, [[0, "Nothing"], [1, "One tile"], [2, "Two tiles"]]);
    if (count !== null && count !== laid) move(seat, ["plays", count, "anyhow"], meant);
  };
  const play = view.dealt || !has_laid || judged ? range(1, laid).map(back)
    : el("button.play", { onclick: correct, "aria-label": `${name}’s play: correct it` }, laid ? range(1, laid).map(back) : "Passed");
  return {
    mood: challenge && [challenge.seat, challenge.target].includes(seat) ? "alarm" : acts ? "turn" : null,
    pieces: scored == null ? [play, ...turned] : el("span.call", {}, `+${scored}`),
    note: `${counted(tiles, "tile")} · ${counted(points, "pt")}`,
  };
}

export function centre(view, state) {
  const correct = async (which) => {
    const meant = moment(null);
    const face = await choose("What does that die show?", FACES);
    if (face) move(null, ["reread", ...view.dice.with(which, face)], meant);
  };
  const dice = view.dice?.length ? view.dice : [null, null];
  const news = view.challenge ? "Challenge!" : view.phase === "count" ? "Show hands"
    : view.verdict && (view.verdict.honest ? "Honest" : "A bluff!");
  return [
    !news && el("p", {}, `Round ${view.round} of ${view.rounds}`),
    view.dice && el("span.pair", {}, dice.map((face, which) =>
      die(6, face, { key: `${which} ${face}`, onclick: face && !view.dealt ? () => correct(which) : undefined }))),
    news && el(view.challenge ? "p.burst.loud" : "p.burst", { "data-key": news }, news),
  ];
}

export function ending(view, state) {
  const names = view.winners.map((seat) => state.players[seat]);
  return `${names.join(" and ")} ${names.length === 1 ? "wins" : "win"}!`;
}

export const hand = (view, here, state) =>
  el(".dominoes", { "data-meant": moment(null) }, view.dealt ? dealtHand(view, state) : realHand(view, state));

const task = (text) => el("h2.task", {}, text);
const challenges = (view, me) =>
  view.seats.map(({ name, laid }, seat) =>
    laid > 0 && seat !== me && button(`Challenge ${name}`, () => say(me, `challenge seat ${seat + 1}`)));
const honest = ({ dice: [a, b] }) =>
  el("p.honest", {}, `Honest: the ${a}-${b}, or two tiles that join with ${a} and ${b} at the ends. Or bluff!`);

/** Against computer players, the tiles are on the screen. */
function dealtHand(view, state) {
  const { to_move: mover, to_give: owed } = view.dealt;
  const waiting = mover === null ? "Watch the others…" : `${state.players[mover]} is thinking…`;
  if (!state.secrets) return task(waiting);
  const { seat: me, tiles, covered } = state.secrets;
  const [name, mine] = [state.players[me], me === mover];
  if (covered && uncovered !== String(moment(null))) {
    const uncover = () => {
      uncovered = String(moment(null));
      redraw();
    };
    return [task(`${name}’s turn. Everyone else, look away.`), el(".moves", {}, el("button.big.primary", { onclick: uncover }, `Show ${name}’s tiles`))];
  }
  if (picked.hand !== String([me, tiles])) picked = { hand: String([me, tiles]), places: [] };
  const picking = mine && (owed > 0 || view.phase === "lay");
  const toggle = (place) => {
    const others = picked.places.filter((other) => other !== place);
    picked.places = others.length < picked.places.length ? others : [...others, place].slice(-(owed || 2));
    redraw();
  };
  const part = () => say(me, picked.places.map((place) => tiles[place].join(" ")).join(" and "));
  const ready = owed ? picked.places.length === owed : picked.places.length > 0;
  const job = owed ? `give away ${counted(owed, "tile")}` : picking ? "lay one tile or two" : "is anyone bluffing?";
  return [
    task(mine ? `${name}, ${job}` : waiting),
    picking && !owed && honest(view),
    el(".rack", { "data-many": tiles.length > 8 || (mine && !picking), tabindex: 0, role: "group", "aria-label": `${name}’s tiles` },
      tiles.map((halves, place) => el("button", {
        onclick: () => toggle(place),
        disabled: !picking,
        "aria-pressed": picked.places.includes(place),
        "data-key": place,
      }, tile(halves)))),
    mine && el(".moves", {},
      picking ? el("button.primary", { onclick: part, disabled: !ready }, owed ? "Give" : "Lay") : challenges(view, me),
      !owed && button("Pass", () => say(me, "pass"))),
  ];
}

/** The tiles are real, and the page stands in for the camera and the microphone. */
function realHand(view, state) {
  const own = ownSeat(state);
  const mover = view.challenge?.target ?? view.turn;
  const { name } = view.seats[mover];
  const mayAct = (seat) => own === null || seat === own;
  const toShow = view.seats.flatMap(({ to_show }, seat) => (to_show ? [seat] : []));
  const shower = toShow.find(mayAct);
  const words = (label, placeholder) => entry(label, "Enter", (text) => say(mover, text), { placeholder });
  if (view.dice?.length === 0) return [task("What is the roll?"), words("The roll", "2 and 6")];
  if (view.challenge) return [task(`What did ${name} lay?`), words("The tiles", "2-4 4-6")];
  const count = shower !== undefined && [
    task(`${state.players[shower]}’s hand, in ${view.scoring}`),
    entry("Its count", "Enter", (text) => move(shower, ["counts", text]), { placeholder: "23", inputmode: "numeric" }),
  ];
  if (view.phase === "count") return count || task(`${state.players[toShow[0]]} is counting…`);
  return [
    task(view.dice ? `${name} to ${view.phase}` : `${name} to roll`),
    view.phase === "lay" && !count && honest(view),
    el(".moves", {},
      mayAct(mover) && [
        view.phase === "lay" && [button("One tile", () => say(mover, "1 tile")), button("Two tiles", () => say(mover, "2 tiles"))],
        view.phase === "challenge" && challenges(view, mover),
        view.dice && button("Pass", () => say(mover, "pass")),
      ],
      !mayAct(mover) && view.phase === "challenge" && challenges(view, own),
      state.dealt && button("Next roll", () => say(null, "referee go on"))),
    count,
  ];
}

export const tools = () => el("button", { onclick: scoreSheet, "data-key": "sheet" }, icon("cup"), "Score sheet");
