"""What every interface calls to search, browse and manage a library. No Flask."""
