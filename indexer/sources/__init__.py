"""What a music folder says without being listened to: its files, tags and covers."""
