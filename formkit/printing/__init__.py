"""Prints numbered copies of a form as a PDF, with any values that are given for them."""
