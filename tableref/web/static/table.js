// The table: what the referee says, the ring of seats, a player's controls and the table's.
import { move, redraw, say, send } from "./acts.js";
import { el } from "./dom.js";
import { choose, hue, icon } from "./pieces.js";
import { picture } from "./senses.js";
import { audible, lamps, toggleSound } from "./signals.js";
import { playButton, welcome } from "./welcome.js";

const SAID_TOGETHER = 3;
let chosen = null; // The name of the player whose screen this is, if they have said.
let me = null;
let keypad = null; // Shown or hidden by choice.

export function draw(state, games) {
  if (!state.game && !state.roll_call) return welcome(state, games);
  const game = games[state.game];
  const watching = state.demo === "showing";
  return el(
    ".match",
    {},
    el("h1.unseen", { tabindex: -1 }, game?.title ?? "Roll call"),
    banner(state),
    game ? board(state, game) : rollCall(state.roll_call),
    el(
      ".side",
      {},
      watching &&
        el(
          ".card.invite",
          {},
          el("p", {}, "A simulated game, seen and heard right now by the real referee."),
          playButton(games),
        ),
      game ? controls(state, game) : answers(["YesNo"], [], ["Here", "Not here"]),
      state.camera && (watching || !state.dealt) && picture,
      log(state),
    ),
    game && tools(state, games),
  );
}

function banner(state) {
  const spoken = state.lines.filter((line) => line.text);
  const newest = spoken.slice(-SAID_TOGETHER).filter((line) => line.step === spoken.at(-1).step);
  const text = state.question?.text ?? newest.map((line) => line.text).join(" ");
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
  const onsubmit = (event) => {
    event.preventDefault();
    say(null, event.target.elements.answer.value);
  };
  return el(
    "section.answers.card.row",
    { "aria-label": "Answer the referee" },
    kinds
      .flatMap((kind) => buttons[kind] ?? [])
      .map(([text, label]) => el("button.big.primary", { onclick: () => say(null, text) }, label)),
    kinds.some((kind) => !buttons[kind]) &&
      el(
        "form.row",
        { onsubmit },
        el("input", {
          name: "answer",
          "aria-label": "Your answer",
          required: true,
          autocomplete: "off",
        }),
        el("button.primary", {}, "Answer"),
      ),
  );
}

const padShown = (state) =>
  keypad ?? (state.demo !== "showing" && (state.dealt || !state.microphone));

function controls(state, game) {
  if (state.over)
    return (!state.locked || state.demo) && el(".again", {}, again(state, "button.big.primary"));
  if (state.question) return answers(state.question.kinds, state.players);
  if (state.paused)
    return el(".again", {}, el("button.big.primary", { onclick: () => command("go on") }, "Go on"));
  const people = state.players
    .map((_, seat) => seat)
    .filter((seat) => !state.computers.includes(seat));
  if (!padShown(state) || !people.length) return null;

  // The keypad must not pass to someone else under a child's fingers.
  const expected = game.expected(state.view, state).filter((seat) => people.includes(seat));
  const own = state.players.indexOf(chosen);
  if (people.includes(own)) me = own;
  else if (!expected.includes(me)) me = expected[0] ?? (people.includes(me) ? me : people[0]);
  const onchange = ({ target }) => {
    chosen = target.value;
    redraw();
  };
  return el(
    "section.hand.card",
    { "aria-label": "Keypad" },
    people.length > 1 &&
      el(
        "label.whose",
        {},
        "Keypad for",
        el(
          "select",
          { onchange },
          el("option", { value: "" }, `Whoever’s turn it is (${state.players[me]})`),
          people.map((seat) =>
            el(
              "option",
              { value: state.players[seat], selected: seat === own },
              state.players[seat],
            ),
          ),
        ),
      ),
    game.hand(state.view, me, { ...state, shared: people.length > 1 && !people.includes(own) }),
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

const command = (name) => say(null, `referee ${name}`);

function again(state, spec) {
  if (state.demo === "showing")
    return el(
      spec,
      { onclick: () => send("/demo", { game: state.game }) },
      icon("repeat"),
      "Watch again",
    );
  const onclick = async () => {
    if (
      state.over ||
      (await choose("Leave this game?", [
        [true, "Start again"],
        [false, "Keep playing"],
      ]))
    )
      command("new game");
  };
  return el(spec, { onclick }, icon("repeat"), state.over ? "Play again" : "Start again");
}

function tools(state, games) {
  const tool = (name, label, onclick, more = {}) =>
    el("button", { onclick, "data-key": name, ...more }, icon(name), label);
  const watch = async () => {
    const game = await choose(
      "Watch a simulated game",
      Object.entries(games).map(([name, { title }]) => [name, title]),
    );
    if (game) send("/demo", { game });
  };
  const togglePad = () => {
    keypad = !padShown(state);
    redraw();
  };
  const free = !state.locked;
  return el(
    ".tools",
    { role: "group", "aria-label": "The table has the last word" },
    state.undo && tool("undo", "Undo", () => command("undo")),
    free && tool("flag", "Overrule", () => move(null, ["overrule"])),
    tool("query", "Why?", () => command("why")),
    !state.over && !state.paused && tool("pause", "Pause", () => command("pause")),
    games[state.game].tools(state.view, state),
    tool("keys", "Keypad", togglePad, { "aria-pressed": padShown(state) }),
    tool(audible() ? "loud" : "mute", "Sound", toggleSound, {
      "aria-pressed": audible(),
      "data-key": "sound",
    }),
    free && !state.over && state.demo !== "showing" && again(state, "button"),
    state.demo && tool("camera", "Demos", watch),
    el("a.button", { href: "/game.txt", download: true }, icon("save"), "Save game"),
  );
}
