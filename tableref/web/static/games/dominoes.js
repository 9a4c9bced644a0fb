// Challenge, the domino game, on the page.
import { move, redraw, say } from "../acts.js";
import { el } from "../dom.js";
import { choose, counted, dialog, die, icon, pips, range } from "../pieces.js";

const FACES = range(1, 6).map((face) => [face, String(face)]);
const button = (label, onclick) => el("button", { onclick, "data-key": label }, label);

// Places in the dealt hand. They mean nothing once that hand has changed.
let picked = { hand: "", places: [] };

export const title = "Challenge";
export const blurb = "Dominoes face down: match the dice, or bluff.";
export const players = [3, 7];
export const presets = [];
export const options = [
  { name: "scoring", label: "Scoring", choices: [["", "The pips left in hand"], ["tiles", "One point a tile"]] },
];
export const levels = [];

const back = () => el("span.tile.back", { role: "img", "aria-label": "a tile, face down" });
const tile = (halves) => el("span.tile", { role: "img", "aria-label": halves.join("-") }, halves.map(pips));

export function seat(view, seat, state) {
  const { tiles, laid, points, scored } = view.seats[seat];
  const { challenge, verdict } = view;
  if (state.over) return { mood: view.winners.includes(seat) ? "won" : null, note: counted(points, "point") };
  const turned = verdict?.seat === seat ? verdict.tiles.map(tile) : [];
  const acts = view.phase === "count" ? view.seats[seat].to_show : !challenge && (view.dealt?.to_give ? view.dealt.seat : view.turn) === seat;
  return {
    mood: challenge && [challenge.seat, challenge.target].includes(seat) ? "alarm" : acts ? "turn" : null,
    pieces: scored == null ? [...range(1, laid).map(back), ...turned] : el("span.call", {}, `+${scored}`),
    note: `${counted(tiles, "tile")} · ${counted(points, "pt")}`,
  };
}

export function centre(view, state) {
  const correct = async (which) => {
    const face = await choose("What does that die show?", FACES);
    if (face) move(null, ["reread", ...view.dice.with(which, face)]);
  };
  const dice = view.dice?.length ? view.dice : [null, null];
  const news = view.challenge ? "Challenge!" : view.phase === "count" ? "Show hands"
    : view.verdict && (view.verdict.honest ? "Honest" : "A bluff!");
  return [
    !news && el("p", {}, `Round ${view.round} of ${view.seats.length}`),
    view.dice && el("span.pair", {}, dice.map((face, which) =>
      die(6, face, { key: `${which} ${face}`, onclick: face && !view.dealt ? () => correct(which) : undefined }))),
    news && el(view.challenge ? "p.burst.loud" : "p.burst", { "data-key": news }, news),
  ];
}

export function ending(view, state) {
  const names = view.winners.map((seat) => state.players[seat]);
  return `${names.join(" and ")} ${names.length === 1 ? "wins" : "win"}!`;
}

export function expected(view) {
  if (view.dealt) return view.dealt.seat == null ? [] : [view.dealt.seat];
  if (view.phase === "count") return view.seats.flatMap(({ to_show }, seat) => (to_show ? [seat] : []));
  return [view.challenge?.target ?? view.turn];
}

export const hand = (view, me, state) => (view.dealt ? dealtHand(view, state) : realHand(view, me, state));

const challenges = (view, me) =>
  view.seats.map(({ name, laid }, seat) =>
    laid > 0 && seat !== me && button(`Challenge ${name}`, () => say(me, `challenge seat ${seat + 1}`)));

/** Against computer players, the tiles are on the screen. */
function dealtHand(view, state) {
  const { seat: me, tiles, to_move: mine, to_give: owed } = view.dealt;
  if (picked.hand !== String([me, tiles])) picked = { hand: String([me, tiles]), places: [] };
  const picking = mine && (owed > 0 || view.phase === "lay");
  const toggle = (place) => {
    const others = picked.places.filter((other) => other !== place);
    picked.places = others.length < picked.places.length ? others : [...others, place].slice(-(owed || 2));
    redraw();
  };
  const part = () => say(me, picked.places.map((place) => tiles[place].join(" ")).join(" and "));
  const ready = owed ? picked.places.length === owed : picked.places.length > 0;
  const task = owed ? `give away ${counted(owed, "tile")}` : picking ? "lay one tile or two" : "is anyone bluffing?";
  return [
    el("h2.task", {}, mine ? `${state.players[me]}, ${task}` : "Watch the others…"),
    el(".rack", {}, tiles.map((halves, place) => el("button", {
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
function realHand(view, me, state) {
  const { name } = view.seats[me];
  const shower = view.seats[me].to_show ? me : view.seats.findIndex((seat) => seat.to_show);
  const entry = (label, hint, send) => {
    const onsubmit = (event) => {
      event.preventDefault();
      send(event.target.elements.words.value.trim());
      event.target.reset();
    };
    return el("form.moves", { onsubmit, "data-key": label },
      el("input", { name: "words", "aria-label": label, placeholder: hint, required: true, autocomplete: "off" }),
      el("button.primary", {}, "Enter"));
  };
  const task = (text) => el("h2.task", {}, text);
  if (view.dice?.length === 0) return [task("What is the roll?"), entry("The roll", "2 and 6", (words) => say(me, words))];
  if (view.challenge) return [task(`What did ${name} lay?`), entry("The tiles", "2-4 4-6", (words) => say(me, words))];
  const count = shower >= 0 && [
    task(`${state.players[shower]}’s hand, in ${view.scoring}`),
    entry("Its count", "23", (words) => move(shower, ["counts", words])),
  ];
  if (view.phase === "count") return count;
  return [
    task(view.dice ? `${name} to ${view.phase}` : `${state.players[view.roller]} to roll`),
    el(".moves", {},
      view.phase === "lay" && [button("One tile", () => say(me, "1 tile")), button("Two tiles", () => say(me, "2 tiles"))],
      view.phase === "challenge" && challenges(view, me),
      view.dice && button("Pass", () => say(me, "pass")),
      state.dealt && button("Next roll", () => say(null, "referee go on"))),
    count,
  ];
}

export function tools(view, state) {
  return el("button", { onclick: () => scoreSheet(view, state), "data-key": "sheet" }, icon("cup"), "Score sheet");
}

function scoreSheet(view, state) {
  const mendable = (of) => !view.dealt && !state.locked && (of === "points" || !state.over);
  const cell = (seat, of) => {
    const { name, [of]: value } = view.seats[seat];
    const onchange = ({ target }) => target.reportValidity() && move(seat, ["has", target.valueAsNumber, of]);
    const field = { type: "number", min: 0, max: 9999, required: true, value, onchange, "aria-label": `${name}’s ${of}` };
    return el("td", {}, mendable(of) ? el("input", field) : value);
  };
  const headings = ["Player", ...view.sheet.map((_, round) => `R${round + 1}`), "Points", "Tiles"];
  dialog("Score sheet", () => [
    el(".score-sheet", { tabindex: 0 }, el("table", {},
      el("tr", {}, headings.map((heading) => el("th", { scope: "col" }, heading))),
      view.seats.map(({ name }, seat) => el("tr", {},
        el("th", { scope: "row" }, el("bdi", {}, name)),
        view.sheet.map((round) => el("td", {}, round[seat] ?? "?")),
        cell(seat, "points"),
        cell(seat, "tiles"))))),
    el("p.faint", {}, "Fewest points wins.", mendable("points") && " Change a number to put it right."),
  ]);
}
