"""What the desk's tests in a browser share."""

from tests.browser.audit import violations

GRADING = 120_000  # ms


def expect(locator):
    from playwright import sync_api  # here, so that the other tests run without it

    return sync_api.expect(locator)


def audit(page, axe):
    for scheme, width in (("dark", 360), ("light", 1400)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert violations(page, axe) == []
    page.evaluate("document.querySelectorAll('details').forEach((part) => { part.open = false; })")


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)
