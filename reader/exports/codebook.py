"""Says what each column and option of an export means."""

from collections.abc import Iterator

from formkit.drawing.style import Label
from formkit.fields.choice import Choice
from reader.sheets.views import Column, FormRecord
from reader.tables.rows import Row, Table

OWN_COLUMNS = {
    "sheet": "Names one filled-in form. It links a table's rows to their sheet.",
    "file": "The scan that the row was read from.",
    "page": "The page of that file, from 1.",
    "row": "The row of the table on paper, from 1.",
    "needs_review": "The fields that no one has checked although they are doubtful. Their cells are yellow.",
    "unreadable": "The fields that are empty because a person could not make out their writing.",
}


def codebook(forms: list[FormRecord]) -> Table:
    styles = [version.spec.style for form in forms for version in form.versions]
    languages = list(dict.fromkeys(language for style in styles for language in style.languages)) or ["en"]
    labels = [f"label ({code})" for code in languages]
    header = ["table", "field", "type", "option", *labels, "unit", "personal"]

    def wordings(label: Label) -> list[str]:
        if isinstance(label, str):
            return [label] + [""] * (len(languages) - 1)
        return [label.get(language, "") for language in languages]

    def rows() -> Iterator[Row]:
        for form in forms:
            for table, columns in form.tables.items():
                name = form.versions[0].spec.table_name(table)
                for column in columns:
                    question, personal = column.question, "yes" if column.personal else "no"
                    assert question
                    unit = " / ".join(question.style.wordings(question.settings.get("unit", "")))
                    if (precision := question.settings.get("precision", "day")) != "day":
                        unit = f"{precision}, given as its first day"
                    if printed := form.reworded.get(f"{table}.{column.name}" if table else column.name):
                        unit = "; ".join(dict.fromkeys(wording.unit for wording in printed))
                    about = [question.type_name, "", *wordings(question.label), unit, personal]
                    yield Row([name, column.name, *about])
                    for words in printed or ():
                        said = ", ".join(filter(None, (words.label, words.options)))
                        yield Row([name, column.name, "printed as", "", *wordings(said), words.unit, ""])
                    for option, label in options_of(form, table, column).items():
                        yield Row([name, column.name, "", option, *wordings(label), "", ""])
        for name, meaning in OWN_COLUMNS.items():
            yield Row(["", name, "", "", *wordings(meaning), "", ""])

    return Table("codebook", [Column(name) for name in header], rows)


def options_of(form: FormRecord, table: str | None, column: Column) -> dict[str, Label]:
    """In all versions of the form."""
    return {
        value: label
        for question in form.questions(table, column.name)
        if isinstance(question, Choice)
        for value, label in question.options
    }
