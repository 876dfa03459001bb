"""Registers the export formats that come with formkit, as a plug-in registers its own."""

from reader.exports import register
from reader.exports.contacts import Contacts
from reader.exports.csv import Csv
from reader.exports.dhis2.formats import Dhis2, Dhis2Mapping
from reader.exports.indicators import Indicators
from reader.exports.json import Json
from reader.exports.odk import Odk
from reader.exports.totals import Totals
from reader.exports.xlsx import Xlsx

for kind in (Xlsx, Csv, Json, Odk, Contacts, Totals, Indicators, Dhis2, Dhis2Mapping):
    register(kind)
