"""Works the designer page as a person does, by the words on it."""

import base64
import json

from playwright.sync_api import expect

expect.set_options(timeout=60_000)
KEY_MS = 25

DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, data] of files) {
        dataTransfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
    }
    document.querySelector(".zone").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


class Person:
    def __init__(self, page, downloads, path=None):
        self.page, self._downloads, self.path = page, downloads, path

    def button(self, name):
        return self.page.get_by_role("button", name=name).first

    def press(self, name):
        self.button(name).click()

    def go(self, name):
        self.page.get_by_role("link", name=name).first.click()

    def control(self, label):
        return self.page.get_by_label(label, exact=True)

    def select(self, title):
        self.page.locator(".outline .entry", has_text=title).first.click()

    def add(self, kind, *labels, to="+ Add a field"):
        self.press(to)
        self.page.get_by_role("dialog").get_by_role("button", name=kind, exact=True).click()
        self.type_label(*labels)

    def type_label(self, *labels):
        """Into the box that has the cursor, and then into the next language's."""
        expect(self.page.locator('[data-key="label"] :focus')).to_be_visible()
        for index, label in enumerate(labels):
            if index:
                self.page.keyboard.press("Tab")
            self.type(label)

    def type(self, text):
        self.page.keyboard.type(text, delay=KEY_MS)

    def type_in(self, label, text):
        """Over whatever the box holds."""
        self.control(label).click()
        self.page.keyboard.press("Control+a")
        self.type(text)

    def compose(self, label, text):
        """Through an input method, which shows Latin letters until the word is chosen."""
        self.control(label).click()
        session = self.page.context.new_cdp_session(self.page)
        for letters in ("p", "pu"):
            ends = {"selectionStart": len(letters), "selectionEnd": len(letters)}
            session.send("Input.imeSetComposition", {"text": letters, **ends})
        session.send("Input.insertText", {"text": text})
        session.detach()

    def unfold(self, section):
        for summary in self.page.locator(".panel > details:not([open]) > summary", has_text=section).all():
            summary.click()

    def on_disk(self):
        self.saved()
        return json.loads(self.path.read_bytes())

    def undo_until(self, state):
        """A pause in typing begins a new step, so one act may be several."""
        while self.on_disk() != state:
            assert self.button("Undo").is_enabled(), f"{self.on_disk()} is not {state}"
            self.press("Undo")

    def choose(self, button, path):
        with self.page.expect_file_chooser() as chooser:
            self.press(button)
        chooser.value.set_files(path)

    def download(self, button):
        with self.page.expect_download() as started:
            self.press(button)
        started.value.save_as(path := self._downloads / started.value.suggested_filename)
        return path

    def drop(self, paths):
        self.sees("Drop scans")
        self.page.evaluate(
            DROP, [[path.name, base64.b64encode(path.read_bytes()).decode()] for path in paths]
        )

    def sees(self, text):
        expect(self.page.locator("body")).to_contain_text(text)

    def saved(self):
        self.page.keyboard.press("Control+s")
        self.sees("Saved in")

    def drag_over(self, cells, size, page=1, margin=8):
        """Across some of a template's cells, on a page of `size` pixels."""
        left, top = (min(cell.box[axis] for cell in cells) - margin for axis in (0, 1))
        right, bottom = (
            max(cell.box[axis] + cell.box[axis + 2] for cell in cells) + margin for axis in (0, 1)
        )
        sheet = self.page.locator(f'.sheet:not(.searching) svg[data-page="{page}"]')
        sheet.evaluate(
            "(it, y) => it.closest('.stage')"
            ".scrollBy(0, it.getBoundingClientRect().top + y * it.clientHeight - 200)",
            top / size[1],
        )
        area = sheet.bounding_box()
        scale = area["width"] / size[0]
        self.page.mouse.move(area["x"] + left * scale, area["y"] + top * scale)
        self.page.mouse.down()
        self.page.mouse.move(area["x"] + right * scale, area["y"] + bottom * scale, steps=2)
        self.page.mouse.up()
