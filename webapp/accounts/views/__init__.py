"""The pages about people, one module each."""
