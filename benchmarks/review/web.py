"""Time the review in a real browser: its start, a key to the next class, and the table's filters.

    python -m benchmarks.review.web .imagenet-wiki [--images DIR] [--decided 10000]

It needs chromium. The real command serves a finished build, and its decisions go to a temporary
log, so a key's time includes the write to disk. A time in the page runs from the event to the
first frame after the answer is drawn.
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from imagenet_wiki.decisions.entries import CHOOSE
from imagenet_wiki.decisions.titles import chosen_page
from imagenet_wiki.workspace import open_workspace
from tests.review.browser import Server, chromium, open_page

# Gives `window.timed`, the milliseconds from the next such event until `selector` has changed.
STOPWATCH = """([type, selector, attribute]) => {
  window.timed = new Promise((resolve) => addEventListener(type, (event) => {
    const element = document.querySelector(selector);
    const observer = new MutationObserver(() => {
      if (element.ariaBusy === "true") return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - event.timeStamp)));
    });
    observer.observe(element, { attributeFilter: [attribute] });
  }, { once: true, capture: true }));
}"""
FILTERS = {
    "Status": ["pending", "automatic", ""],
    "Split": ["test", "extra", ""],
    "Flag": ["leak", "short", "disputed", ""],
    "Search": ["a", "dog", "small bird", ""],
    "Under": ["animal", "dog", "artifact", ""],
    "Lowest confidence": ["10", "90", ""],
}
SORTS = ["Class", "Article", "Confidence", "Status"]


def summary(times: list[float]) -> str:
    median, high = (
        statistics.median(times),
        statistics.quantiles(times, n=20, method="inclusive")[-1],
    )
    most = f"most {max(times):.0f} ms, of {len(times)}"
    return f"median {median:.0f} ms, 95th percentile {high:.0f} ms, {most}"


def fill_log(work: Path, curation: str, count: int) -> int:
    """As after days of reviewing. Returns the number of classes."""
    workspace = open_workspace(work, curation)
    author, classes = workspace.author("earlier"), workspace.classes
    workspace.log().append(
        [
            author.record(CHOOSE, c, [*map(chosen_page, workspace.matches[c.wnid].candidates[:1])])
            for c in (classes[1::2] + classes[::2])[:count]
        ]
    )
    return len(classes)


def time_keys(page, keys: int, pause: float) -> list[float]:
    times = []
    for _ in range(keys):
        time.sleep(pause)
        key = "1" if page.locator(".candidate").count() else "n"
        page.evaluate(STOPWATCH, ["keydown", ".review", "data-id"])
        page.keyboard.press(key)
        times.append(page.evaluate("window.timed"))
    return times


def time_table(page) -> list[float]:
    times = []
    for label, values in FILTERS.items():
        control = page.get_by_label(label, exact=True).element_handle()
        for value in values:
            page.evaluate(STOPWATCH, ["input", ".classes", "aria-busy"])
            if control.evaluate("control => control.tagName") == "SELECT":
                control.select_option(value)
            else:
                control.fill(value)
                control.evaluate("control => control.blur()")
            times.append(page.evaluate("window.timed"))
    for heading in SORTS:
        page.evaluate(STOPWATCH, ["click", ".classes", "aria-busy"])
        page.locator("th").get_by_role("button", name=heading).click()
        times.append(page.evaluate("window.timed"))
    return times


def main(work: Path, images: Path | None, decided: int, keys: int, pause: float) -> None:
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        # A copy, so that the build's own bookmarks stay as they are.
        work = shutil.copytree(work, Path(scratch, "work"))
        classes = fill_log(work, curation := f"{scratch}/curation", decided)
        options = ["--work", work, "--curation", curation, "--offline"]
        options += ["--images", images] * bool(images)
        page, starts = open_page(browser, "about:blank"), []
        for is_last in (False, False, False, False, True):
            page.goto("about:blank")
            started = time.perf_counter()
            with Server(*options) as server:
                page.goto(server.address)
                page.wait_for_function("() => document.querySelector('.class h1')", polling=10)
                starts.append(time.perf_counter() - started)
                if is_last:
                    key_times = time_keys(page, keys, pause)
                    started = time.perf_counter()
                    page.keyboard.press("q")
                    page.wait_for_selector(".classes td")
                    opening, table_times = time.perf_counter() - started, time_table(page)
    print(f"{classes:,} classes, {decided:,} of them in the log. Load: {os.getloadavg()[0]:.1f}")
    print(f"command to first class: {summary([1000 * seconds for seconds in starts])}")
    print(f"key to next class:      {summary(key_times)}, {pause} s apart")
    print(f"opening the table:      {opening * 1000:.0f} ms")
    print(f"a filter or a sort:     {summary(table_times)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--images", type=Path)
    parser.add_argument("--decided", type=int, default=0, help="decisions in the log beforehand")
    parser.add_argument("--keys", type=int, default=200)
    parser.add_argument("--pause", type=float, default=0.3, help="seconds between two keys")
    main(**vars(parser.parse_args()))
