"""Sends results to ODK Central, KoboToolbox and DHIS2. Nothing else in formkit makes a connection."""
