"""The SQL database, which is the only truth. Functions here take a connection."""
