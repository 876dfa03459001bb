"""Does what walk.md says, in Chromium, and takes its pictures: python -m docs.walk"""

import io
import tempfile
from pathlib import Path
from random import Random

import cv2
from PIL import Image

from formkit.api import load_form
from formkit.readings import NOT_A_DIGIT
from tests.designer.person import Person
from tests.review.keyboard import Keyboard
from tests.support import browser
from tests.support.office import Office

PICTURES = Path(__file__).with_name("pictures")
SCREEN = {"width": 1200, "height": 720}
VISITS = ("2026-01-08", "2026-01-22", "2026-02-05", "2026-02-19", "2026-03-05", "2026-03-19")


def keep(name, picture):
    picture.convert("RGB").quantize(48).save(PICTURES / f"walk-{name}.png", optimize=True)


def shoot(page, name, bottom=SCREEN["height"], top=0):
    page.wait_for_timeout(1500)
    keep(name, Image.open(io.BytesIO(page.screenshot())).crop((0, top, SCREEN["width"], bottom)))


def design(person):
    shoot(person.page, "start", 560, top=100)  # the line above names a folder of this computer
    person.press("From nothing")
    person.control("Title").fill("Arm screening")
    person.press("Create")
    person.add("Set when printing", "Village")
    person.add("Date", "Date of visit")
    person.add("Table", "Children")
    person.control("Rows").fill("12")
    person.add("Number", "Arm in mm", to="+ Add a column")
    person.type_in("Highest", "250")
    person.add("Checkbox", "Referred", to="+ Add a column")
    person.select("Arm in mm")
    person.sees("1 page.")
    shoot(person.page, "design")

    person.select("Form settings")
    person.unfold("Indicators")
    person.press("+ Add an indicator")
    person.type("Arm under 115 mm")
    person.press("Choose: Only those where")
    person.control("Question").select_option(label="Arm in mm")
    person.control("Condition").select_option(label="is less than…")
    person.type_in("Value", "115")
    person.page.keyboard.press("Enter")
    person.saved()
    shoot(person.page, "indicator")


def fill_in(office):
    """With the simulator's pen. One digit is blotted, so that there is something to check."""
    random, scans = Random(1), []
    for copy, day in enumerate(VISITS):
        values = {"date_of_visit": day}
        for row in range(1, random.randint(8, 12)):
            arm = random.randint(104 + copy, 150)
            values |= {
                f"children[{row}].name": "?",
                f"children[{row}].arm_in_mm": str(arm),
                f"children[{row}].referred": "yes" if arm < 115 else "no",
            }
        blot = None if copy else {"children[2].arm_in_mm": ["1", "2", NOT_A_DIGIT]}
        (paper,) = office.fill(values, copy=copy, seed=copy, symbols=blot, colour=(140, 50, 25), mark="tick")
        scans.append(office.scan(paper.pixels, f"scan-{copy + 1}", seed=copy))
        if not copy:
            picture = Image.fromarray(cv2.cvtColor(paper.pixels, cv2.COLOR_BGR2RGB))
            keep("sheet", picture.crop((0, 0, picture.width, picture.height * 3 // 7)))
    return scans


def walk(page, folder):
    design(person := Person(page, folder))
    person.go("Print")
    person.control("Copies").fill(str(len(VISITS)))
    person.control("Village").fill("Amas")
    form = load_form(person.download("Download the PDF"))
    shoot(page, "print", 545)

    person.go("Read scans")
    person.drop(fill_in(Office(folder, form=form, given={})))
    person.sees(f"{len(VISITS)} sheets in the results")
    shoot(page, "read", 555)

    person.go("Review")
    keyboard = Keyboard(page, "Office")
    person.go("Check")
    keyboard.wait()
    shoot(page, "review", 565)
    while page.locator(".item").count():
        keyboard.press("u")
        page.wait_for_timeout(600)
    person.go("Back to the form")
    report = person.download("Report")
    with page.context.new_page() as tab:
        tab.goto(report.as_uri())
        tab.get_by_role("heading", name="Indicators").first.evaluate("(it) => it.scrollIntoView()")
        shoot(tab, "report", 335)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as scratch,
        browser.chromium() as chromium,
        browser.Server("design", "formkit-forms", cwd=scratch) as server,
        browser.tab(chromium, server.url, SCREEN) as first_tab,
    ):
        walk(first_tab, Path(scratch))
