"""Whether the browser app slows with 10,000 riffles or under long work, as ratios within one run.

Run `make test-browser` once for its tools, then `python benchmarks/browser_speed.py`.
"""

import os
import random
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.request import urlopen

from playwright.sync_api import Page
from served import chromium, serving

from rifflelab.workflows.recording.adding import store_simulated

SIZES = (100, 10_000)
LISTS = ("", "recordings?who=me", "recordings?who=me&page=9999", "record?who=me")
LONG_WORK = "try/trick?trick=premo&under=dealer&riffles=45&cards=520&trials=2000000&ask=1"
REPEATS = 25

# From the finger's event until the frame that draws it.
TIME_A_TAP = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  await frame();
  const start = performance.now();
  document.querySelector('.pad').dispatchEvent(new PointerEvent('pointerdown'));
  await frame();
  return performance.now() - start;
}"""


def milliseconds(work: Callable[[], object]) -> float:
    def once() -> float:
        start = perf_counter()
        work()
        return 1000 * (perf_counter() - start)

    return median(once() for _ in range(REPEATS))


def time_lists(link: str) -> dict[str, float]:
    return {f"/{path}": milliseconds(lambda p=path: urlopen(link + p).read()) for path in LISTS}


def time_recording(page: Page, link: str) -> dict[str, float]:
    def save() -> None:
        page.keyboard.type("l9999.\n")
        page.evaluate("async () => { while (!saved.firstChild) await new Promise(setTimeout) }")

    page.goto(f"{link}record?who=me")
    page.locator("#settings").evaluate("details => details.open = true")
    page.check("#reading [value=top-first]")
    page.check("[name=top][value=L]")
    tap = median(page.evaluate(TIME_A_TAP) for _ in range(REPEATS))
    assert page.locator("#count").inner_text().startswith(f"{REPEATS} of"), "taps were lost"
    for _ in range(REPEATS):
        page.keyboard.press("Backspace")
    return {"a tap is drawn": tap, "seven keys, and the riffle is saved": milliseconds(save)}


def show(title: str, before: dict[str, float], after: dict[str, float]) -> None:
    print(title)
    for name, was in before.items():
        print(f"  {name:<40}{was:6.1f} ms{after[name]:7.1f} ms{after[name] / was:6.1f} times")


def main() -> None:
    rng, lists = random.Random(0), []
    with TemporaryDirectory() as folder:
        os.environ["RIFFLELAB_CACHE"] = folder
        for size in SIZES:
            database = Path(folder) / f"{size}.db"
            patterns = ["".join(rng.choices("TB", k=52)) for _ in range(size)]
            store_simulated(database, "me", patterns)
            with serving(database) as link:
                lists.append(time_lists(link))
        show(f"With {SIZES[0]:,} riffles, then {SIZES[1]:,}", *lists)

        with serving(database) as link, chromium() as browser:
            page = browser.new_page()
            idle = time_recording(page, link)
            page.goto(link + LONG_WORK)
            page.get_by_text("Performing").wait_for()
            busy = time_recording(page, link)
            assert page.get_by_text("Still working").is_visible(), "the long work ended too soon"
        show(f"With {SIZES[1]:,} riffles: idle, then during a long simulation", idle, busy)


if __name__ == "__main__":
    main()
