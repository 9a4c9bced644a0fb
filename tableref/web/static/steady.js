// Nothing slides under a finger: a control takes no tap just after it has appeared, moved,
// changed its meaning or been tapped. A `data-meant` round it says what it means.

const SETTLE_MS = 400; // Longer than a double tap.
const NUDGE_PX = 8;
const CONTROLS = "main :is(button, a), dialog :is(button, a, label)";
/** @type {WeakMap<Element, {meaning: string, x: number, y: number}>} */
const seen = new WeakMap();

/** @param {Element} control */
function hold(control) {
  control.animate({ pointerEvents: ["none", "none"] }, SETTLE_MS);
}

/**
 * Offsets, unlike bounding boxes, take no notice of scrolling or animation.
 * @param {HTMLElement} control
 */
function describe(control) {
  let [x, y] = [0, 0];
  for (let node = control; node; node = node.offsetParent)
    [x, y] = [x + node.offsetLeft, y + node.offsetTop];
  const meaning = control.closest("[data-meant]")?.dataset.meant ?? control.textContent;
  return { meaning, x, y };
}

addEventListener("drawn", () => {
  const controls = [...document.querySelectorAll(CONTROLS)];
  const changed = controls.filter((control) => {
    const [was, is] = [seen.get(control), describe(control)];
    seen.set(control, is);
    return was?.meaning !== is.meaning || Math.hypot(is.x - was.x, is.y - was.y) > NUDGE_PX;
  });
  changed.forEach(hold);
});

// A dialog has opened or closed, so everything is new to the finger.
addEventListener("uncovered", () => {
  for (const control of document.querySelectorAll(`${CONTROLS}, nav a`)) {
    seen.set(control, describe(control));
    hold(control);
  }
});

addEventListener(
  "click",
  ({ target, detail: byPointer }) => {
    const button = target.closest?.("button");
    if (!button || !byPointer) return;
    button.blur(); // Or Enter, meant for the keypad, would press it again.
    if (!button.matches("[data-repeats]")) hold(button);
  },
  { capture: true },
);
