"""Loads photographs as phones and scanners save them."""

import warnings
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from vision.crops import Array

MOST_MEGAPIXELS = 110
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF")

pi_heif.register_heif_opener()


def load(path: Path) -> Array:
    """Upright BGR bytes, with white behind whatever is clear."""
    too_large = f"{path}: more than {MOST_MEGAPIXELS} megapixels; save it smaller"
    # Pillow warns of large pictures and of damaged EXIF, and both are dealt with here.
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        if not file.peek(1):
            raise OSError(f"{path}: the file is empty")
        try:
            picture = Image.open(file, formats=FORMATS)
            if picture.width * picture.height > MOST_MEGAPIXELS * 1e6:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(picture, in_place=True)
            return cv2.cvtColor(np.asarray(_opaque(picture)), cv2.COLOR_RGB2BGR)
        except Image.DecompressionBombError:
            raise OSError(too_large) from None
        except UnidentifiedImageError:
            raise OSError(
                f"{path}: not a JPEG, PNG, WebP, HEIC or AVIF picture, or cut off"
            ) from None
        except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
            raise OSError(f"{path}: the picture is damaged or cut off ({error})") from None


def _opaque(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # Pillow would clip 16-bit grey to white.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        white = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(white, picture.convert("RGBA"))
    return picture if picture.mode == "RGB" else picture.convert("RGB")
