"""Files in, descriptions out. Nothing here knows of the database or of HTTP."""
