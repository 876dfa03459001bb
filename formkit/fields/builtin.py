"""Registers the field types that come with formkit, as a plug-in's module registers its own."""

from formkit.fields import register
from formkit.fields.barcode import Barcode
from formkit.fields.bubble_digits import BubbleDigits
from formkit.fields.checkbox import Checkbox
from formkit.fields.choice import Choice
from formkit.fields.date import Date
from formkit.fields.digits import Digits
from formkit.fields.groups import Group, Row
from formkit.fields.letters import Letters
from formkit.fields.matrix import Matrix
from formkit.fields.number import Number
from formkit.fields.phone import Phone
from formkit.fields.picture import Illustration
from formkit.fields.prose import Heading, Note, PageBreak
from formkit.fields.qr import Qr
from formkit.fields.signature import Signature
from formkit.fields.table import Table
from formkit.fields.tally import Tally
from formkit.fields.text import Text
from formkit.fields.time import Time

for kind in (
    *(Digits, Number, Phone, Date, Time, Letters),
    *(Checkbox, Choice, Matrix, Tally, BubbleDigits),
    *(Qr, Barcode, Text, Signature),
    *(Table, Row, Group, Heading, Note, Illustration, PageBreak),
):
    register(kind)
