"""Photograph the review in chromium: the real command, on the sample wiki.

    python -m benchmarks.review.web_picture docs/images/review-web.png

The class's photographs are drawn here, since ImageNet's may not be passed on.
"""

import argparse
import contextlib
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

import imagenet_wiki
from tests.review.browser import ServerProcess, chromium, open_page

SORREL = "n02389026"
# The page ignores an answer that comes before a class can have been read.
READING_MS = 1000
# These are the colours of the sky, the ground and the horse's coat in each picture.
COLORS = [
    ("#cfe4f5", "#9cc27e", "#b0602c"),
    ("#f6e3c6", "#c9b878", "#9c4f24"),
    ("#e2e8ee", "#7fae7a", "#c1733a"),
    ("#bfd9ee", "#d8cf9b", "#a85a2e"),
]
# These are the corners of a horse's outline, in pixels of an 800 by 600 picture.
HORSE = [
    (215, 245), (300, 240), (430, 235), (500, 140), (545, 115), (552, 88), (570, 118), (650, 205),
    (632, 232), (560, 200), (520, 310), (505, 370), (510, 520), (482, 520), (462, 385), (440, 520),
    (413, 520), (425, 385), (310, 380), (305, 520), (278, 520), (265, 400), (232, 520), (205, 520),
    (215, 380), (200, 290), (165, 400), (140, 385), (175, 270),
]  # fmt: skip


def draw_horses(folder: Path) -> None:
    """Write four simple drawings of a horse on a hill into a new folder."""
    folder.mkdir(parents=True)
    for number, (sky, ground, coat) in enumerate(COLORS):
        image = Image.new("RGB", (800, 600), sky)
        pen = ImageDraw.Draw(image)
        pen.ellipse((-400 + 100 * number, 330 + 25 * number, 1100 + 100 * number, 900), ground)
        pen.polygon(HORSE, coat)
        if number in (1, 2):
            image = ImageOps.mirror(image)
        image.save(folder / f"{number}.png")


def capture() -> Image.Image:
    """Build the sample, answer the first class in a browser, and photograph the second."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        imagenet_wiki.build("sample", offline=True, workers=1)
        draw_horses(Path("photos", SORREL))
        options = ["--offline", "--images", "photos", "--reviewer", "you"]
        with (
            ServerProcess("zebra", SORREL, "crane", "cosy", *options) as server,
            chromium() as browser,
        ):
            page = open_page(browser, server.address, 1200, 560, device_scale_factor=1.5)
            page.wait_for_selector(".candidate")
            page.wait_for_timeout(READING_MS)
            page.keyboard.press("1")
            page.wait_for_function("() => document.querySelector('.photos :last-child')?.complete")
            return Image.open(BytesIO(page.screenshot()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    capture().save(parser.parse_args().picture, optimize=True)
