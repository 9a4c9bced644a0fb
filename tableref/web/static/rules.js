// How to play, for a newcomer. The manual has every rule.
import { el } from "./dom.js";
import { die, tile } from "./pieces.js";

const CHASE = [
  "Two pairs of dice chase each other round the table. Bigger tables have more.",
  "Roll your pair, call the whole sum, such as “8 times 4 is 32”, and pass the pair to your left.",
  "If the other pair reaches you while you still have yours, you are caught, and out.",
  "Heard a wrong call? Shout “Challenge!” before those dice are rolled again. Say the wrong call, then the right one. If you are right, the caller is out. If not, you are.",
  "You may correct your own call until somebody challenges it.",
  "The last two roll one die each. The first right call wins.",
];
const CHASE_AT_HOME = [
  "With lives, going out costs one, and only the last puts you out.",
  "In strict mode the referee buzzes at a wrong call. In coach mode it gives hints, nobody is out, and you reach a goal together.",
  "On the keypad the answer is enough. Players who share one keypad take turns at it.",
];
const DOMINOES = [
  "Use two sets of dominoes, and draw eight tiles each. Try to get rid of them.",
  "One player rolls two dice. In turn, lay one tile or two, face down, or pass.",
  "One tile is honest if its halves are the two dice. Two are honest if they join on the same number and their free ends are the two dice. Anything else is a bluff.",
  "Then each player may challenge one other, whose tiles are turned up. Whoever was wrong takes those tiles, and as many again from the other’s hand.",
  "A round ends when somebody has no tiles. There is usually a round for each player, and fewest points wins.",
];
const DOMINOES_AT_HOME = [
  "You score the pips left in your hand.",
  "Blanks and doubles may be the join, and you may bluff even with an honest play in hand.",
];

/**
 * @param {string} tag
 * @param {string[]} rules
 */
const list = (tag, rules) => el(tag, {}, rules.map((rule) => el("li", {}, rule)));

/**
 * @param {HTMLElement[]} pieces
 * @param {string} words
 */
const example = (pieces, words) => el(".example.row", {}, pieces, el("span", {}, words));

/**
 * @param {string} title
 * @param {string[]} published
 * @param {string[]} house
 * @param {HTMLElement[]} examples
 */
const game = (title, published, house, examples) =>
  el(
    "section.card.stack",
    {},
    el("h2", {}, title),
    list("ol", published),
    examples,
    el("h3", {}, "House rules"),
    list("ul", house),
  );

/** @returns {HTMLElement} */
export function draw() {
  return el(
    ".sheet",
    {},
    el("h1", { tabindex: -1 }, "How to play"),
    game("Math Dice Chase", CHASE, CHASE_AT_HOME, [
      example([8, 4].map((face) => die(12, face, { colour: "blue" })), "“8 times 4 is 32”"),
    ]),
    game("Challenge", DOMINOES, DOMINOES_AT_HOME, [
      example([die(6, 2), die(6, 6)], "For a roll of 2 and 6:"),
      example([tile([2, 6])], "Honest."),
      example([tile([2, 4]), tile([4, 6])], "Honest: they join on 4, and leave 2 and 6."),
      example([tile([2, 4]), tile([5, 6])], "A bluff: they do not join."),
    ]),
  );
}
