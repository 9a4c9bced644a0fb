// Sends this phone's camera and microphone to the station, one message of each at a time.
import { redraw } from "./acts.js";

const FRAME_S = 1 / 15;
const QUALITY = 0.85;
const PATIENCE_MS = 3000;
const RETRY_MS = 300;
const MOST_BLOCKS = 50;
const REFUSALS = {
  NotAllowedError: "The browser was not allowed. Allow it for this page, and press again.",
  NotFoundError: "This device has no camera or microphone to lend.",
  NotReadableError: "Another app is using the camera or the microphone. Close it, and press again.",
};
const name = String(Math.random());
const now = () => performance.now() / 1000;
const pause = (ms) => new Promise((done) => setTimeout(done, ms));

/** @type {{stream: MediaStream, audio: AudioContext, wanted: Wanted} | null} */
let lent = null;
/** @type {WakeLockSentinel | undefined} */
let awake;
let starting = false;
/** @typedef {{camera: boolean, microphone: boolean}} Wanted */

export const video = Object.assign(document.createElement("video"), {
  muted: true,
  playsInline: true,
  className: "lens",
});
// A video that leaves the page is paused.
video.onpause = () => lent && video.play().catch(() => {});

/** What is wrong, if anything. */
export let trouble = "";
export const lending = () => Boolean(lent);
export const staysAwake = () => Boolean(awake && !awake.released);

/**
 * Call it from a tap, which a phone needs before it lets sound run.
 * @param {Wanted} wanted
 */
export async function lend(wanted, audio = new AudioContext()) {
  if (starting) return audio.close();
  starting = true;
  try {
    const stream = await navigator.mediaDevices.getUserMedia({
      video: wanted.camera && { facingMode: "environment", width: 1920, height: 1080, frameRate: 30 },
      // A phone's own cleaning takes a second voice for noise.
      audio: wanted.microphone && {
        echoCancellation: false,
        noiseSuppression: false,
        autoGainControl: false,
      },
    });
    lent = { stream, audio, wanted };
    trouble = "";
    if (wanted.microphone) await listen(stream, audio);
    if (wanted.camera) film(stream);
    await stayAwake();
  } catch (error) {
    stop();
    audio.close();
    trouble = REFUSALS[error.name] ?? "This browser cannot do it. Open the page in Chrome or Safari.";
  }
  starting = false;
  redraw();
}

export function stop() {
  lent?.stream.getTracks().forEach((track) => track.stop());
  lent?.audio.close();
  awake?.release();
  lent = video.srcObject = null;
  trouble = "";
  redraw();
}

async function stayAwake() {
  awake = await navigator.wakeLock?.request("screen").catch(() => undefined);
}

// A locked screen ends the wake lock, and may end the camera too.
document.addEventListener("visibilitychange", async () => {
  if (!lent || document.hidden) return;
  const { stream, audio, wanted } = lent;
  audio.resume();
  if (stream.getTracks().every((track) => track.readyState === "live")) return stayAwake();
  stream.getTracks().forEach((track) => track.stop());
  await lend(wanted, audio);
});

/** @param {MediaStream} stream */
async function film(stream) {
  const [canvas, [track]] = [document.createElement("canvas"), stream.getVideoTracks()];
  const pen = canvas.getContext("2d", { alpha: false });
  let sending;
  video.srcObject = stream;
  video.play().catch(() => {});
  while (lent?.stream === stream) {
    const at = now();
    // A hidden page keeps its last picture, which would pass for a still table.
    if (video.videoWidth && !document.hidden && !track.muted && track.readyState === "live") {
      if (canvas.width !== video.videoWidth)
        Object.assign(canvas, { width: video.videoWidth, height: video.videoHeight });
      pen.drawImage(video, 0, 0);
      const jpeg = await new Promise((done) => canvas.toBlob(done, "image/jpeg", QUALITY));
      await sending;
      sending = send({ at }, jpeg);
    }
    await pause(1000 * (at + FRAME_S - now()));
  }
}

/**
 * @param {MediaStream} stream
 * @param {AudioContext} audio
 */
async function listen(stream, audio) {
  await audio.audioWorklet.addModule("/static/samples.js");
  const node = new AudioWorkletNode(audio, "samples", {
    channelCount: 1,
    channelCountMode: "explicit",
  });
  audio.createMediaStreamSource(stream).connect(node).connect(audio.destination);
  let [blocks, busy] = [[], false];
  node.port.onmessage = async ({ data }) => {
    const last = blocks.at(-1);
    const follows = last && last.first + last.pcm.length === data.first;
    blocks = [...(follows ? blocks.slice(-MOST_BLOCKS) : []), data];
    if (busy || lent?.stream !== stream) return;
    const pcm = new Blob(blocks.map((block) => block.pcm));
    const about = { at: now(), first: blocks[0].first, rate: audio.sampleRate };
    [blocks, busy] = [[], true];
    await send(about, pcm);
    busy = false;
  };
}

/**
 * @param {Record<string, number>} about
 * @param {Blob} body
 */
async function send(about, body) {
  const query = new URLSearchParams({ ...about, name, sent: now() });
  const signal = AbortSignal.timeout(PATIENCE_MS);
  let why = "The station is out of reach. Trying again…";
  try {
    const response = await fetch(`/phone?${query}`, { method: "POST", body, signal });
    why = response.ok ? "" : (await response.json()).error;
  } catch {
    // Said above.
  }
  if (lent && why !== trouble) {
    trouble = why;
    redraw();
  }
  if (why) await pause(RETRY_MS);
}
