"""Photograph the review screen: the real command, on the sample wiki, in a pseudo-terminal.

python -m benchmarks.review.picture docs/images/review.png
"""

import argparse
import contextlib
import tempfile
from pathlib import Path

import matplotlib
import pyte
from PIL import Image, ImageDraw, ImageFont

import imagenet_wiki
from tests.review.terminal import Terminal

FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
# These four are in pixels. A cell holds one character of the font.
FONT_SIZE = 30
CELL_WIDTH = 18
CELL_HEIGHT = 37
MARGIN = 30
# A small palette keeps the file small.
PALETTE_COLORS = 128
DIM_CODE = b"\x1b[2m"
GREY_CODE = b"\x1b[90m"
BACKGROUND = "#16181d"
# These are the colours to draw, by pyte's names for the terminal's colours.
COLORS = {
    "default": "#d7dae0",
    "brightblack": "#8a909c",
    "cyan": "#56c2d6",
    "green": "#8cc879",
    "brown": "#e5c07b",
    "magenta": "#d08ce0",
    "red": "#f07178",
}


def capture() -> pyte.Screen:
    """Build the sample, answer the first class of a review, and return the second's screen."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        imagenet_wiki.build("sample", offline=True, workers=1)
        names = ["tortoiseshell", "n04587404", "sorrel", "crane", "maillot", "cosy"]
        with Terminal("review", *names, columns=100, rows=18, env={"NO_COLOR": ""}) as terminal:
            terminal.wait_for("1 of ", "q quit")
            terminal.press("m12\r", "2 of ", "n04587404", " → ")
            terminal.settle()
    screen = pyte.Screen(terminal.screen.columns, terminal.screen.lines)
    # pyte does not know dim text, so that becomes grey.
    pyte.ByteStream(screen).feed(terminal.output.replace(DIM_CODE, GREY_CODE))
    return screen


def draw(screen: pyte.Screen) -> Image.Image:
    """Draw a terminal's screen as a picture, cell by cell."""
    regular_font, bold_font = [
        ImageFont.truetype(FONTS / f"DejaVuSansMono{weight}.ttf", FONT_SIZE)
        for weight in ("", "-Bold")
    ]
    size = (screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, BACKGROUND)
    pen = ImageDraw.Draw(image)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            x = MARGIN + column * CELL_WIDTH
            y = MARGIN + row * CELL_HEIGHT
            font = bold_font if cell.bold else regular_font
            color = COLORS[cell.fg]
            if cell.reverse:
                pen.rectangle((x, y, x + CELL_WIDTH, y + CELL_HEIGHT), color)
            pen.text((x, y), cell.data, BACKGROUND if cell.reverse else color, font)
    return image.quantize(PALETTE_COLORS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    draw(capture()).save(parser.parse_args().picture, optimize=True)
