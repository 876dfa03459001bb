"""A form as its author describes it: the model, its schema, and the examples."""
