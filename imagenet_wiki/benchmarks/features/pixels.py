"""Turning a decoded picture of any kind into what a viewer shows: upright, opaque 8-bit RGB.

The functions here raise ValueError, with a clause that says why, for what they cannot show.
"""

import struct

import numpy as np
from PIL import ExifTags, Image

# What each value of EXIF's Orientation asks for. 1 is upright.
_TRANSPOSITIONS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# The values that commonly stand for white: in floats, and in sensors of 8 to 16 bits.
_WHITE_LEVELS = (1, 2**8 - 1, 2**10 - 1, 2**12 - 1, 2**14 - 1, 2**16 - 1)
# Values that span less of the way from 0 to white are stretched, or they would look blank.
_MIN_CONTRAST = 1 / 8
# This share of the values is ignored at each end of their range, so a hot pixel sets no scale.
_OUTLIER_SHARE = 0.001
# A picture whose darkest grey, out of 255, is lighter than this cannot be seen on white.
_FAINTEST_VISIBLE_GREY = 224
# An array may hold grey, grey with opacity, RGB or RGBA.
_MAX_CHANNELS = 4


def as_shown(image: Image.Image) -> Image.Image:
    """Return a new picture in RGB that looks as a viewer would show `image`."""
    transposition = _TRANSPOSITIONS.get(_orientation(image))
    if image.mode.startswith(("I", "F")):
        # Pillow would clip deep greys, and so leave a white or a black picture.
        image = Image.fromarray(_to_8_bits(np.asarray(image)))
    image = _on_background(image) if image.has_transparency_data else image.convert("RGB")
    if transposition is not None:
        image = image.transpose(transposition)
    # The metadata no longer describes the pixels, and Pillow would copy it to a thumbnail.
    image.info = {}
    return image


def picture_from_array(array: np.ndarray) -> Image.Image:
    """Return the picture in an array of numbers, whose channels may come last or first."""
    if array.ndim == 2:
        array = array[:, :, None]
    if array.ndim == 3 and array.shape[2] > _MAX_CHANNELS:
        array = np.moveaxis(array, 0, 2)
    if array.ndim != 3 or array.shape[2] > _MAX_CHANNELS or not array.size:
        raise ValueError("an array must be height × width, with up to 4 channels last or first")
    if array.dtype.kind not in "buif":
        raise ValueError(f"an array must hold numbers, and not {array.dtype}")
    if array.dtype != np.uint8:
        colour_count = 3 if array.shape[2] >= 3 else 1
        colours, opacity = np.split(array, [colour_count], axis=2)
        if opacity.size:
            opacity = _rescale(opacity, 0, _white_level(opacity.max()))
        array = np.dstack([_to_8_bits(colours), opacity.astype(np.uint8)])
    return Image.fromarray(array[:, :, 0] if array.shape[2] == 1 else array)


def _orientation(image: Image.Image) -> int:
    """Return the picture's EXIF orientation, or 1 if it has none that can be read.

    `ImageOps.exif_transpose` also writes the other fields anew, and fails on any mistyped one.
    """
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (OSError, ValueError, TypeError, SyntaxError, struct.error):
        return 1


def _on_background(image: Image.Image) -> Image.Image:
    """Lay a transparent picture on white, or on black if white would hide all of it."""
    image = image.convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    darkest = np.asarray(on_white.convert("L")).min()
    if darkest <= _FAINTEST_VISIBLE_GREY:
        return on_white.convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", image.size, "black"), image).convert("RGB")


def _to_8_bits(values: np.ndarray) -> np.ndarray:
    """Scale deep pixels to 0..255. Files seldom say which value is white, so the values decide."""
    values = values.astype(np.float32)
    finite = values[np.isfinite(values)]
    if not finite.size:
        raise ValueError("none of its pixels is a finite number")
    low, high = np.quantile(finite, [_OUTLIER_SHARE, 1 - _OUTLIER_SHARE])
    if low == high:
        low, high = finite.min(), finite.max()
    white = _white_level(high)
    is_on_usual_scale = low >= 0 and high - low >= _MIN_CONTRAST * white
    if is_on_usual_scale or low == high:
        return _rescale(values, 0, white)
    return _rescale(values, low, high)


def _white_level(brightest: float) -> float:
    """Return the lowest usual value for white that is no less than `brightest`."""
    return next((level for level in _WHITE_LEVELS if level >= brightest), brightest)


def _rescale(values: np.ndarray, black: float, white: float) -> np.ndarray:
    """Map `black` to 0 and `white` to 255. A value that is not a number becomes 0."""
    shares = np.nan_to_num((values.astype(np.float32) - black) / (white - black))
    return np.rint(255 * shares.clip(0, 1)).astype(np.uint8)
