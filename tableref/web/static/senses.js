// The camera's view and the microphone's level. Each is fetched only while it is on show.
import { ask, el } from "./dom.js";

const EVERY_MS = 130;
const QUIETEST_DB = -60;
const VIEW = "The camera’s view, with the pieces that it found marked";
const picture = el("img.camera", { alt: VIEW });
const meter = el("meter", {
  "aria-label": "Microphone level",
  max: 1,
  low: 0.02,
  high: 0.97,
  optimum: 0.5,
});

function refresh(node, update) {
  const again = async () => {
    if (node.isConnected && !document.hidden) await update().catch(() => {});
    setTimeout(again, EVERY_MS);
  };
  again();
}

refresh(picture, async () => {
  const response = await fetch("/camera.jpg");
  picture.alt = response.status === 200 ? VIEW : "The camera gives no picture. Is it plugged in?";
  if (response.status !== 200) return picture.removeAttribute("src");
  const old = picture.src;
  picture.src = URL.createObjectURL(await response.blob());
  await picture.decode().finally(() => URL.revokeObjectURL(old));
});
refresh(meter, async () => {
  meter.value = Math.max(0, 1 - (20 * Math.log10((await ask("/level")).level)) / QUIETEST_DB);
});

export { meter, picture };
