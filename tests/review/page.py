"""What a person does on the page, and what they see there."""

from playwright.sync_api import expect

expect.set_options(timeout=60_000)
DOUBLE_MS = 650  # After this long, a second Enter is no longer taken for a bounce.


def shows(page, wnid):
    expect(page.locator(".review")).to_have_attribute("data-id", wnid)


def says(page, text, place="#message"):
    expect(page.locator(place)).to_contain_text(text)


def settle(page):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def give_name(page, name):
    page.get_by_role("textbox").fill(name)
    press(page, "Enter")
    expect(page.locator("dialog")).to_be_hidden()


def cut_off(page):
    """Until the page has noticed; and then until it is back."""
    page.context.set_offline(True)
    says(page, "The server has gone", "#gone")
    page.context.set_offline(False)
    says(page, "The server is back")


def await_ping(page):
    with page.expect_response("**/api/ping*"):
        pass
