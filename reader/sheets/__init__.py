"""Works out sheets and their values from what was read and what people decided."""
