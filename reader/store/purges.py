"""The record of what was purged, and what stands in its place."""

from formkit.readings import BLANK, Reading

PURGED = "it was purged"
ERASED = Reading({BLANK: 1.0}, PURGED)
"""A field with such a cell has no entry."""

EVERYTHING, PICTURE = "*", "(picture)"
"""Targets in the table `purges`. The others are paths, rows such as `members[3]`, and columns such as
`members.phone`. A subject is a page's id, or names a batch of pre-printed copies."""
