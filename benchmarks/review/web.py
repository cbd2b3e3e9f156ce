"""Time the review in a real browser: its start, a key to the next class, and the table's filters.

    python -m benchmarks.review.web .imagenet-wiki [--images DIR] [--decided 10000]

It needs chromium. The real command serves a finished build, and its decisions go to a temporary
log, so a key's time includes the write to disk. A time in the page runs from the event to the
first frame after the answer is drawn. The page ignores an answer within 0.4 seconds of a class's
appearing, so `--pause` must be longer than that.
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from imagenet_wiki.decisions.entries import CHOOSE
from imagenet_wiki.decisions.pages import to_chosen_page
from imagenet_wiki.workspace import open_workspace
from tests.review.browser import ServerProcess, chromium, open_page

# The start is timed this many times. The keys and the table are timed on the last server.
SERVER_STARTS = 5
# This script sets `window.timed` to a promise of the milliseconds from the next event of `type`
# until the `attribute` of the element at `selector` has changed, and the page is drawn.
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
# These are the values to try in each of the table's filters, by the filter's label.
FILTERS = {
    "Status": ["pending", "automatic", ""],
    "Split": ["test", "extra", ""],
    "Flag": ["leak", "short", "disputed", ""],
    "Search": ["a", "dog", "small bird", ""],
    "Under": ["animal", "dog", "artifact", ""],
    "Lowest confidence": ["10", "90", ""],
}
SORTED_COLUMNS = ["Class", "Article", "Confidence", "Status"]


def describe_times(milliseconds: list[float]) -> str:
    """Give the median, the 95th percentile and the maximum of these times as one line."""
    median = statistics.median(milliseconds)
    percentile_95 = statistics.quantiles(milliseconds, n=20, method="inclusive")[-1]
    maximum = f"most {max(milliseconds):.0f} ms, of {len(milliseconds)}"
    return f"median {median:.0f} ms, 95th percentile {percentile_95:.0f} ms, {maximum}"


def fill_log(work: Path, curation: str, count: int) -> int:
    """Log `count` decisions, as after days of reviewing. Return how many classes the build has."""
    workspace = open_workspace(work, curation)
    author = workspace.author("earlier")
    classes = workspace.classes
    # Every other class is decided first, so that the decisions are spread over the whole list.
    to_decide = (classes[1::2] + classes[::2])[:count]
    entries = []
    for image_class in to_decide:
        candidates = workspace.matches[image_class.wnid].candidates
        pages = [to_chosen_page(candidates[0])] if candidates else []
        entries.append(author.record(CHOOSE, image_class, pages))
    workspace.log().append(entries)
    return len(classes)


def time_keys(page, keys: int, pause: float) -> list[float]:
    """Answer `keys` classes, `pause` seconds apart, and return each answer's milliseconds."""
    times = []
    for _ in range(keys):
        time.sleep(pause)
        key = "1" if page.locator(".candidate").count() else "n"
        page.evaluate(STOPWATCH, ["keydown", ".review", "data-id"])
        page.keyboard.press(key)
        times.append(page.evaluate("window.timed"))
    return times


def time_opening_the_table(page) -> float:
    """Leave the queue for the table, and return the milliseconds until its first rows appear."""
    started = time.perf_counter()
    page.keyboard.press("q")
    page.wait_for_selector(".classes td")
    return 1000 * (time.perf_counter() - started)


def time_table(page) -> list[float]:
    """Try each filter's values and each sort, and return the milliseconds of every change."""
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
    for heading in SORTED_COLUMNS:
        page.evaluate(STOPWATCH, ["click", ".classes", "aria-busy"])
        page.locator("th").get_by_role("button", name=heading).click()
        times.append(page.evaluate("window.timed"))
    return times


def main(work: Path, images: Path | None, decided: int, keys: int, pause: float) -> None:
    """Time the review of the build in `work`, with `decided` decisions in the log, and print that.

    `keys` is how many classes to answer, and `pause` the seconds between two answers.
    """
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        # The review runs on a copy, so that the build's own bookmarks stay as they are.
        work = shutil.copytree(work, Path(scratch, "work"))
        curation = f"{scratch}/curation"
        class_count = fill_log(work, curation, decided)
        options = ["--work", work, "--curation", curation, "--offline"]
        if images:
            options += ["--images", images]
        page = open_page(browser, "about:blank")
        start_times = []
        for start_number in range(1, SERVER_STARTS + 1):
            page.goto("about:blank")
            started = time.perf_counter()
            with ServerProcess(*options) as server:
                page.goto(server.address)
                page.wait_for_function("() => document.querySelector('.class h1')", polling=10)
                start_times.append(1000 * (time.perf_counter() - started))
                if start_number == SERVER_STARTS:
                    key_times = time_keys(page, keys, pause)
                    # Straight after another letter, q would be taken for typing.
                    time.sleep(pause)
                    table_opening_time = time_opening_the_table(page)
                    table_times = time_table(page)
    load = os.getloadavg()[0]
    print(f"{class_count:,} classes, {decided:,} of them in the log. Load: {load:.1f}")
    print(f"command to first class: {describe_times(start_times)}")
    print(f"key to next class:      {describe_times(key_times)}, {pause} s apart")
    print(f"opening the table:      {table_opening_time:.0f} ms")
    print(f"a filter or a sort:     {describe_times(table_times)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--images", type=Path)
    parser.add_argument("--decided", type=int, default=0, help="decisions in the log beforehand")
    parser.add_argument("--keys", type=int, default=200)
    parser.add_argument("--pause", type=float, default=0.5, help="seconds between two keys")
    main(**vars(parser.parse_args()))
