"""What a pen did that a cell's reading does not explain.

Beside the details in its wording, each may carry `box`, the stroke as x, y, width and height in the
template's pixels, and `value`, which is proposed for the whole field as a person would type it.
"""

from formkit.reasons import Reason

STRUCK_PAGE = Reason("struck_page", "the page is crossed out or written across")
STRUCK_ROW = Reason("struck_row", "its row is struck out")
STRUCK = Reason("struck", "it is struck out")
TAKEN_BACK = Reason("taken_back", "a mark is struck or scribbled out")
DOUBTFUL_SHAPE = Reason("doubtful_shape", "it is marked with a {shape}, which may mean yes or no")
BESIDE_BOX = Reason("beside_box", "there is a mark beside the box, or on its label")
OUTSIDE_BOXES = Reason("outside_boxes", "something is written outside its boxes")
SIGN = Reason("sign", "there is a point, a dash or a slash among its digits")
GONE_OVER = Reason("gone_over", "a digit is gone over heavily, and may have been changed")
POINT_ELSEWHERE = Reason("point_elsewhere", "other numbers in its column have a point between their boxes")
CROWDED = Reason("crowded", "a box seems to hold two digits")
DITTO = Reason("ditto", "ditto marks or a line down the column may mean the same as above")
CROSSED = Reason("crossed", "a stamp, a signature or another stroke runs across it")
FAINT = Reason("faint", "the ink is very faint, or shows through from another page")
NO_SIGNATURE = Reason("no_signature", "what is in the box may not be a signature or a thumbprint")
SHARED_SIGNATURE = Reason("shared_signature", "a signature or a thumbprint lies between two rows")
