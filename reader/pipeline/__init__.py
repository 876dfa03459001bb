"""Reads a stack: hands its pages to workers, and stores what they give back."""
