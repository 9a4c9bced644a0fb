// Before any game: the ways to begin.
import { moment, say, start } from "./acts.js";
import { el } from "./dom.js";
import { dialog, die, icon } from "./pieces.js";

export const COMPUTERS = [
  "Ada",
  "Bit",
  "Cog",
  "Dot",
  "Echo",
  "Fizz",
  "Gig",
  "Hex",
  "Ion",
  "Jolt",
  "Kit",
  "Lux",
];
export const PACES = ["slow", "steady", "quick"];
const RIVALS = 3;

export function welcome(state, games) {
  const { plan, locked } = state;
  return el(
    ".welcome.board",
    {},
    el(
      ".felt",
      {},
      el(
        ".parade",
        { "aria-hidden": true },
        die(12, 8, { colour: "blue" }),
        el("img", { src: "/static/icon.svg", alt: "" }),
        die(12, 4, { colour: "purple" }),
      ),
      el("h1", { tabindex: -1 }, "Ready when you are!"),
      el(
        "p",
        {},
        locked
          ? "I call each group when it is their turn."
          : "I watch the dice, listen to the calls and keep it fair.",
      ),
      el("p", { role: "status" }, state.lines.at(-1)?.text),
      !locked &&
        el(
          ".row",
          {},
          plan &&
            el(
              "button.big.primary",
              { onclick: () => say(null, "referee new game", moment("game")) },
              icon("repeat"),
              `Start with ${plan.players.join(", ")}`,
            ),
          el("a.button.big", { href: "#setup" }, icon("people"), "Set up a game"),
          playButton(games, !plan),
          el("a.button.big", { href: "#rules" }, icon("query"), "How to play"),
        ),
    ),
  );
}

export function playButton(games, primary = true) {
  const onclick = () => dialog("Play against the computer", (close) => form(games, close));
  return el(
    `button.big${primary ? ".primary" : ""}`,
    { onclick },
    icon("robot"),
    "Play it yourself",
  );
}

function form(games, close) {
  const onsubmit = async (event) => {
    event.preventDefault();
    const { name, game, pace } = Object.fromEntries(new FormData(event.target));
    const player = name.trim() || "Player";
    const rivals = COMPUTERS.filter((rival) => rival.toLowerCase() !== player.toLowerCase()).slice(
      0,
      RIVALS,
    );
    const started = await start({
      game,
      players: [player, ...rivals],
      computers: Object.fromEntries(rivals.map((rival) => [rival, pace])),
      settings: Object.entries(games[game].presets[0]?.settings ?? {}),
    });
    if (started) close();
  };
  const pick = (name, legend, choices) =>
    el(
      "fieldset.row",
      {},
      el("legend", {}, legend),
      choices.map(([value, ...label], place) =>
        el("label.pick", {}, el("input", { type: "radio", name, value, checked: !place }), label),
      ),
    );
  return el(
    "form.stack",
    { onsubmit },
    el(
      "label.field",
      {},
      "Your name",
      el("input", { name: "name", placeholder: "Player", maxlength: 40, autocomplete: "off" }),
    ),
    pick(
      "game",
      "Game",
      Object.entries(games).map(([name, game]) => [
        name,
        el("span", {}, el("b", {}, game.title), el("small", {}, game.blurb)),
      ]),
    ),
    pick(
      "pace",
      "The computer players are",
      PACES.map((pace) => [pace, pace]),
    ),
    el("button.big.primary", {}, "Play"),
  );
}
