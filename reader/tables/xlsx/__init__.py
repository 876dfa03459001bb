"""Writes Excel workbooks in pieces, so that a small change to a large one is quick."""
