// A line to type and send. It keeps its words until the station has taken them.
import { el } from "./dom.js";

/**
 * @param {string} label
 * @param {string} verb What the button says.
 * @param {(text: string) => Promise<boolean>} send
 * @param {object} [attributes] More for the field.
 * @returns {HTMLFormElement}
 */
export function entry(label, verb, send, attributes = {}) {
  const onsubmit = async (event) => {
    event.preventDefault();
    const form = event.target;
    if (form.sending) return;
    form.sending = true;
    if (await send(form.elements.words.value.trim())) form.reset();
    form.sending = false;
  };
  const field = { name: "words", "aria-label": label, required: true, autocomplete: "off" };
  return el(
    "form.entry",
    { onsubmit, "data-key": label },
    el("input", { ...field, ...attributes }),
    el("button.primary", {}, verb),
  );
}
