"""Puts a spec's fields on pages. The PDF and the template both come from this one result."""
