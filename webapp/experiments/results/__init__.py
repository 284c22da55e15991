"""What the pages say about many runs at once."""
