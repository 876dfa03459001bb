"""Turns indicators into the data values of DHIS2."""
