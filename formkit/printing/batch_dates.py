"""Reads a column of dates as spreadsheets and people write them, which need not be as the form does."""

import re
from collections.abc import Sequence

from formkit.drawing.style import ascii_digits
from formkit.errors import InputError
from formkit.fields import Question
from formkit.spreadsheets import loose_key

MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "- - - - - - - - sept - - -",
    "जनवरी फ़रवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर अक्टूबर नवंबर दिसंबर",
    "- - - - - - - - सितम्बर अक्तूबर नवम्बर दिसम्बर",
)
MONTHS = {
    loose_key(n): month for names in MONTH_NAMES for month, n in enumerate(names.split(), 1) if n != "-"
}
MIDNIGHT = re.compile(r"[ T](0?0:00(:00)?|12:00(:00)? ?am)$", re.IGNORECASE)
ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)\b", re.IGNORECASE)
YEAR_LAST = re.compile(r"\W*(\d\d?)\W+(\d\d?)\W+(\d\d|\d{4})\W*")
YEAR_FIRST = re.compile(r"\d{4}-(\d\d)-(\d\d)")
AMBIGUOUS_FIX = "Write YYYY-MM-DD, or name the month, as in 2 Jan 2026."


def _plain(text: str) -> str:
    return MIDNIGHT.sub("", ascii_digits(text))


class DateColumn:
    """Whether the day or the month comes first is settled by the column's other dates, and never guessed."""

    def __init__(self, question: Question, texts: Sequence[str], *, from_workbook: bool) -> None:
        self._question = question
        plain = [_plain(text) for text in texts]
        pairs = [(int(found[1]), int(found[2])) for found in map(YEAR_LAST.fullmatch, plain) if found]
        self._day_first = any(first > 12 for first, _ in pairs)
        self._month_first = any(second > 12 for _, second in pairs)
        # Excel makes dates of those that fit the computer's order, and leaves the others as text.
        days = [int(found[2]) for found in map(YEAR_FIRST.fullmatch, plain) if found]
        leftovers = bool(pairs) and all(max(pair) > 12 for pair in pairs)
        self._swapped = from_workbook and leftovers and all(day <= 12 for day in days)

    def year_first(self, text: str) -> str:
        """The date as YYYY-MM-DD. Anything else is left for the field to read or refuse."""
        plain = _plain(text)
        if (found := YEAR_FIRST.fullmatch(plain)) and self._swapped and found[1] != found[2]:
            raise InputError(
                f"Excel may have swapped the day and month of {plain}, since it took other dates of "
                "the column for text. Check it, and make all the column's cells dates."
            )
        if found := YEAR_LAST.fullmatch(plain):
            first, second = int(found[1]), int(found[2])
            if max(first, second) <= 12 and first != second and self._day_first == self._month_first:
                raise InputError(f'"{text}" may begin with the day or the month. {AMBIGUOUS_FIX}')
            if len(found[3]) == 2 and (self._question.settings.get("order") == "ymd" or self._is_solar()):
                return text  # it may well begin with the year
            month_first = second > 12 or (first <= 12 and self._month_first)
            day, month = (second, first) if month_first else (first, second)
            return self._dated(text, found[3], month, day)
        words = re.findall(r"\d+|[^\d\s.,/'-]+", ORDINAL.sub("", plain))
        numbers = [word for word in words if word.isdecimal()]
        months = [MONTHS[key] for key in map(loose_key, words) if key in MONTHS]
        if (len(words), len(numbers), len(months)) == (3, 2, 1):
            day_text, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
            if len(year) == 4 or (len(year) == 2 and not self._is_solar()):
                return self._dated(text, year, months[0], int(day_text))
        return plain

    def _is_solar(self) -> bool:
        return bool(self._question.settings.get("calendar", "gregorian") != "gregorian")

    def _dated(self, text: str, year: str, month: int, day: int) -> str:
        if len(year) == 4:
            return f"{year}-{month:02}-{day:02}"
        dates = [f"{century}{year}-{month:02}-{day:02}" for century in (19, 20)]
        allowed = [date for date in dates if not self._question.fault(date)]
        # On a form with two boxes for the year, the paper itself means the first such year.
        if len(allowed) == 2 and self._question.settings.get("year_digits") != 2:
            raise InputError(f'"{text}" does not say which century. Write the year with four digits.')
        return (allowed or dates[1:])[0]
