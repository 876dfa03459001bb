"""`results.sqlite`, the one truth of a results folder. All SQL is here."""
