"""What a visitor does in the browser."""

import re

from selenium.webdriver.common.by import By


def find(browser, selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def press(browser, label):
    browser.find_element(
        By.XPATH, f'//*[self::a or self::button or self::summary or self::option][. = "{label}"]'
    ).click()


def shows(browser, text):
    """Waits for it."""
    return browser.find_element(By.XPATH, f'//main[contains(., "{text}")]').text


def on_a_phone(browser, script):
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    value = browser.execute_script(script)
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    return value


def fits_a_phone(browser):
    return on_a_phone(browser, "return document.documentElement.scrollWidth") <= 360


def post(client, path, files=None, **fields):
    """As a form of the server's own pages does."""
    key = re.search(r'name="key" value="([^"]*)"', client.get("/new/expand").text)[1]
    return client.post(path, data=fields | {"key": key}, files=files)
