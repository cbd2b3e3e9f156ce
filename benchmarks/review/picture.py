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
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE, MARGIN = 18, 37, 30, 30
BACKGROUND = "#16181d"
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
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        imagenet_wiki.build("sample", offline=True, workers=1)
        names = ["tortoiseshell", "n04587404", "sorrel", "crane", "maillot", "cosy"]
        with Terminal("review", *names, columns=100, rows=18, env={"NO_COLOR": ""}) as terminal:
            terminal.wait_for("1 of ", "q quit")
            terminal.press("m12\r", "2 of ", "n04587404", " → ")
            terminal.settle()
    screen = pyte.Screen(terminal.screen.columns, terminal.screen.lines)
    pyte.ByteStream(screen).feed(terminal.output.replace(b"\x1b[2m", b"\x1b[90m"))  # It has no dim.
    return screen


def draw(screen: pyte.Screen) -> Image.Image:
    fonts = [
        ImageFont.truetype(FONTS / f"DejaVuSansMono{weight}.ttf", FONT_SIZE)
        for weight in ("", "-Bold")
    ]
    size = (screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, BACKGROUND)
    pen = ImageDraw.Draw(image)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
            color = COLORS[cell.fg]
            if cell.reverse:
                pen.rectangle((x, y, x + CELL_WIDTH, y + CELL_HEIGHT), color)
            pen.text((x, y), cell.data, BACKGROUND if cell.reverse else color, fonts[cell.bold])
    return image.quantize(128)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    draw(capture()).save(parser.parse_args().picture, optimize=True)
