"""Fits the models that ship with Audiowords. Not part of the installed package."""
