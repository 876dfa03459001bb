"""Lets an office share one results folder over its own network: clerks review, and phones send photos."""
