"""What a person does on the page, and what they see there.

The page judges keys by their timing. So the tests own its clock, and the machine's load changes
nothing: time passes only between two inputs, once the server has answered the first.
"""

from contextlib import contextmanager

from playwright.sync_api import expect

expect.set_options(timeout=60_000)
# After this long, anything on screen can have been read, and any typing has ended.
LONG_PAUSE_MS = 10_000
# This is 80 words a minute.
TYPING_GAP_MS = 150

# This script stops the page's clock. It also holds back the two long timers in server.js: that of
# the next ping, which `ping` runs instead, and that of a ping's timeout.
CLOCK = """{
  let now = 0;
  performance.now = () => now;
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });

  const PING_INTERVAL_MS = 2500;
  const setRealTimeout = setTimeout;
  window.setTimeout = (callback, delay = 0) => {
    if (delay === PING_INTERVAL_MS) window.sendPing = callback;
    return delay < PING_INTERVAL_MS ? setRealTimeout(callback, delay) : 0;
  };

  window.passTime = async (milliseconds) => {
    while (document.querySelector("main")?.ariaBusy === "true") {
      await new Promise((resolve) => setRealTimeout(resolve, 10));
    }
    now += milliseconds;
  };
}"""


def shows(page, wnid):
    """Wait until the class with this id is on screen."""
    expect(page.locator(".review")).to_have_attribute("data-id", wnid)


def says(page, text, selector="#message"):
    """Wait until an element contains the text. By default that is the footer's message."""
    expect(page.locator(selector)).to_contain_text(text)


def pause(page, milliseconds=LONG_PAUSE_MS):
    """Wait until the server has answered every key and click, and then move the page's clock on."""
    page.evaluate("passTime", milliseconds)


def settle(page):
    pause(page, 0)


def press(page, keys, after=LONG_PAUSE_MS):
    """Press keys that are given by name, such as "m 3 Enter", each `after` so many milliseconds."""
    for key in keys.split():
        pause(page, after)
        page.keyboard.press(key)
    settle(page)


def type_text(page, text, gap=TYPING_GAP_MS):
    """After a long pause, type the text with `gap` milliseconds between its characters."""
    pause(page)
    for character in text:
        page.keyboard.type(character)
        pause(page, gap)


def click(page, name, role="button"):
    """After a long pause, click the first control with this name, and wait for the server."""
    control = page.get_by_role(role, name=name).first
    control.wait_for()
    pause(page)
    control.click()
    settle(page)


def go_to(page, view):
    """Click a link of the header, such as "Dataset"."""
    page.get_by_role("navigation").get_by_role("link", name=view).click()
    settle(page)


def give_name(page, name):
    page.get_by_role("textbox").fill(name)
    press(page, "Enter")
    expect(page.locator("dialog")).to_be_hidden()


def ping(page):
    """Make the page check on the server, as it does every few seconds, and wait for the outcome."""
    page.wait_for_function("() => window.sendPing")
    page.evaluate("sendPing()")


@contextmanager
def losing(page, endpoint, is_delivered=False):
    """Lose the page's requests to an endpoint, or if `is_delivered` only their replies."""

    def cut(route):
        if is_delivered:
            route.fetch()
        route.abort()

    page.route(f"**/api/{endpoint}?*", cut)
    yield
    page.unroute(f"**/api/{endpoint}?*")
