"""Headless browsers for the tests of the HTML pages, which they open as local files.

Import all the fixtures together. `page` is Chromium, and `each_page` is Chromium and then Firefox.
"""

import json
import os
import shutil

import pytest

HOSTILE = ["</script>", "<img/src=x/onerror=alert(1)>", "<!--", "&amp;", "{{7*7}}", "\"'"]
# Nothing waits this long unless it has failed.
PATIENCE = 120


def programs(*names):
    """With both paths given, Selenium downloads nothing."""
    paths = list(map(shutil.which, names))
    if not all(paths):
        pytest.skip(f"{' and '.join(names)} are not on PATH")
    return paths


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    webdriver = pytest.importorskip("selenium.webdriver")
    options, downloads = webdriver.ChromeOptions(), tmp_path_factory.mktemp("downloads")
    options.binary_location, driver = programs("chromium", "chromedriver")
    for flag in ["headless", "disable-gpu", "disable-background-networking", "disable-dev-shm-usage"]:
        options.add_argument(f"--{flag}")
    options.add_argument("--window-size=1200,900")
    options.add_argument("--accept-lang=en")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        saving = {"behavior": "allow", "downloadPath": str(downloads)}
        browser.execute_cdp_cmd("Browser.setDownloadBehavior", saving)
        yield browser, downloads


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    webdriver = pytest.importorskip("selenium.webdriver")
    options, downloads = webdriver.FirefoxOptions(), tmp_path_factory.mktemp("downloads")
    name = "firefox-esr" if shutil.which("firefox-esr") else "firefox"
    options.binary_location, driver = programs(name, "geckodriver")
    for flag in ["--headless", "--width=1200", "--height=900"]:
        options.add_argument(flag)
    options.set_preference("intl.accept_languages", "en")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        yield browser, downloads


@pytest.fixture
def page(chromium, tmp_path):
    yield from tab(*chromium, tmp_path)


@pytest.fixture(params=["chromium", "firefox"])
def each_page(request, tmp_path):
    yield from tab(*request.getfixturevalue(request.param), tmp_path)


def tab(driver, downloads, folder):
    """In Chromium the test fails if its page logs an error, which any attempt to load a resource does."""
    page = Page(driver, downloads, folder)
    yield page
    page.forget()
    if driver.name == "chrome":
        driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
        assert driver.get_log("browser") == []


class Page:
    def __init__(self, driver, downloads, folder):
        self.driver = driver
        self.downloads = downloads
        self.folder = folder
        self.path = folder / "page.html"

    def open(self, html):
        self.path.write_text(html, encoding="utf-8")
        self.driver.get(self.path.as_uri())
        self.wait_for(lambda: not self.all("[aria-busy]"))

    def forget(self):
        """Be another computer, from the next page on."""
        self.driver.execute_script("localStorage.clear(); window.onbeforeunload = null")

    def be_a_phone(self):
        size = {"width": 390, "height": 700, "deviceScaleFactor": 1, "mobile": True}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        (element,) = self.all(selector)
        return element

    def texts(self, selector):
        """The text on show in each element that isn't hidden."""
        # innerText leaves out the other language, but also a row that the browser hasn't drawn yet.
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter(element => element.checkVisibility())
            .map(element => element.querySelector(".en") ? element.innerText : element.textContent)
            .map(text => text.trim())"""
        return self.driver.execute_script(script, selector)

    def text(self, selector):
        (text,) = self.texts(selector)
        return text

    def press(self, *keys):
        self.driver.switch_to.active_element.send_keys(*keys)

    def pointer(self):
        from selenium.webdriver import ActionChains

        return ActionChains(self.driver, duration=0)

    def wait_for(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        return WebDriverWait(self.driver, PATIENCE, 0.05).until(lambda _: condition())

    def save(self):
        """Press Save, and give the file that the page names."""
        self.one("#save").click()
        path = self.downloads / self.text("#message code").split()[2]
        # The browser may reserve the name with an empty file first.
        self.wait_for(
            lambda: path.exists() and path.stat().st_size and list(self.downloads.iterdir()) == [path]
        )
        return path.rename(self.folder / f"{len(list(self.folder.iterdir()))}-{path.name}")

    def load(self, path):
        """Choose a file with Open."""
        self.driver.execute_script("document.getElementById('message').replaceChildren()")
        self.one("#file").send_keys(str(path))
        self.wait_for(lambda: self.texts("#message p"))

    def store(self, key, value):
        self.driver.execute_script("localStorage.setItem(...arguments)", key, json.dumps(value))
