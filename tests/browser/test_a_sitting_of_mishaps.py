"""Random sittings in the real recorder end with exactly what was tapped.

RIFFLELAB_TEST_SEEDS=20 runs that many sittings of each kind, with the cache on and off.
"""

import os
import random

import pytest
from page_steps import button, go_back
from playwright.sync_api import expect
from recorder_steps import answer, card_keys, choose, press
from riffle_samples import SORTED, accepted, after, line, packets, patterns, spelt, stored

SEEDS = range(int(os.environ.get("RIFFLELAB_TEST_SEEDS", "1")))
RIFFLES = 12
# In a small deck a wrong start is often still a riffle, so it would be stored without a refusal.
DECK = SORTED[:9]

# Playwright's own routing would turn off the HTTP cache, which Back relies on.
BAD_NETWORK = """
const deliver = fetch;
window.fetch = async (...request) => {
  const drops = localStorage.drops;
  if (drops === "requests") throw new TypeError("dropped");
  const reply = await deliver(...request);
  if (drops === "replies") throw new TypeError("dropped");
  return reply;
};
"""
# Only to know when to look, since a riffle on its way shows nothing.
OUTBOX = """JSON.parse(
  localStorage[`rifflelab:${document.documentElement.dataset.store}:record::me`]).outbox"""
PLACE_IN_HISTORY = "navigation.currentEntry.index"


class Sitting:
    """A shuffler who answers truly when asked. `meant` holds each riffle as it was tapped."""

    def __init__(self, page, link, run, seed):
        self.page, self.link, self.run, self.rng = page, link, run, random.Random(seed)
        self.end = "The top card"
        self.meant = [self.new_riffle()]
        self.slip = None

    def new_riffle(self):
        return patterns(1, len(DECK), self.rng.random())[0]

    def play(self):
        self.page.add_init_script(BAD_NETWORK)
        self.begin()
        for _ in range(RIFFLES):
            self.tap_one()
            if self.rng.random() < 0.6:
                self.settle()
                if self.rng.random() < 0.3:
                    self.take_back()
                elif self.rng.random() < 0.6:
                    self.tap_a_slip()
        self.settle()
        self.correct()
        assert stored(self.run) == self.truth()

    def tap_one(self):
        riffle = self.new_riffle()
        taps = self.keys_for(riffle)
        pause = self.rng.randrange(len(taps) + 1)
        press(self.page, "".join(taps[:pause]))
        for _ in range(self.rng.randrange(3)):
            self.rng.choice(self.mishaps())()
        press(self.page, "".join(taps[pause:]))
        if self.slip and self.rng.random() < 0.5:
            self.correct()
        elif self.slip:
            self.drop("requests")
        self.meant.append(riffle)
        self.save()
        self.correct()
        if self.rng.random() < 0.3:
            self.rng.choice(self.mishaps())()

    def tap_a_slip(self):
        """Two neighbours the wrong way round, which is noticed during the next riffle."""
        riffle = self.new_riffle()
        slipped = riffle.replace("TB", "BT", 1)
        if len(packets(slipped)) > 3:
            press(self.page, "".join(self.keys_for(slipped)))
            self.save()
            self.meant.append(riffle)
            self.settle()
            self.slip = len(self.meant)

    def save(self):
        press(self.page, "\n")
        while "Answer that" in self.page.locator("#trouble").inner_text():
            answer(self.page, self.end)
            press(self.page, "\n")

    def settle(self):
        """Until all is stored. Nothing may be refused, except for being out of date."""
        page = self.page
        self.drop("")
        while True:
            page.wait_for_function(f"() => !{OUTBOX}.length || {OUTBOX}[0].refusal")
            if not page.evaluate(f"{OUTBOX}.length"):
                return
            expect(page.locator("#fault")).to_contain_text("changed elsewhere", timeout=2000)
            if button(page, "Put it back to correct").is_visible():
                button(page, "Put it back to correct").click()
            expect(page.locator("#news")).to_contain_text("This page was out of date")
            self.save()

    def take_back(self):
        if len(self.meant) == 1:
            return
        if button(self.page, "Take back").is_visible():
            button(self.page, "Take back").click()
            expect(self.page.get_by_text("Took back recording")).to_be_visible()
        else:
            accepted(self.run("remove", self.stored_ids()[-1]))
        self.meant.pop()

    def correct(self):
        if self.slip:
            self.rng.choice([self.correct_in_the_terminal, self.correct_on_its_page])()

    def correct_in_the_terminal(self):
        if self.slip:
            accepted(self.run("edit", self.stored_ids()[self.slip - 1], self.text_of(self.slip)))
            self.slip = None

    def correct_on_its_page(self):
        """Through Correct, if the recorder still offers that, and then Back."""
        page, recorder = self.page, self.page.evaluate(PLACE_IN_HISTORY)
        path = f"recordings/{self.stored_ids()[self.slip - 1]}"
        offered = page.locator(f"#saved a[href='/{path}']")
        offered.click() if offered.count() else page.goto(self.link + path)
        page.get_by_label("What it should have been").fill(self.text_of(self.slip))
        button(page, "Save the correction").click()
        expect(page.get_by_text("read again. It was typed:")).to_be_visible()
        self.slip = None
        go_back(page, page.evaluate(PLACE_IN_HISTORY) - recorder)
        expect(page.locator("#count")).to_contain_text("cards")

    def stored_ids(self):
        return [one["recording"] for one in self.run("list", "me", "--json").json["riffles"]]

    def mishaps(self):
        return [
            self.leave_and_go_back,
            self.leave_and_go_back,
            self.page.reload,
            self.open_afresh,
            self.correct,
            lambda: self.drop("requests"),
            lambda: self.drop("replies"),
        ]

    def leave_and_go_back(self):
        self.page.goto(f"{self.link}upload")
        if self.rng.random() < 0.5:
            self.correct_in_the_terminal()
        go_back(self.page)
        expect(self.page.locator("#count")).to_contain_text("cards")

    def open_afresh(self):
        self.page.goto(f"{self.link}record?who=me")

    def drop(self, what):
        self.page.evaluate("what => { localStorage.drops = what }", what)
        if not what:
            self.page.evaluate("dispatchEvent(new Event('online'))")


class Patterns(Sitting):
    """Now and then it turns out that every riffle was read from the other end."""

    def begin(self):
        first = spelt(self.meant[0], "L", "R")
        accepted(self.run("add", "me", first, "--top", "L", "--read", "top-first"))
        self.open_afresh()

    def keys_for(self, riffle):
        return list(spelt(riffle, "f", "j"))

    def truth(self):
        return [one if self.end == "The top card" else one[::-1] for one in self.meant]

    def text_of(self, count):
        return self.truth()[count - 1]

    def mishaps(self):
        return [*super().mishaps(), self.reverse, self.reverse]

    def reverse(self):
        accepted(self.run("edit", "--sitting", 1, "--reverse"))
        self.end = "The bottom card" if self.end == "The top card" else "The top card"


class Orders(Sitting):
    def begin(self):
        accepted(self.run("add", "me", self.text_of(1), "--start", line(DECK)))
        self.open_afresh()
        choose(self.page, "Deck order")

    def keys_for(self, riffle):
        return [card_keys([card]) for card in after(DECK, *self.meant, riffle)]

    def truth(self):
        return self.meant

    def text_of(self, count):
        return line(after(DECK, *self.meant[:count]))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", [Patterns, Orders])
def test_what_is_stored_is_what_was_tapped(phone_with_back, link, run, request, kind, seed):
    kind(phone_with_back, link, run, request.node.name).play()
