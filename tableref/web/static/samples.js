// On the audio thread: passes the microphone on in numbered blocks of 16-bit samples.
/* global AudioWorkletProcessor, registerProcessor, sampleRate, currentFrame */
const BLOCK_S = 0.04;

registerProcessor(
  "samples",
  class extends AudioWorkletProcessor {
    /** @type {number[]} */
    block = [];

    /** @param {Float32Array[][]} inputs */
    process([[samples = []]]) {
      for (const sample of samples) this.block.push(Math.max(-1, Math.min(1, sample)) * 32767);
      if (this.block.length >= sampleRate * BLOCK_S) {
        const first = currentFrame + samples.length - this.block.length;
        this.port.postMessage({ first, pcm: Int16Array.from(this.block) });
        this.block = [];
      }
      return true;
    }
  },
);
