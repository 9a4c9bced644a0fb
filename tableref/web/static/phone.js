// The screen of the phone that is the camera or the microphone.
import { lend, lending, staysAwake, stop, trouble, video } from "./capture.js";
import { el } from "./dom.js";
import { icon } from "./pieces.js";
import { meter } from "./senses.js";
import { lamps } from "./signals.js";

/** @typedef {{camera: boolean, microphone: boolean, here: boolean}} Phone */

/** @param {Phone} phone */
const parts = (phone) => ["camera", "microphone"].filter((part) => phone[part]).join(" and ");

/**
 * On every other view, while the station waits for a phone.
 * @param {{phone: Phone | null}} state
 * @returns {HTMLElement | false}
 */
export function invitation({ phone }) {
  if (!phone || phone.here || lending()) return false;
  const onclick = () => {
    location.hash = "#phone";
    lend(phone);
  };
  return el(
    ".lend.notice",
    {},
    el("button.big.primary", { onclick }, icon("camera"), `Make this phone the ${parts(phone)}`),
  );
}

/**
 * @param {{phone: Phone | null, game: string | null, lines: {text: string}[]}} state
 * @returns {HTMLElement}
 */
export function draw(state) {
  const { phone } = state;
  const heading = el("h1.unseen", { tabindex: -1 }, "This phone");
  const notice = el("p.notice.bad", { role: "alert" }, trouble);
  if (!lending()) {
    const why = phone ? "Another phone is at work." : "This station uses no phone.";
    return el(".sheet.narrow", {}, heading, notice, invitation(state) || el("p", {}, why));
  }
  // A tile may flash in a hand, so nobody is shown the picture in a game with secrets.
  const secret = state.game === "dominoes";
  video.hidden = secret;
  const said = state.question?.text ?? state.lines.findLast(({ text }) => text)?.text;
  return el(
    ".lent",
    {},
    heading,
    el(".card.stack", {}, lamps(state), el("p.words", { role: "status" }, said), notice),
    phone?.camera && el(".view", {}, video, secret && el("p.notice", {}, "No picture is shown.")),
    el(
      ".stack",
      {},
      phone?.microphone && meter,
      !staysAwake() && el("p.notice", {}, "Set this phone’s screen to stay on."),
      !state.game &&
        phone?.camera &&
        el("p", {}, "Prop it up high, an arm’s length from where you roll, looking down."),
      el(
        ".row",
        {},
        el("a.button.primary", { href: state.game ? "#table" : "#setup" }, state.game ? "The table" : "Set up a game"),
        el("button", { onclick: stop }, "Stop"),
      ),
    ),
  );
}
