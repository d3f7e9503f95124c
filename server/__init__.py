"""Discovery, listeners, and the thin adapters that offer them over HTTP and as a command."""
