"""The web page, and signing in to it."""
