"""Reads catalogue tables: an archive's list of tracks whose audio is elsewhere."""
