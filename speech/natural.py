"""A voice that sounds like a person: Piper's network, given espeak-ng's phonemes."""

import hashlib
import http.client
import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import onnxruntime

from speech.audio import Audio
from speech.model import fetch
from speech.sounds import PATIENCE_S, espeak_environment

NAME = "en_US-ljspeech-medium.onnx"
HUB = "https://huggingface.co/rhasspy/piper-voices/resolve/main/en/en_US/ljspeech/medium"
SHA256 = {
    f"{NAME}.json": "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
    NAME: "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
}
VARIABLE = "TABLEREF_VOICE"
LOUDEST = 0.9
# Each second that is made at once takes 30 MB, so a long sentence is cut: at a comma, if it can be.
PIECE = re.compile(r".{1,60}$|.{15,60}, |.{1,60} |.{1,60}")


def folder(home: Path) -> Path:
    return Path(os.environ.get(VARIABLE) or home / "voice")


def is_in(folder: Path) -> bool:
    return all((folder / name).is_file() for name in SHA256)


def download(folder: Path, hub: str = HUB, quietly: bool = False) -> None:
    """Each file arrives whole or not at all."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, digest in SHA256.items():
        draft = folder / f"{name}.part"
        try:
            fetch(f"{hub}/{name}", draft, None if quietly else "Voice")
            with draft.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != digest:
                    raise OSError("the download is not the voice")
                os.fsync(file.fileno())
            draft.replace(folder / name)
        except http.client.HTTPException as error:
            raise OSError(f"the download is damaged: {error}") from error
        finally:
            draft.unlink(missing_ok=True)


class Natural:
    """For any number of threads. Raises OSError if its files are damaged or espeak-ng is absent."""

    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # These would keep all that the longest sentence took.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        try:
            self._config = json.loads((folder / f"{NAME}.json").read_bytes())
            self._network = onnxruntime.InferenceSession(folder / NAME, options)
            self.rate = int(self._config["audio"]["sample_rate"])
        except Exception as error:  # onnxruntime's errors have no narrower base.
            raise OSError(f"{folder}: the voice is damaged; delete that folder") from error

    def speak(self, sentence: str) -> Audio:
        pieces = PIECE.findall(self._phonemes(sentence))
        samples = np.concatenate([self._sound(piece) for piece in pieces])
        return samples * np.float32(LOUDEST / max(np.abs(samples).max(), 0.01))

    def _sound(self, phonemes: str) -> Audio:
        ids, how = self._config["phoneme_id_map"], self._config["inference"]
        said = f"^{phonemes}"
        tokens = [id for one in said if one in ids for id in ids[one] + ids["_"]] + ids["$"]
        scales = [how["noise_scale"], how["length_scale"], how["noise_w"]]
        inputs = {
            "input": np.array([tokens]),
            "input_lengths": np.array([len(tokens)]),
            "scales": np.array(scales, np.float32),
        }
        return np.asarray(self._network.run(None, inputs)[0].ravel())

    def _phonemes(self, sentence: str) -> str:
        """espeak-ng gives a line to each clause, and drops the marks that set its tune."""
        try:
            clauses = subprocess.run(
                ["espeak-ng", "-q", "--ipa", "-b", "1", "-v", self._config["espeak"]["voice"]],
                input=sentence,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=PATIENCE_S,
                check=True,
                env=espeak_environment(),
            ).stdout.splitlines()
        except subprocess.SubprocessError as error:
            raise OSError("espeak-ng has failed") from error
        phonemes = ", ".join(filter(None, map(str.strip, clauses)))
        return re.sub(r"\(.*?\)", "", phonemes) + (sentence[-1] if sentence[-1] in "?!:" else ".")
