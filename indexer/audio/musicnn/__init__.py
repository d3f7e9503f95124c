"""The musicnn networks (Pons and Serra, 2019), pruned and run in NumPy."""
