"""The JSON API. It applies the same access rule and calls the same services as the pages."""
