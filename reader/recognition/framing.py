"""How digits and marks are framed for their networks. Reading and training share these figures."""

from formkit.template.cell_kinds import Framing

DIGIT = Framing(side=48, context=1.35)
MARK = Framing(side=32, context=1.8)

MAX_SAMPLING_STEP = 1.8
"""Page pixels per crop pixel beyond which a thin stroke could fall between two samples."""
