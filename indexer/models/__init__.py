"""Fitted models that turn what was heard into moods, genres and distances."""
