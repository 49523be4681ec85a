"""Dates, times of day, spans of time, and time zones with a fixed offset."""

MINYEAR = 1
MAXYEAR = 9999
