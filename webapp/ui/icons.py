"""Icons as SVG paths, stroked on a 24 by 24 grid."""

ICONS = {
    "check": "M5 12.5l4.5 4.5L19 7",
    "chevron": "M6 9l6 6 6-6",
    "close": "M6 6l12 12M18 6L6 18",
    "copy": "M9 9h11v11H9zM5 15H4V4h11v1",
    "download": "M12 4v11M7 10.5l5 5 5-5M5 20h14",
    "link": "M9 15l6-6M11 6l1-1a4.9 4.9 0 017 7l-1 1M13 18l-1 1a4.9 4.9 0 01-7-7l1-1",
    "lock": "M5 11h14v9H5zM8 11V8a4 4 0 018 0v3",
    "pause": "M8 5v14M16 5v14",
    "person": "M12 4a4 4 0 100 8 4 4 0 000-8zM4.5 20.5c1-6.5 14-6.5 15 0",
    "play": "M7 4.5v15L19 12z",
    "plus": "M12 5v14M5 12h14",
    "repeat": "M4 5v5h5M4.5 10A8 8 0 115 16",
    "search": "M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L20 20",
    "stop": "M6 6h12v12H6z",
    "theme": "M20 14.5A8.5 8.5 0 119.5 4 7 7 0 0020 14.5z",
    "trash": "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
    "upload": "M12 16V5M7 9.5l5-5 5 5M5 20h14",
}
