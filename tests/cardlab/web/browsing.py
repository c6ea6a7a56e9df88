"""Finds Chromium, and plays a game on the page by its hints."""

import os
import shutil

_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("CARDLAB_CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
_IS_READY = "document.querySelector('[data-state=choosing], [data-state=result]')?.dataset.state"
_IS_HINTED = "/^(Hint|提示)/.test(document.querySelector('.prompt').textContent)"


def launch(playwright):
    # The browser's own pages, such as the address bar's list, would take a third of the time.
    unused = (
        "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI,MediaRouter,LensOverlay"
    )
    flags = ["--disable-gpu", "--disable-quic", f"--disable-features={unused}"]
    # As in a user's browser, the address can change only so often.
    limits = ["--disable-ipc-flooding-protection"]
    return playwright.chromium.launch(executable_path=CHROMIUM, args=flags, ignore_default_args=limits)


def wait_for(page, condition):
    """Playwright's own waits would sleep for up to half a second between two looks."""
    return page.wait_for_function(f"() => {condition}", polling=15).json_value()


def is_choosing(page):
    """Wait for the person's turn, or for the end of the round."""
    return wait_for(page, _IS_READY) == "choosing"


def take_the_hint(page):
    page.keyboard.press("h")
    wait_for(page, _IS_HINTED)
    page.keyboard.press("Enter")
    wait_for(page, f"!{_IS_HINTED}")


def finish(page):
    while is_choosing(page):
        take_the_hint(page)
