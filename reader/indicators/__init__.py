"""Works out the figures of a monthly report from the sheets."""
