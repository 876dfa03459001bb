"""Makes someone else's form readable, from a picture of it."""
