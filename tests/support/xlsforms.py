"""XLSForms for the tests and the benchmark."""

from openpyxl import Workbook

from formkit.checker import parse_spec
from formkit.fields.nesting import walk
from formkit.layout.flow import lay_out
from formkit.rules.skip_notes import skips_of
from formkit.xlsform.to_spec import import_xlsform

EN, HI = "English (en)", "Hindi (hi)"
CHOICES = {
    "yes_no": [("yes", "Yes", "हाँ"), ("no", "No", "नहीं")],
    "sex": [("f", "Female", "महिला"), ("m", "Male", "पुरुष")],
    "source": [("tap", "Tap", "नल"), ("well", "Well", "कुआँ"), ("river", "River", "नदी")],
    "rating": [(1, "Poor", "ख़राब"), (2, "Fair", "ठीक"), (3, "Good", "अच्छा")],
}
TOPICS = {
    "water": "पानी", "food": "भोजन", "school": "स्कूल", "health": "स्वास्थ्य", "work": "काम", "land": "ज़मीन",
    "fuel": "ईंधन", "loans": "कर्ज़",
}  # fmt: skip


class Import:
    def __init__(self, path, **wishes):
        self.data, self.remarks = import_xlsform(path, **wishes)
        self.spec = parse_spec(self.data)
        self.pages = lay_out(self.spec).template.pages
        self.fields = {field.name: field.settings for _, field in walk(self.spec.children)}

    @property
    def skips(self):
        numbers = {field: field.number for _, field in walk(self.spec.children)}
        said = skips_of(self.spec, numbers).items()
        return {field.name: " ".join(label["en"] for label in skip if label) for field, skip in said}

    def said(self, name):
        return {(remark.kind, remark.row) for remark in self.remarks if remark.name == name}


def row(kind, name="", english="", hindi="", **more):
    return {"type": kind, "name": name, f"label::{EN}": english, f"label::{HI}": hindi, **more}


def _section(topic, hindi):
    used = f"${{{topic}_used}} = 'yes'"
    return [
        row("begin_group", topic, f"About {topic}", f"{hindi} के बारे में", relevant="${consent} = 'OK'"),
        row("select_one yes_no", f"{topic}_used", "Any spending?", "खर्च किया?", required="yes"),
        row("integer", f"{topic}_cost", "Cost", "लागत",
            relevant=used, constraint=". > 0 and . < 100000"),
        row("integer", f"{topic}_owed", "Still owed", "बकाया",
            constraint=f". <= ${{{topic}_cost}} and . <= 99999"),
        row("date", f"{topic}_when", "When?", "कब?", relevant=used, constraint=". >= date('2024-01-01')"),
        row("select_multiple source", f"{topic}_from", "From where?", "कहाँ से?"),
        row("select_one rating", f"{topic}_rating", "How was it?", "कैसा था?"),
        row("decimal", f"{topic}_km", "How far?", "कितनी दूर?", constraint=". <= 50", paper_decimals=1),
        row("text", f"{topic}_why", "Why?", "क्यों?", relevant=f"${{{topic}_rating}} = 1"),
        row("end_group"),
    ]  # fmt: skip


def household_survey():
    """80 questions in two languages, beside notes and metadata."""
    survey = [
        row("start", "start"),
        row("today", "today"),
        row("note", "intro", "**Read out:** taking part is voluntary.", "भाग लेना स्वैच्छिक है।"),
        row("acknowledge", "consent", "Agrees to take part", "सहमति है", required="yes"),
        row("text", "village", "Village", "गाँव",
            **{f"hint::{EN}": "As on the map", f"hint::{HI}": "नक़्शे के अनुसार"}),
        row("text", "phone", "Phone", "फ़ोन", appearance="numbers", constraint="regex(., '^[6-9][0-9]{9}$')"),
        row("time", "began", "Time", "समय"),
        row("dateTime", "next_visit", "Next visit", "अगली भेंट"),
        row("geopoint", "place", "Place", "स्थान"),
        row("barcode", "card", "Card", "कार्ड"),
        row("range", "trust", "Trust", "भरोसा", parameters="start=1 end=5"),
        row("integer", "size", "People", "लोग", constraint=". >= 1 and . <= 8"),
        row("begin_repeat", "members", "Members", "सदस्य", repeat_count="${size}"),
        row("text", "name", "Name", "नाम", required="yes"),
        row("integer", "age", "Age", "उम्र", constraint=". <= 110 or . = 999"),
        row("select_one sex", "sex", "Sex", "लिंग"),
        row("select_one yes_no", "pregnant", "Pregnant", "गर्भवती", relevant="${sex} = 'f' and ${age} >= 12"),
        row("end_repeat"),
        row("calculate", "years", calculation="sum(${age})"),
        row("integer", "goats", "Goats", "बकरियाँ"),
        row("text", "elders", "Who cares for the elders?", "बुज़ुर्गों की देखभाल", relevant="${years} > 200"),
        *(line for topic, hindi in TOPICS.items() for line in _section(topic, hindi)),
        row("image", "signed", "Signature", "हस्ताक्षर", appearance="signature"),
    ]  # fmt: skip
    choices = [
        {"list_name": name, "name": value, f"label::{EN}": english, f"label::{HI}": hindi}
        for name, options in CHOICES.items()
        for value, english, hindi in options
    ]
    settings = [
        {"form_title": "Household survey", "form_id": "households", "version": 7, "default_language": HI}
    ]
    return {"survey": survey, "choices": choices, "settings": settings}


def grids(sheets):
    headers = {title: list({key: 0 for line in rows for key in line}) for title, rows in sheets.items()}
    return {
        title: [headers[title], *([line.get(key) or None for key in headers[title]] for line in rows)]
        for title, rows in sheets.items()
    }


def save(path, cells):
    book = Workbook()
    book.remove(book.active)
    for title, rows in cells.items():
        sheet = book.create_sheet(title)
        for line in rows:
            sheet.append(line)
    book.save(path)
    return path
