import os
import shutil

import pytest

from tests.web.harness import App, web_server


@pytest.fixture(scope="session")
def web():
    with web_server() as server:
        yield server


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LOVELETTER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    usual = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    names = (os.environ.get("CHROMIUM"), *usual)
    path = next(filter(None, map(shutil.which, filter(None, names))), None)
    if path is None:
        if os.environ.get("REQUIRE_BROWSER"):
            pytest.fail("there is no Chromium, and REQUIRE_BROWSER is set")
        pytest.skip("the web app's tests need Chromium: install it, or name it in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, web):
    """Opens the app in a fresh browser profile: by default, a phone's."""
    apps = []

    def visit(page="", server=web, width=360, scheme="light"):
        context = browser.new_context(
            viewport={"width": width, "height": 740},
            color_scheme=scheme,
            permissions=["clipboard-read", "clipboard-write"],
        )
        apps.append(App(context, server.url, []))
        return apps[-1].open(page)

    yield visit
    for app in apps:
        app.page.context.close()
        assert not app.faults
