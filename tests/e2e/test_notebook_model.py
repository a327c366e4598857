"""Random days of work in two tabs, on slow storage, against a plain model of the notebook.

LEAFSEG_SEEDS=1,2,3 tries other days.
"""

import os
import random
from dataclasses import asdict, dataclass, field

import pytest
from playwright.sync_api import expect

from tests.e2e.driving import drag_on_photo, offer, open_tab, settled
from tests.e2e.noting import DATABASE, button, export, restore, round_leaf
from tests.e2e.stand_ins import SLOW_STORAGE

SEEDS = [int(seed) for seed in os.environ.get("LEAFSEG_SEEDS", "0").split(",")]
PHOTOS = {f"{radius}.png": round_leaf(radius) for radius in (90, 100, 110)}

STORED = """async (name) => {
  const done = (request) => new Promise((give) => { request.onsuccess = () => give(request.result); });
  const database = await done(indexedDB.open(name));
  const reading = database.transaction(["collections", "records", "analyses"]);
  const [collections, records, analyses] = await Promise.all(
    ["collections", "records", "analyses"].map((store) => done(reading.objectStore(store).getAll())));
  database.close();
  return Object.fromEntries(collections.map(({id, name, tally}) => {
    const own = records.flatMap((record, at) => record.collection_id === id ? [[record, analyses[at]]] : []);
    const counts = [tally.records + tally.deleted - own.length,
      tally.not_backed_up - own.filter(([record]) => !record.backed_up).length];
    if (counts.some(Boolean)) throw new Error(`The tally of ${name} is off by ${counts}`);
    return [name, own.sort(([a], [b]) => a.created_at - b.created_at).map(([record, analysis]) => ({
      file: record.file, sample_id: record.sample_id, notes: record.notes, deleted: record.deleted,
      strokes: JSON.parse(analysis).edits.strokes?.length ?? 0}))];
  }));
}"""


@dataclass
class Record:
    file: str
    sample_id: str
    notes: str = ""
    strokes: int = 0
    deleted: bool = False


@dataclass
class Tab:
    page: object
    collection: str = "A"


@dataclass
class Day:
    """Each step does one thing on the page and the same to `collections`, and ends on the notebook's screen."""

    chance: random.Random
    tabs: list[Tab]
    collections: dict[str, list[Record]] = field(default_factory=dict)
    next_number: dict[str, int] = field(default_factory=dict)
    backups: list[bytes] = field(default_factory=list)

    def start_collection(self, tab):
        tab.collection = name = "ABCDEFGH"[len(self.collections)]
        button(tab.page, "New collection").click()
        tab.page.get_by_label("Collection's name").fill(name)
        button(tab.page, "Start").evaluate("(start) => { start.click(); start.click(); }")
        expect(tab.page.get_by_role("dialog")).to_have_count(0)
        self.collections[name], self.next_number[name] = [], 1

    def switch_collection(self, tab):
        tab.page.get_by_label("Search").evaluate(
            "(search) => { search.value = 'nothing'; search.dispatchEvent(new Event('input')); }"
        )
        others = [name for name in self.collections if name != tab.collection]
        tab.collection = self.chance.choice(others)
        tab.page.get_by_label("Collection", exact=True).select_option(label=tab.collection)

    def reload(self, tab):
        tab.page.reload()
        button(tab.page, "Notebook").click()

    def back_up(self, tab):
        self.backups.append(export(tab.page, "Backup", scope="All collections"))
        expect(tab.page.get_by_test_id("notebook-status")).not_to_contain_text("not backed up")

    def restore_an_old_backup(self, tab):
        """It holds nothing newer, so the model stays as it is."""
        restore(tab.page, self.chance.choice(self.backups))

    def work_on_a_photo(self, tab):
        page, records, name = tab.page, self.collections[tab.collection], self.chance.choice(list(PHOTOS))
        record = next((each for each in records if each.file == name), None)
        if record is None:
            records.append(record := Record(name, f"{self.next_number[tab.collection]:03}"))
            self.next_number[tab.collection] += 1
        record.deleted = False
        offer(page, PHOTOS[name], name)
        open_tab(page, "record")
        expect(page.get_by_label("Sample id")).to_have_value(record.sample_id)
        expect(button(page, "Undo")).to_be_disabled()
        for edit in self.chance.sample([self._note, self._rename, self._stroke, self._stroke, self._unstroke], 3):
            edit(tab, record)
        if self.chance.random() < 0.3:
            open_tab(page, "record")
            button(page, "Delete").click()
            record.deleted = True
        button(page, "Back").click()

    def _note(self, tab, record):
        open_tab(tab.page, "record")
        text, notes = f"tree {self.chance.randrange(1000)} ", tab.page.get_by_label("Notes")
        notes.press("Control+End")
        notes.press_sequentially(text, delay=self.chance.choice([0, 60, 120]))
        record.notes += text
        assert notes.input_value() == record.notes

    def _rename(self, tab, record):
        """The field is left without a blur, as when the page is closed."""
        if record is self.collections[tab.collection][-1]:
            return  # the next ids would count on from it
        open_tab(tab.page, "record")
        record.sample_id = f"oak {self.chance.randrange(1000)}"
        tab.page.get_by_label("Sample id").fill("")
        tab.page.keyboard.type(record.sample_id, delay=40)
        self.expect_stored(tab.page)

    def _stroke(self, tab, record):
        open_tab(tab.page, "outline")
        settled(tab.page)
        if button(tab.page, "Not leaf").get_attribute("aria-pressed") == "false":
            button(tab.page, "Not leaf").click()
        drag_on_photo(tab.page, [(500, y := self.chance.randrange(100, 400)), (560, y)])
        record.strokes += 1

    def _unstroke(self, tab, record):
        if record.strokes:
            button(tab.page, "Corrections").click()
            button(tab.page, "Remove").click()
            button(tab.page, "Close").click()
            record.strokes -= 1

    def expect_stored(self, page):
        wanted = {name: list(map(asdict, records)) for name, records in self.collections.items()}
        for _ in range(300):
            if page.evaluate(STORED, DATABASE) == wanted:
                break
            page.wait_for_timeout(100)
        assert page.evaluate(STORED, DATABASE) == wanted

    def expect_shown(self, tab):
        live = [record.sample_id for record in self.collections[tab.collection] if not record.deleted]
        expect(tab.page.locator(".collection option:checked")).to_have_text(tab.collection)
        expect(tab.page.get_by_test_id("record")).to_have_count(len(live))
        for sample_id in live:
            expect(tab.page.get_by_test_id("record").get_by_text(sample_id, exact=True)).to_be_visible()


def notebook_tab(phone, url):
    page = phone.new_page()
    page.goto(url)
    button(page, "Notebook").click()
    return page


@pytest.mark.parametrize("seed", SEEDS)
def test_the_notebook_is_what_its_model_says(new_phone, site_url, seed):
    chance, phone = random.Random(seed), new_phone(service_workers="block")
    phone.add_init_script(SLOW_STORAGE)
    day = Day(chance, [Tab(notebook_tab(phone, site_url))])
    day.start_collection(day.tabs[0])
    day.tabs.append(Tab(notebook_tab(phone, site_url)))
    day.expect_shown(day.tabs[1])
    day.start_collection(day.tabs[1])
    day.work_on_a_photo(day.tabs[0])
    day.back_up(day.tabs[1])

    steps = [day.work_on_a_photo] * 4 + [day.switch_collection, day.reload, day.back_up, day.restore_an_old_backup]
    for step in chance.sample(steps, len(steps)):
        tab = chance.choice(day.tabs)
        step(tab)
        day.expect_stored(tab.page)
        for each in day.tabs:
            day.expect_shown(each)

    for tab in day.tabs:
        expect(tab.page.get_by_test_id("record").filter(has_text="Waiting")).to_have_count(0)
    day.back_up(day.tabs[0])
    elsewhere = notebook_tab(new_phone(service_workers="block"), site_url)
    for backup in chance.sample(day.backups, len(day.backups)):
        restore(elsewhere, backup)
    day.expect_stored(elsewhere)
