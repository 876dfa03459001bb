"""A form as the reader needs it: where each cell lies, and what each copy was printed with."""
