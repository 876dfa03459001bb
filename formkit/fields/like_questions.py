"""Sets a run of like questions on a dense form as one block, with what they share printed once."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, takewhile
from typing import TypeAlias

from formkit.drawing.shapes import Drawing, Rect, Stroke, centred, in_a_row, stacked
from formkit.drawing.style import BOLD, Label, Style, in_language
from formkit.fields.base import Field, Piece, Question, Room
from formkit.fields.captions import BESIDE_GAP
from formkit.fields.choice import Choice
from formkit.fields.grid import HEADER_GREY
from formkit.fields.marks import mark_box
from formkit.fields.room import Words

Run: TypeAlias = Sequence[tuple[str, Question]]

LEAST_SHARED = 20
"""Characters. Fewer are quicker to read again than to look up."""

LEAST_SHARING = 3
OWN_TAG = re.compile(r"[(\[]?\S*\d\S*[)\].:]|[a-z][).]")
"""What a label may begin with to name itself, such as (Id104) or 3b."""

GRID_SHARE = 0.58
"""Of the width, the most that a grid's boxes may take from its labels."""

OPTION_WIDTHS = 7.5, 14.0
"""The least width of an option's column, and that at which its caption wraps."""

TALLEST_CAPTION = 15.0


def like_questions(fields: Mapping[str, Field], room: Room) -> dict[str, list[Piece]]:
    """The pieces of those fields that stand in such a block, by path."""
    pieces: dict[str, list[Piece]] = {}
    for likeness, group in groupby(fields.items(), lambda item: _likeness(item[1])):
        run = [(path, field) for path, field in group if isinstance(field, Question)]
        if likeness and len(run) > 1:
            captions = _captions(first, room) if isinstance(first := run[0][1], Choice) else []
            for part, stem, rests in _by_shared_words(run, room):
                if stem or (captions and (len(part) > 2 or len(captions) > 2)):
                    pieces |= _block(part, stem, rests, captions, room)
    return pieces


def _likeness(field: Field) -> object:
    if (
        not isinstance(field, Question)
        or field.given_at_printing
        or {"label_at", "marks"} & field.settings.keys()
    ):
        return None
    if not isinstance(field, Choice):
        return field.type_name
    is_plain = not (field.other or field.code or field.pictures or field.bubbles)
    return is_plain and "option_columns" not in field.settings and (field.options, field.multiple)


def _captions(choice: Choice, room: Room) -> list[Drawing]:
    """One for each option's column, or none if the options are too many or too long for a grid."""
    least, most = OPTION_WIDTHS
    if least * len(choice.options) > GRID_SHARE * room.width:
        return []
    for wrap in (most, most - 3, least):
        words = [choice.style.text(label, wrap - 1, size=6.8, align="centre") for _, label in choice.options]
        captions = [centred(each, max(least, each.width + 1.6)) for each in words]
        if sum(each.width for each in captions) <= (GRID_SHARE if wrap == least else 0.42) * room.width:
            return captions if max(each.height for each in captions) <= TALLEST_CAPTION else []
    return []


def _by_shared_words(run: Run, room: Room) -> Iterator[tuple[Run, Label, list[Label]]]:
    """The run in parts, each with the words that its labels share, and what is left of each label."""
    style, labels = run[0][1].style, [question.words(room).label for _, question in run]
    plain = start = 0
    while start + LEAST_SHARING <= len(run):
        end = start + LEAST_SHARING
        if not (shared := _shared(labels[start:end], style)):
            start += 1
            continue
        while end < len(run) and (wider := _shared(labels[start : end + 1], style)):
            shared, end = wider, end + 1
        if plain < start:
            yield run[plain:start], "", labels[plain:start]
        yield run[start:end], *shared
        plain = start = end
    if plain < len(run):
        yield run[plain:], "", labels[plain:]


def _shared(labels: list[Label], style: Style) -> tuple[Label, list[Label]] | None:
    """The words that all labels begin and end with, around an ellipsis. In Hindi the verb comes last."""
    stem: dict[str, str] = {}
    rests: list[dict[str, str]] = [{} for _ in labels]
    for language in style.languages:
        words = [in_language(label, language).split() for label in labels]
        tags = [each[:1] if each and OWN_TAG.fullmatch(each[0]) else [] for each in words]
        words = [each[len(tag) :] for tag, each in zip(tags, words, strict=True)]
        head = _common(words)
        tail = _common([each[len(head) :][::-1] for each in words])[::-1]
        own = [each[len(head) : len(each) - len(tail)] for each in words]
        if all(own) and len(" ".join(head + tail)) >= LEAST_SHARED:
            stem[language] = " ".join([*head, "…", *tail])
            own = [["…"] * bool(head) + each + ["…"] * bool(tail) for each in own]
        elif language == style.languages[0]:
            return None
        else:
            own = words
        for rest, tag, each in zip(rests, tags, own, strict=True):
            rest[language] = " ".join(tag + each)
    return stem, list(rests)


def _common(sentences: list[list[str]]) -> list[str]:
    return [
        words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*sentences, strict=False))
    ]


def _block(
    run: Run, stem: Label, labels: list[Label], captions: list[Drawing], room: Room
) -> dict[str, list[Piece]]:
    style, every = run[0][1].style, [question.words(room) for _, question in run]
    once = {
        key: getattr(every[0], key)
        for key in ("before", "hint")
        if len(run) > 1 and all(getattr(words, key) == getattr(every[0], key) for words in every)
    }
    header = _header(Words(stem, **once), captions, room, style)
    pieces: dict[str, list[Piece]] = {}
    for (path, question), words, label in zip(run, every, labels, strict=True):
        left = words._replace(label=label, **dict.fromkeys(once, ""))
        own = replace(room, words={question: left})
        if captions and isinstance(question, Choice):
            boxes = [
                centred(mark_box(room, value), caption.width)
                for (value, _), caption in zip(question.options, captions, strict=True)
            ]
            line = question.beside(in_a_row(boxes, 0, rtl=style.rtl), own)
            piece = Piece(question.finished(line, own).named(question.name))
        else:
            (piece,) = question.pieces(own)
        at_an_end = len(pieces) in (0, len(run) - 2) and len(run) > 1  # so that none is left alone
        pieces[path] = [piece._replace(header=header, keep_with_next=at_an_end)]
    return pieces


def _header(shared: Words, captions: list[Drawing], room: Room, style: Style) -> Drawing:
    options = in_a_row(captions, 0, rtl=style.rtl)
    width = room.width - room.number_width - options.width - BESIDE_GAP
    lines = [style.text(shared.label, width, size=style.label_size, weight=BOLD, inline=True)]
    lines += [style.text(words, width, size=7, inline=True) for words in (shared.before, shared.hint)]
    words = stacked(lines, 0, rtl=style.rtl)
    height = max(words.height, options.height) + 1
    header = Drawing(room.width, height + room.gap, style.rtl)
    header.add(Rect(room.width, height, line=0, fill=HEADER_GREY + 0.02))
    for start in accumulate((caption.width for caption in captions[:-1]), initial=room.width - options.width):
        header.add(Stroke(((0, 0), (0, height * bool(captions))), 0.3, grey=1), start)
    header.add_within(words, room.number_width or 0.8, 0, width, height, "start")
    return header.add_within(options, 0, 0, room.width, height, "end")
