// Math Dice Chase on the page.
import { moment, move, say, send, whilePaused } from "../acts.js";
import { el } from "../dom.js";
import { entry } from "../entry.js";
import { SIGNS, choose, counted, dialog, die, icon, range } from "../pieces.js";
import { keypad } from "./keypad.js";

const COLOURS = ["blue", "purple"];
const VERDICTS = { right: "tick", wrong: "cross", unsure: "query", overruled: "flag" };
const competing = ({ mode }) => ["classic", "strict", undefined].includes(mode);
const together = (settings) => !competing(settings);
const numbers = (...values) => values.map((value) => [String(value), String(value)]);

export const title = "Math Dice Chase";
export const blurb = "Call your roll before the next dice catch you, and challenge wrong calls.";
export const players = [1, 12];
export const presets = [
  {
    name: "Family",
    about: "The classic game, with three lives each.",
    settings: { mode: "classic", lives: "3" },
  },
  { name: "By the book", about: "Caught once, and you are out.", settings: { mode: "classic" } },
  {
    name: "Classroom",
    about: "Hints, one pair, nobody out. Soft chimes, low volume.",
    settings: { mode: "coach", pairs: "1" },
    gentle: true,
  },
];
export const options = [
  {
    name: "mode",
    label: "Mode",
    choices: [
      ["classic", "Classic: players challenge"],
      ["strict", "Strict: a buzzer for slips"],
      ["coach", "Coach: a shared goal"],
      ["practice", "Practice: one player"],
    ],
  },
  { name: "lives", label: "Lives", choices: [["", "1"], ...numbers(2, 3, 4, 5)], when: competing },
  {
    name: "pairs",
    label: "Pairs of dice",
    choices: [["", "As usual"], ...numbers(1, 2, 3, 4)],
    when: ({ mode }) => mode === "coach",
  },
  {
    name: "goal",
    label: "Right calls to reach",
    choices: [["", "20, unless timed"], ...numbers(5, 10, 30, 50, 100)],
    when: together,
  },
  {
    name: "minutes",
    label: "Minutes",
    choices: [["", "No limit"], ...numbers(1, 2, 3, 5, 10, 15)],
    when: together,
  },
  {
    name: "dice",
    label: "Dice",
    choices: [
      ["", "Twelve-sided"],
      ["d6", "Six-sided"],
    ],
  },
];
export const levels = [
  {
    name: "operation",
    label: "Sums",
    choices: [
      ["", "× Times"],
      ["+", "+ Plus"],
      ["-", "− Minus"],
      ["/", "÷ Divide"],
    ],
  },
  {
    name: "table",
    label: "Table",
    choices: [
      ["", "Every table"],
      ["2 5 10", "2, 5 and 10"],
      ...range(2, 12).map((n) => [`${n}`, `Table of ${n}`]),
    ],
  },
  {
    name: "short_answers",
    label: "Says",
    choices: [
      ["", "Whole sum"],
      [true, "Answer only"],
    ],
  },
];

export function seat(view, seat, state) {
  const { lives } = view.seats[seat];
  const held = view.pairs
    .map((pair, place) => pair.holder === seat && dice(view, state, pair.roll, place))
    .filter(Boolean);
  const call = view.pairs.find((pair) => pair.call?.seat === seat)?.call;
  const hearts =
    view.lives > 1 &&
    el(
      "span.lives",
      { role: "img", "aria-label": `${lives} of ${view.lives} lives` },
      view.lives > 5
        ? [icon("heart"), lives]
        : range(1, view.lives).map((life) => icon(life > lives ? "no-heart" : "heart")),
    );
  if (view.winners.includes(seat)) return { mood: "won", note: "Winner" };
  if (!lives) return { mood: "out", note: "Out" };
  if (state.over) return {};
  if (view.final) return { mood: "turn", note: "In the final" };
  const alarm = view.challenge?.seat === seat ? "Challenges!" : view.caught === seat && "Caught!";
  return {
    mood: alarm ? "alarm" : held.length ? "turn" : null,
    pieces: held,
    note: alarm || (call ? bubble(call) : hearts),
  };
}

function dice(view, state, roll, place) {
  const faces = roll?.faces.length ? roll.faces : [null, null];
  const correct = async (which) => {
    const meant = moment(roll.seat);
    const face = await choose("What does that die show?", numbers(...range(1, view.sides)));
    if (face) move(null, ["reread", place + 1, ...faces.with(which, face)], meant);
  };
  return el(
    "span.pair",
    { "data-glide": view.final ? null : place, "data-key": place, "data-passed": roll?.passed },
    faces.map((face, which) =>
      die(face > view.sides ? 12 : view.sides, face, {
        colour: COLOURS[place % COLOURS.length],
        key: `die ${which} ${face}`,
        sure: roll?.sure ?? true,
        onclick: face && !state.dealt ? () => correct(which) : undefined,
      }),
    ),
  );
}

const bubble = ({ text, verdict }) =>
  el("span.call", { "data-verdict": verdict }, text, verdict && icon(VERDICTS[verdict], verdict));

export function centre(view, state) {
  if (view.challenge)
    return [
      el("p.burst.loud", {}, "Challenge!"),
      view.challenge.said.map((text) => el("p.argued", {}, bubble({ text }))),
    ];
  if (view.caught != null) return el("p.burst.loud", {}, "Caught!");
  const call = view.last_call;
  const left = Math.max(0, Math.ceil(view.ends - state.seconds));
  return [
    view.final &&
      el(
        ".final",
        {},
        view.final.map((roll, place) => dice(view, state, roll, place)),
      ),
    view.score != null &&
      el(
        ".score",
        {},
        el("p", {}, el("b", {}, view.score), view.goal ? ` of ${view.goal}` : " right"),
        view.goal &&
          el("progress", { max: view.goal, value: view.score, "aria-label": "Toward the goal" }),
        view.streak >= 3 && el("p.streak", {}, `${view.streak} in a row`),
        view.ends != null &&
          el("p", {}, `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left`),
      ),
    call &&
      el(
        "p.last",
        {},
        el("small", {}, `${state.players[call.seat] ?? "Someone"} called`),
        bubble(call),
      ),
  ];
}

export function ending(view, state) {
  if (view.winners.length) return `${state.players[view.winners[0]]} wins!`;
  return `${counted(view.score, "right call")}!`;
}

function expected(view) {
  if (view.challenge) return [view.challenge.seat];
  const waiting = view.pairs.filter(
    ({ roll, finished }) => roll && !roll.passed && !finished,
  );
  return waiting.map((pair) => pair.holder);
}

let last = null; // Who had the keypad. It must not pass to someone else under a child's fingers.

/** `here` are the seats that play on this screen. */
export function hand(view, here, state) {
  const { challenge } = view;
  const alive = (seat) => view.seats[seat].lives > 0;
  if (challenge?.seat === null) {
    const named = (name, seat) =>
      alive(seat) &&
      !state.computers.includes(seat) &&
      el("button.big", { onclick: () => move(seat, ["challenged"]) }, name);
    return [
      el("h2.task", {}, "Who challenged?"),
      el(".moves", {}, state.players.map(named), neverMind()),
    ];
  }
  const mine = here.filter(alive);
  if (!here.length) return el("p", {}, "Everyone has a screen of their own.");
  if (!mine.length) {
    const who = here.length > 1 ? "Everyone here" : state.players[here[0]];
    return el("p", {}, `${who} is out, but can still help to judge.`);
  }
  const pad = (seat, more) => {
    const asked = task(view, seat);
    const name = (!asked.idle || mine.length === 1 || view.final) && state.players[seat];
    return keypad(seat, { ...asked, name, send: (text, took) => send("/say", { seat, text, took, meant: moment(seat) }), ...more });
  };
  if (view.final) return mine.map((seat, place) => pad(seat, { place, of: mine.length }));
  const due = expected(view).filter((seat) => mine.includes(seat));
  if (!due.includes(last)) last = due[0] ?? (mine.includes(last) ? last : mine[0]);
  if (challenge?.seat === last && challenge.pair === null) return wrongCalls(view, last, state);
  const shout = () =>
    mine.length > 1 ? move(null, ["challenge"]) : say(mine[0], "challenge", moment(null));
  const shouts = view.mode === "classic";
  const help = together(view) && (() => say(last, "I don't know"));
  return pad(last, { shouts, shout: shouts && !challenge ? shout : null, help });
}

const neverMind = () => el("button", { onclick: () => move(null, ["drop"]) }, "Never mind");

function wrongCalls(view, me, state) {
  const open = view.pairs.filter(({ call }) => call && call.seat !== me);
  return [
    el("h2.task", {}, open.length ? "Which call is wrong?" : "No call is open now."),
    el(
      ".moves",
      {},
      open.map(({ call }) =>
        el(
          "button.big",
          { onclick: () => say(me, call.text) },
          `${state.players[call.seat]}: ${call.text}`,
        ),
      ),
      neverMind(),
    ),
  ];
}

/** What the keypad asks of this player just now. With no `sum`, they type the whole equation. */
function task(view, me) {
  const { challenge, final, pairs } = view;
  const about = (label, roll, seat) => {
    const { operation, table } = view.seats[seat];
    const sign = SIGNS[operation];
    if (roll.asked) return { label, sum: `${roll.asked} =` };
    if (!roll.sure || roll.faces.length < 2 || operation === "/") return { label, sign };
    const own = !table.length || roll.faces.some((face) => table.includes(face));
    const operands = own ? [...roll.faces] : [table[0], roll.faces[0]];
    if (operation === "-") operands.sort((a, b) => b - a);
    return { label, sum: `${operands.join(` ${sign} `)} =` };
  };
  if (challenge?.seat === me)
    return about("Put it right", pairs[challenge.pair].roll, pairs[challenge.pair].roll.seat);
  if (challenge || view.caught != null) return { idle: "Play has stopped" };
  if (final?.length === 2)
    return about(
      "Be first!",
      { faces: final.flatMap((one) => one.faces), sure: final.every((one) => one.sure) },
      me,
    );
  const mine = pairs
    .filter(({ roll }) => roll?.seat === me)
    .sort((a, b) => a.roll.passed - b.roll.passed)[0];
  if (mine && !mine.finished && !mine.roll.passed)
    return about(mine.call ? "Try again" : "Your turn", mine.roll, me);
  if (mine && !mine.call && !mine.roll.asked) return about("Your turn", mine.roll, me);
  if (mine && view.mode === "classic")
    return { ...about("You may still correct it", mine.roll, me), done: true };
  return {
    idle: final || pairs.some((pair) => pair.holder === me) ? "Get ready…" : "Watch the others…",
  };
}

export function tools(view, state) {
  const caught = async () => {
    const meant = moment(null);
    const seat = await choose(
      "Who is caught?",
      state.players.map((name, seat) => [seat + 1, name]),
    );
    if (seat) say(null, `referee caught seat ${seat}`, meant);
  };
  return (
    !state.over && [
      !state.dealt &&
        view.pairs.length > 1 &&
        el("button", { onclick: caught, "data-key": "caught" }, icon("hand"), "Caught"),
      !state.locked &&
        view.mode !== "practice" &&
        el(
          "button",
          { onclick: () => whilePaused(() => comeAndGo(view, state)), "data-key": "people" },
          icon("people"),
          "Players",
        ),
    ]
  );
}

function comeAndGo(view, state) {
  const meant = moment("game");
  return dialog("Add or drop a player", (close) => {
    const change = async (seat, words) => (await move(seat, words, meant)) && close();
    return el(
      ".stack",
      {},
      entry("New player’s name", "Add", (name) => change(null, ["join", name]), {
        placeholder: "Name",
        maxlength: 40,
      }),
      el(
        ".row",
        {},
        state.players.map(
          (name, seat) =>
            view.seats[seat].lives > 0 &&
            el("button", { onclick: () => change(seat, ["leaves"]) }, `Drop ${name}`),
        ),
      ),
    );
  });
}
