"""The record, the indexes derived from it, and the query tree that they run."""
