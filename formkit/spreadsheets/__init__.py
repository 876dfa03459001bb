"""Reads CSV and XLSX files as people keep them."""

from formkit.spreadsheets.rows import HEADER_WITHIN, Row, Sheet, loose_key, place_of, read_sheet, stream_rows
from formkit.spreadsheets.workbooks import MAX_MB, Grid, is_workbook, workbook_grids

__all__ = [
    "HEADER_WITHIN",
    "MAX_MB",
    "Grid",
    "Row",
    "Sheet",
    "is_workbook",
    "loose_key",
    "place_of",
    "read_sheet",
    "stream_rows",
    "workbook_grids",
]
