"""A real server with the web app, its JSON routes, and a browser on it."""

import http.client
import json

from tests.server.harness import ANY_PORT, PATIENCE, serving

PATIENCE_MS = 120_000
# `main` names the address that it has drawn, which changes a task before the page does.
SETTLED = """() => document.querySelector("main").dataset.place === location.hash
    && !document.querySelector("[aria-busy]")"""
# Two presses of the mouse on one spot would be a double tap, however much the test did between.
PRESS = "(control) => { control.focus(); control.click(); }"
_LOOKS_ALONE = {"runOnly": ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]}
_VIOLATIONS = """async (options) => (await axe.run({ ...options, resultTypes: ["violations"] }))
    .violations.map(({ help, nodes }) => [help, nodes.map(({ html }) => html)])"""
_FITS = """(size) => {
    const root = document.documentElement;
    root.style.fontSize = size;
    const fits = root.scrollWidth <= innerWidth;
    root.style.fontSize = "";
    return fits;
}"""


def web_server(tables=None, http=ANY_PORT, **settings):
    return serving(tables, http=http, **settings)


def fetch(server, method, path, body=None, context=None, **headers):
    host, port = server.addresses["http"]
    if context:
        connection = http.client.HTTPSConnection(host, port, timeout=PATIENCE, context=context)
    else:
        connection = http.client.HTTPConnection(host, port, timeout=PATIENCE)
    try:
        connection.request(method, path, body, {"Content-Type": "application/json"} | headers)
        response = connection.getresponse()
        return response.status, response.read().decode(errors="replace")
    finally:
        connection.close()


def post(server, name, request, **options):
    status, text = fetch(server, "POST", f"/loveletter.v1.{name}", json.dumps(request), **options)
    return status, json.loads(text)


def coach(server, name, **request):
    status, answer = post(server, f"CoachService/{name}", request)
    assert status == 200, answer
    return answer


class App:
    """One tab. Whatever reads it first waits until no answer is on its way."""

    def __init__(self, context, url, faults):
        self.url, self.page, self.faults = url, context.new_page(), faults
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", self.faults.append)
        self.page.on("console", self._on_console)
        self.page.on("request", self._on_request)

    def open(self, page=""):
        self.page.goto(self.url + page)
        return self.settled()

    def tab(self):
        """Another, at the same place."""
        return App(self.page.context, self.url, self.faults).open(
            self.page.url.removeprefix(self.url)
        )

    def reload(self):
        self.page.reload()
        return self.settled()

    def settled(self):
        self.page.wait_for_function(SETTLED)
        return self

    def tap(self, *names):
        for name in names:
            controls = (self.page.get_by_role(r, name=name, exact=True) for r in ("button", "link"))
            self.press(next(controls).or_(next(controls)))

    def press(self, control):
        control.click(trial=True)
        control.evaluate(PRESS)
        return self.settled()

    def tap_first_choice(self):
        self.press(self.page.locator(".question .choices button").first)

    def unfold(self, summary):
        self.page.get_by_text(summary, exact=True).click()

    def choose(self, label, option):
        self.page.get_by_label(label).select_option(label=option)
        self.settled()

    def type(self, label, text):
        self.page.get_by_label(label).fill(text)

    def has(self, selector):
        return self.settled().page.locator(selector).count() > 0

    def text(self, selector="main"):
        return " ".join(self.settled().page.locator(selector).first.inner_text().split())

    def check_access(self):
        """Nothing for axe on a light phone or a dark desk. Nor is large text off the side."""
        from axe_playwright_python.sync_playwright import Axe

        axe, size = Axe(), self.settled().page.viewport_size
        self.page.evaluate(axe.axe_script)
        for width, scheme, options in [(1200, "dark", _LOOKS_ALONE), (360, "light", {})]:
            self.page.set_viewport_size(size | {"width": width})
            self.page.emulate_media(color_scheme=scheme)
            assert not self.page.evaluate(_VIOLATIONS, options)
            assert self.page.evaluate(_FITS, "")
        assert self.page.evaluate(_FITS, "150%")

    def _on_console(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def _on_request(self, request):
        if not request.url.removeprefix("blob:").startswith(self.url):
            self.faults.append(request.url)
