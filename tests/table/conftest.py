import inspect
import os
import shutil
from unittest.mock import patch

import pytest

from interpreter.table import lobby, threads

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
COARSE = {"device_scale_factor": 0.4}  # painting is most of what these tests cost
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Runs this folder's `async def` tests, in a thread, as Playwright may hold this one's loop."""
    if not inspect.iscoroutinefunction(test := pyfuncitem.obj):
        return None
    from concurrent.futures import ThreadPoolExecutor

    arguments = {name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}
    # A job is then done within one round of the loop, however busy the machine.
    seconds = arguments.get("patience", 60)
    patient = patch.object(threads, "PATIENCE", seconds), patch.object(lobby, "HEAD_START", 60)
    with ThreadPoolExecutor(1) as pool, patient[0], patient[1]:
        pool.submit(threads.run, test(**arguments)).result()
    return True


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("RULESRUN_REQUIRE_BROWSER") == "1" else pytest.skip
        give_up(f"there is no {names[0]} on PATH")
    return path


@pytest.fixture
def firefox():
    """Debian's own, which Playwright cannot drive. Given both paths, Selenium fetches nothing."""
    binary, driver = program("firefox-esr", "firefox"), program("geckodriver")
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("-headless")
    options.set_preference("intl.accept_languages", "en-GB")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as session:
        yield session


@pytest.fixture(scope="module")
def browser():
    path = program(*BROWSERS)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens a page in a browser profile of its own. Any error on any page fails the test."""
    contexts, errors = [], []

    def open_page(url, width=1000, height=700, reduced_motion="reduce", locale="en-GB", **device):
        size = {"width": width, "height": height}
        wishes = {"reduced_motion": reduced_motion, "locale": locale}
        contexts.append(browser.new_context(viewport=size, **wishes, **COARSE, **device))
        page = contexts[-1].new_page()
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("request", lambda r: "//127.0.0." in r.url or errors.append(f"fetched {r.url}"))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    # A page that outlives its server goes on trying to reconnect, and a bad record gets a 400.
    expected = ("WebSocket connection", "400 (Bad Request)")
    assert [each for each in errors if not any(text in each for text in expected)] == []
