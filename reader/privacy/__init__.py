"""Takes personal data out of a results folder for good, and keeps it out."""
