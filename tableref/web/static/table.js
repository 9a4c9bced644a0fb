// The table: what the referee says, the ring of seats, a player's controls and the table's.
import { leaveFor, moment, redraw, say, send } from "./acts.js";
import { ownSeat, seatsHere, whoseScreen } from "./device.js";
import { el } from "./dom.js";
import { entry } from "./entry.js";
import { lastWord } from "./lastword.js";
import { choose, hue, icon } from "./pieces.js";
import { picture } from "./senses.js";
import { audible, lamps, toggleSound } from "./signals.js";
import { playButton, welcome } from "./welcome.js";

const SAID_TOGETHER = 3;
let keypad = null; // Shown or hidden by choice.

// The tools that open a dialog lie below the stage on a phone, and play goes on above.
addEventListener("uncovered", () => document.querySelector(".stage") && scrollTo(0, 0));

export function draw(state, games) {
  if (!state.game && !state.roll_call) return welcome(state, games);
  const game = games[state.game];
  const watching = state.demo === "showing";
  return el(
    ".match",
    {},
    el("h1.unseen", { tabindex: -1 }, game?.title ?? "Roll call"),
    el(
      ".stage",
      {},
      banner(state),
      game ? board(state, game) : rollCall(state.roll_call),
      el(
        ".turn",
        {},
        watching &&
          el(
            ".card.invite",
            {},
            el("p", {}, "A simulated game, seen and heard right now by the real referee."),
            playButton(games),
          ),
        game ? controls(state, game) : answers(["YesNo"], [], ["Here", "Not here"]),
      ),
      game && lastWord(state),
    ),
    el(".side", {}, state.camera && (watching || !state.dealt) && picture, log(state)),
    game && tools(state, games),
  );
}

function banner(state) {
  const own = ownSeat(state);
  // Some news is shown and not spoken, so as not to drown the players.
  const news = ({ text, caption, cue }) => text || (["challenge", "go"].includes(cue) && caption);
  const spoken = state.lines.filter(
    (line) =>
      news(line) && !(state.paused && line.cue === "go") && [null, own ?? line.to].includes(line.to),
  );
  const newest = spoken.slice(-SAID_TOGETHER).filter((line) => line.step === spoken.at(-1).step);
  const text = state.question?.text ?? newest.map(news).join(" ");
  return el(
    ".banner",
    {},
    el("img", { src: "/static/icon.svg", alt: "The referee says:" }),
    el("p.speech", { "data-long": text.length > 48, tabindex: 0 }, text),
    lamps(state),
  );
}

function ring(seats, centre) {
  const place = (seat) => {
    // Between a circle and a square, to use the corners.
    const turn = (2 * Math.PI * seat) / seats.length;
    const out = (part) =>
      `${(50 + 50 * Math.sign(part) * Math.abs(part) ** (seats.length > 8 ? 1 : 0.85)).toFixed(1)}%`;
    return { "--x": out(-Math.sin(turn)), "--y": out(Math.cos(turn)) };
  };
  const crowd =
    seats.length > 8 ? "full" : seats.length > 6 ? "many" : seats.length > 4 ? "some" : "few";
  return el(
    ".board",
    { "data-crowd": crowd },
    el(
      ".felt",
      {},
      el(
        "ol.seats",
        { "aria-label": "Seats, clockwise" },
        seats.map(({ name, mood, note, pieces, computer }, seat) =>
          el(
            "li.seat",
            { ...place(seat), "--hue": hue(seat), "data-mood": mood },
            el(
              ".plate",
              {},
              el("span.number", {}, seat + 1),
              el("bdi.name", {}, name),
              computer && icon("robot", "computer"),
            ),
            el(
              ".pieces",
              {},
              [pieces].flat(Infinity).some(Boolean)
                ? pieces
                : el("span.face", { "data-computer": computer }),
            ),
            el(".note", {}, note),
          ),
        ),
      ),
      el(".centre", {}, centre),
    ),
  );
}

function board(state, game) {
  const seats = state.players.map((name, seat) => ({
    name,
    computer: state.computers.includes(seat),
    ...game.seat(state.view, seat, state),
  }));
  if (state.over)
    return ring(
      seats,
      el(".ending", {}, icon("cup"), el("h2", {}, game.ending(state.view, state))),
    );
  return ring(seats, state.paused ? el("p.burst", {}, "Paused") : game.centre(state.view, state));
}

function rollCall({ players, seat: called, present }) {
  const seats = players.map((name, seat) => {
    if (present.includes(seat)) return { name, note: "Here" };
    return {
      name,
      ...(seat < called
        ? { mood: "out", note: "Away" }
        : seat === called && { mood: "turn", note: "Your turn" }),
    };
  });
  return ring(seats, el("p.burst", {}, "Roll call"));
}

function answers(kinds, players, [yes, no] = ["Yes", "No"]) {
  const buttons = {
    YesNo: [
      ["yes", yes],
      ["no", no],
    ],
    Player: players.map((name, seat) => [`seat ${seat + 1}`, name]),
    TileCount: [
      ["1 tile", "One tile"],
      ["2 tiles", "Two tiles"],
    ],
  };
  const answer = (text) => say(null, text, moment("question"));
  return el(
    "section.answers.card.row",
    { "aria-label": "Answer the referee", "data-meant": moment("question") },
    kinds
      .flatMap((kind) => buttons[kind] ?? [])
      .map(([text, label]) => el("button.big.primary", { onclick: () => answer(text) }, label)),
    kinds.some((kind) => !buttons[kind]) && entry("Your answer", "Answer", answer),
  );
}

const padShown = (state) =>
  keypad ?? (state.demo !== "showing" && (state.dealt || !state.microphone));

function controls(state, game) {
  if (state.over)
    return (!state.locked || state.demo) && el(".again", {}, again(state, "button.big.primary"));
  if (state.question) return answers(state.question.kinds, state.players);
  if (state.paused) {
    const onclick = () => say(null, "referee go on", moment("pause"));
    return el(".again", {}, el("button.big.primary", { onclick }, "Go on"));
  }
  const people = state.players.length - state.computers.length;
  if (!padShown(state) || !people) return null;
  return el(
    "section.hand.card",
    { "aria-label": "Keypad" },
    people > 1 && whoseScreen(state),
    game.hand(state.view, seatsHere(state), state),
  );
}

function log(state) {
  return el(
    "section.log.card",
    { role: "log", "aria-label": "What was said", tabindex: 0 },
    el(
      "div",
      {},
      state.lines.map(({ id, text, caption }) =>
        el(
          "p",
          { "data-key": `${state.run} ${id}` },
          caption && el("span.faint", {}, `${caption} `),
          text,
        ),
      ),
    ),
  );
}

function again(state, spec) {
  const key = { "data-key": "again" };
  if (state.demo === "showing") {
    const onclick = () => send("/demo", { game: state.game, meant: moment("game") });
    return el(spec, { onclick, ...key }, icon("repeat"), "Watch again");
  }
  const onclick = () => leaveFor("Start again", (meant) => say(null, "referee new game", meant));
  return el(spec, { onclick, ...key }, icon("repeat"), state.over ? "Play again" : "Start again");
}

function tools(state, games) {
  const tool = (name, label, onclick, more = {}) =>
    el("button", { onclick, "data-key": name, ...more }, icon(name), label);
  const watch = async () => {
    const game = await choose(
      "Watch a simulated game",
      Object.entries(games).map(([name, { title }]) => [name, title]),
    );
    if (game) leaveFor("Watch the demo", (meant) => send("/demo", { game, meant }));
  };
  const togglePad = () => {
    keypad = !padShown(state);
    redraw();
  };
  const free = !state.locked;
  return el(
    ".more",
    { role: "group", "aria-label": "More" },
    games[state.game].tools(state.view, state),
    tool("keys", "Keypad", togglePad, { "aria-pressed": padShown(state) }),
    tool(audible() ? "loud" : "mute", "Sound", toggleSound, {
      "aria-pressed": audible(),
      "data-key": "sound",
    }),
    free && !state.over && again(state, "button"),
    state.demo && tool("camera", "Demos", watch),
    el("a.button", { href: "/game.txt", download: true }, icon("save"), "Save game"),
    state.players.length - state.computers.length === 1 && whoseScreen(state),
  );
}
