"""Headless Chromium for the tests of the HTML pages. Import the `chromium` and `page` fixtures together."""

import os
import shutil

import pytest

HOSTILE = ["</script>", "<img/src=x/onerror=alert(1)>", "<!--", "&amp;", "{{7*7}}", "\"'"]


@pytest.fixture(scope="module")
def chromium():
    webdriver = pytest.importorskip("selenium.webdriver")
    binary, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (binary and driver):
        pytest.skip("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    for flag in ["--headless", "--disable-gpu", "--disable-background-networking", "--window-size=1200,900"]:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    # With both paths given, Selenium downloads nothing.
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


@pytest.fixture
def page(chromium, tmp_path):
    """A browser tab. The test fails if its page logs an error, which any attempt to load a resource does."""
    yield Page(chromium, tmp_path)
    chromium.execute_script("localStorage.clear()")
    assert chromium.get_log("browser") == []


class Page:
    def __init__(self, driver, folder):
        self.driver = driver
        self.folder = folder

    def open(self, html):
        path = self.folder / "page.html"
        path.write_text(html, encoding="utf-8")
        self.driver.get(path.as_uri())
        self.wait_for(lambda: not self.all("[aria-busy]"))

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        (element,) = self.all(selector)
        return element

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(element => element.textContent)"
        return self.driver.execute_script(script, selector)

    def press(self, *keys):
        self.driver.switch_to.active_element.send_keys(*keys)

    def wait_for(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        return WebDriverWait(self.driver, 30, 0.05).until(lambda _: condition())

    def download(self, action):
        """The JSONL file that the browser saves when `action` is called."""
        folder = self.folder / "downloads"
        shutil.rmtree(folder, ignore_errors=True)
        self.driver.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)}
        )
        action()
        # The browser may reserve the name with an empty file first.
        return self.wait_for(lambda: [path for path in folder.glob("*.jsonl") if path.stat().st_size])[0]
