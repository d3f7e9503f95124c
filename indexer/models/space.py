"""The space that sound vectors lie in. Apart from the heads, so that reading it needs no NumPy."""

DIMENSIONS = 96
