"""The CSV files and the workbook of a results folder."""
