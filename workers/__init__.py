"""Jobs that read the store, call the indexer and write the store, and what runs them."""
