"""Starts the Firefox on PATH with no way to call home, and drives it through Marionette."""

import shutil
from contextlib import contextmanager
from types import SimpleNamespace

from marionette_driver import By
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5}
KEYS = {"Home": Keys.HOME, "ArrowLeft": Keys.ARROW_LEFT}


class Tab:
    """The part of Playwright's `Page` that a test of both browsers may use."""

    def __init__(self, driver):
        self._driver = driver
        self.keyboard = SimpleNamespace(press=self._press)

    def goto(self, url):
        self._driver.navigate(url)

    def click(self, selector):
        self._driver.find_element(By.CSS_SELECTOR, selector).click()

    def evaluate(self, expression):
        return self._driver.execute_script(f"return {expression}")

    def _press(self, key):
        self._driver.actions.sequence("key", "keys").key_down(KEYS[key]).key_up(KEYS[key]).perform()


@contextmanager
def firefox(folder):
    driver = Marionette(
        bin=shutil.which("firefox-esr"),
        port=0,
        headless=True,
        prefs=PREFERENCES,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=900)
        yield Tab(driver)
    finally:
        driver.cleanup()
