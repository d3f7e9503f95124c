"""A small music library, synthesised from public-domain tunes, whose every note is known."""
