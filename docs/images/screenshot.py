"""Takes the README's picture of the web app, from a server that is running."""

import argparse
import io
import shutil
from pathlib import Path
from urllib.parse import quote

from PIL import Image
from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).parents[2]
WIDTH, HEIGHT, GAP, SCALE = 360, 680, 20, 2


def screen(page: Page, url: str, heading: str, scheme: str) -> Image.Image:
    page.emulate_media(color_scheme=scheme)
    page.goto(url)
    page.get_by_role("heading", name=heading).wait_for()
    page.wait_for_function("() => !document.querySelector('[aria-busy=true]')")
    scroll = "(heading) => scrollBy(0, heading.getBoundingClientRect().top - 78)"
    page.get_by_role("heading", name=heading).evaluate(scroll)
    return Image.open(io.BytesIO(page.screenshot()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="http://127.0.0.1:8051/")
    url = parser.parse_args().url
    advisor = f"{url}#advisor/{quote((ROOT / 'examples/round.txt').read_text())}"
    shots = [
        (advisor, "Advisor", "light"),
        (advisor, "What they hold", "light"),
        (f"{url}#book", "The first move", "dark"),
    ]
    picture = Image.new("RGBA", (SCALE * (3 * WIDTH + 2 * GAP), SCALE * HEIGHT))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell")
        )
        size = {"width": WIDTH, "height": HEIGHT}
        page = browser.new_page(viewport=size, device_scale_factor=SCALE)
        for place, shot in enumerate(shots):
            picture.paste(screen(page, *shot), (SCALE * place * (WIDTH + GAP), 0))
    picture.save(ROOT / "docs/images/advisor.png", optimize=True)


if __name__ == "__main__":
    main()
