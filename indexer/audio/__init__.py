"""Decoding, and what can be heard in the samples."""
