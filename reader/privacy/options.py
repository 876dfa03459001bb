"""What a user asks to purge, and what that comes to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from formkit.errors import InputError
from formkit.template.model import Template
from reader.privacy.people import ROWS_LISTS
from reader.store.purges import Order

MOST_DAYS = 36_500


@dataclass(frozen=True)
class PurgeOptions:
    """The options of `formkit purge`, under the same names. docs/privacy.md explains them."""

    pictures: bool = False
    field: Sequence[str] = ()
    person: Sequence[str] = ()
    people: Sequence[Path] = ()
    sheet: Sequence[str] = ()
    row: Sequence[str] = ()
    form: str | None = None
    readmit: Sequence[str] = ()
    table_rows: str | None = None
    personal: bool = False
    older_than: int | None = None
    unreviewed_too: bool = False
    signatures_too: bool = False

    @property
    def names_people(self) -> bool:
        return bool(self.person or self.people)

    @property
    def names_fields(self) -> bool:
        return bool(self.field or self.personal)

    def check(self) -> None:
        if self.row and len(self.sheet) != 1:
            raise InputError("--row is a row of one sheet. Give that sheet's id with one --sheet.")
        if not any((self.pictures, self.names_fields, self.names_people, self.sheet, self.readmit)):
            raise InputError(
                "Say what to purge: --pictures, --personal, --field, --person, --people or --sheet."
            )
        if self.form and self.names_people:
            raise InputError("A person is purged from every form. Leave --form out.")
        if self.table_rows not in (None, *ROWS_LISTS):
            raise InputError(f'--table-rows is "purge" or "keep", not "{self.table_rows}".')
        if self.older_than is not None and (self.names_people or self.sheet):
            raise InputError(
                "--older-than limits --pictures, --personal and --field. Purge people and sheets apart."
            )
        if not 0 <= (self.older_than or 0) <= MOST_DAYS:
            raise InputError("--older-than is a number of days, such as 90.")


class RowsUndecidedError(InputError):
    """The person stands above a table, and its spec does not say whose rows it holds."""

    def __init__(self, form: str, table: str) -> None:
        self.question = (
            f'This person stands above the table "{table}" of the form {form}. Are its rows theirs, as their '
            "children or their loans would be?"
        )
        super().__init__(
            f"{self.question} Nothing was purged. Add `--table-rows purge` if so, or `--table-rows keep` "
            'if the rows are other people. A spec can settle this with "rows_of" on the table.'
        )


@dataclass
class Plan:
    """For one results folder and, through `beside`, for the others of a designer's form."""

    folder: Path
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    """They are printed, so they hold no field's value."""

    orders: list[Order] = field(default_factory=list, repr=False)
    not_to_keep: set[str] = field(default_factory=set, repr=False)
    not_to_call: set[str] = field(default_factory=set, repr=False)
    readmitted: set[str] = field(default_factory=set, repr=False)
    table_rows: str | None = None
    beside: list["Plan"] = field(default_factory=list, repr=False)
    templates: dict[Path, Template] = field(default_factory=dict, repr=False)
    """For each printed PDF and loose template that must change, the template that it is to have."""
