"""Tables that people upload: storage, preview and prediction."""
