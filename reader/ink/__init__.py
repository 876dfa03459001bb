"""Accounts for every stroke on a page: each is explained, harmless, or flags what it may bear on."""
