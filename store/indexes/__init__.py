"""Indexes derived from the record. Each follows its change sequence and can be rebuilt."""
