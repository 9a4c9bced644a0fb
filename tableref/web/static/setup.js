// Set-up: the game, the players and their levels, and the camera's aim.
import { redraw, start } from "./acts.js";
import { ask, el } from "./dom.js";
import { hue, icon } from "./pieces.js";
import { meter, picture } from "./senses.js";
import { COMPUTERS, PACES } from "./welcome.js";

const WHO = [["", "A person"], ...PACES.map((pace) => [pace, `Computer, ${pace}`])];
let draft; // { game, settings: {name: value}, players: [{name, pace, levels}], and the ticks }
let fetching = false;

export function draw(state, games) {
  const heading = el("h1", { tabindex: -1 }, "Set up a game");
  if (state.locked)
    return el(
      ".sheet",
      {},
      heading,
      el("p.notice", {}, "Your teacher sets up the games just now."),
    );
  if (!draft) {
    recall(state, games);
    return el(".sheet", {}, heading);
  }
  const game = games[draft.game];
  const real = !state.demo && !draft.players.some((player) => player.pace);
  const onsubmit = (event) => {
    event.preventDefault();
    nameComputers(draft.players);
    start(planned(game, real && (state.camera || state.microphone)));
  };
  return el(
    "form.sheet",
    { onsubmit },
    heading,
    step(1, "The game", gameChoices(game, games)),
    step(2, "The players, clockwise from seat 1", playerList(game)),
    !state.demo && step(3, "The table", senses(state, real)),
    el(".go", {}, el("button.big.primary", {}, "Start the game")),
  );
}

/** A game against computers that was never set up here is not worth starting from. */
async function recall(state, games) {
  if (fetching) return;
  fetching = true;
  const { plan } = await ask("/remembered").catch(() => ({}));
  const given = !state.demo && !Object.keys(state.plan?.computers ?? {}).length && state.plan;
  draft = plan || given ? drafted(plan || given, games) : fresh(games);
  draft.roll_call = Boolean(state.phone?.camera); // A phone may stand anywhere.
  redraw();
}

const unusedName = (players) =>
  COMPUTERS.find((name) => !players.some((player) => player.name.toLowerCase() === name.toLowerCase()));

/** A computer needs no name from us, but does need one. */
function nameComputers(players) {
  for (const player of players) if (player.pace && !player.name.trim()) player.name = unusedName(players);
}

const step = (number, title, content) =>
  el("section.card.stack", {}, el("h2.step", {}, el("span.number", {}, number), title), content);
const change = (edit) => (event) => {
  edit(event.target);
  nameComputers(draft.players);
  redraw();
};
const person = (name = "", pace = "") => ({ name, pace, levels: {} });

function fresh(games) {
  const [name, { presets }] = Object.entries(games)[0];
  return {
    game: name,
    settings: { ...presets[0].settings },
    players: [person(), person(), person(), person()],
  };
}

function drafted(plan, games) {
  const players = plan.players.map((name) =>
    person(name, Object.hasOwn(plan.computers, name) ? plan.computers[name] : ""),
  );
  const settings = {};
  for (const [name, ...words] of plan.settings) {
    const isLevel = games[plan.game].levels.some((level) => level.name === name);
    const whose =
      isLevel &&
      (words.length > 1 || !/^\d+$/.test(words[0])) &&
      players.find((player) => player.name === words[0]);
    if (whose) whose.levels[name] = words.slice(1).join(" ") || true;
    else if (isLevel) for (const player of players) player.levels[name] ??= words.join(" ") || true;
    else settings[name] = words.join(" ");
  }
  return {
    ...plan,
    settings,
    players,
    levelled: players.some(({ levels }) => Object.keys(levels).length),
  };
}

/** Seats that were left blank are not played. */
function planned(game, sensed) {
  const players = draft.players
    .map((player) => ({ ...player, name: player.name.trim() }))
    .filter(({ name }) => name);
  const lines = (values, fields, ...whose) =>
    Object.entries(values)
      .filter(
        ([name, value]) =>
          value && (fields.find((field) => field.name === name)?.when?.(draft.settings) ?? true),
      )
      .map(([name, value]) => [name, ...whose, ...(value === true ? [] : value.split(" "))]);
  return {
    game: draft.game,
    players: players.map(({ name }) => name),
    settings: [
      ...lines(draft.settings, game.options),
      ...(draft.levelled && game.levels.length
        ? players.flatMap(({ name, levels }) => lines(levels, game.levels, name))
        : []),
    ],
    computers: Object.fromEntries(
      players.filter(({ pace }) => pace).map(({ name, pace }) => [name, pace]),
    ),
    gentle: draft.gentle,
    own_dice: draft.own_dice,
    roll_call: sensed && draft.roll_call,
    remember: true,
  };
}

function select(values, { name, choices }, attributes = {}) {
  const now = values[name] ?? "";
  // A set-up from the command line may hold a value that is not offered here.
  const all = !now || choices.some(([value]) => value === now) ? choices : [...choices, [now, now]];
  return el(
    "select",
    { onchange: change((box) => (values[name] = all[box.selectedIndex][0])), ...attributes },
    all.map(([value, label]) =>
      el("option", { value: String(value), selected: value === now }, label),
    ),
  );
}

function tick(name, label) {
  const onchange = change((box) => (draft[name] = box.checked));
  return el(
    "label.tick",
    {},
    el("input", { type: "checkbox", checked: draft[name], onchange }),
    label,
  );
}

function gameChoices(game, games) {
  const card = (group, title, about, checked, edit) =>
    el(
      "label.pick",
      {},
      el("input", { type: "radio", name: group, checked, onchange: change(edit) }),
      el("span", {}, el("b", {}, title), el("small", {}, about)),
    );
  const use = (name, { settings, gentle } = {}) =>
    Object.assign(draft, { game: name, settings: { ...settings }, gentle });
  const inUse = ({ settings, gentle }) =>
    !gentle === !draft.gentle &&
    game.options.every(
      ({ name, choices: [[usual]] }) =>
        (settings[name] || usual) === (draft.settings[name] || usual),
    );
  return [
    el(
      "fieldset.grid",
      { "aria-label": "Game" },
      Object.entries(games).map(([name, { title, blurb, presets }]) =>
        card("game", title, blurb, name === draft.game, () => use(name, presets[0])),
      ),
    ),
    game.presets.length > 0 &&
      el(
        "fieldset.grid",
        {},
        el("legend", {}, "How to play it"),
        game.presets.map((preset) =>
          card("preset", preset.name, preset.about, inUse(preset), () => use(draft.game, preset)),
        ),
      ),
    el(
      ".options",
      {},
      game.options
        .filter((option) => option.when?.(draft.settings) ?? true)
        .map((option) =>
          el(
            "label.field",
            { "data-key": option.name },
            option.label,
            select(draft.settings, option),
          ),
        ),
    ),
    tick("gentle", "Soft chimes and a low volume"),
  ];
}

function playerList(game) {
  const { players } = draft;
  const add = (player) => {
    const blank = player.name ? players.findIndex(({ name }, seat) => seat && !name.trim()) : -1;
    players.splice(blank < 0 ? players.length : blank, 1, player);
    redraw();
    if (!player.name) [...document.querySelectorAll(".player input")].at(-1).focus();
  };
  const rival = () => person(unusedName(players), PACES[0]);
  const [fewest, most] = game.players;
  const full = players.length >= most;
  return [
    el(
      "ol.stack.players",
      {},
      players.map((player, seat) =>
        el(
          "li.player",
          { "--hue": hue(seat) },
          el("span.number", { "aria-hidden": true }, seat + 1),
          el("input", {
            value: player.name,
            placeholder: "Name",
            maxlength: 40,
            autocomplete: "off",
            required: !seat,
            "aria-label": `Name in seat ${seat + 1}`,
            oninput: (event) => (player.name = event.target.value),
          }),
          select(
            player,
            { name: "pace", choices: WHO },
            { "aria-label": `Who plays seat ${seat + 1}` },
          ),
          draft.levelled &&
            game.levels.length > 0 &&
            el(
              ".levels",
              {},
              game.levels.map((level) =>
                select(player.levels, level, { "aria-label": `${level.label}, seat ${seat + 1}` }),
              ),
            ),
          el(
            "button",
            {
              type: "button",
              "aria-label": `Remove seat ${seat + 1}`,
              disabled: players.length < 2,
              onclick: change(() => players.splice(seat, 1)),
            },
            icon("cross"),
          ),
        ),
      ),
    ),
    el(
      ".row",
      {},
      el(
        "button",
        { type: "button", disabled: full, onclick: () => add(person()) },
        icon("people"),
        "Add a player",
      ),
      el(
        "button",
        { type: "button", disabled: full, onclick: () => add(rival()) },
        icon("robot"),
        "Add a computer",
      ),
      el("span.faint", {}, `For ${fewest} to ${most} players.`),
    ),
    game.levels.length > 0 && tick("levelled", "Choose each player’s level"),
  ];
}

function senses(state, real) {
  const hearing = state.microphone
    ? el(".field", {}, el("b", {}, "Say something: the bar should jump."), meter)
    : el("p", {}, "There is no microphone, so calls are tapped on the page.");
  return el(
    ".grid",
    {},
    state.camera && el(".aim", {}, picture, el("span", {}, "Seat 1 sits here")),
    el(
      ".stack",
      {},
      el(
        "p",
        {},
        state.camera
          ? "Aim the camera at where you roll, and roll. Each die should get a ring and its number."
          : "There is no camera, so the referee rolls the dice.",
      ),
      real &&
        state.microphone &&
        !state.camera &&
        el("p", {}, "By voice alone, Math Dice Chase is played in coach mode with one pair."),
      hearing,
      real && !state.camera && tick("own_dice", "We roll our own dice: judge only the sums"),
      real &&
        (state.camera || state.microphone) &&
        tick("roll_call", "Begin with a roll call, to learn who sits where"),
    ),
  );
}
