"""Plotly figures as plain dictionaries, and the feeds that carry them to a page."""
