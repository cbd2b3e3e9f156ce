"""What a person does on the page, and what they see there."""

from playwright.sync_api import expect

expect.set_options(timeout=60_000)
# After some events the page ignores keys for 600 ms. This is a little longer.
INPUT_PAUSE_MS = 650


def shows(page, wnid):
    """Wait until the class with this id is on screen."""
    expect(page.locator(".review")).to_have_attribute("data-id", wnid)


def says(page, text, selector="#message"):
    """Wait until an element contains the text. By default that is the footer's message."""
    expect(page.locator(selector)).to_contain_text(text)


def settle(page):
    """Wait until the server has answered every key and click."""
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def press(page, keys):
    """Press keys that are given by name, with spaces between, such as "m 3 Enter"."""
    for key in keys.split():
        page.keyboard.press(key)


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def give_name(page, name):
    page.get_by_role("textbox").fill(name)
    press(page, "Enter")
    expect(page.locator("dialog")).to_be_hidden()


def cut_off(page):
    """Cut the connection until the page notices, restore it, and wait until it notices that."""
    page.context.set_offline(True)
    says(page, "The server has gone", "#gone")
    page.context.set_offline(False)
    says(page, "The server is back")


def await_ping(page):
    with page.expect_response("**/api/ping*"):
        pass
