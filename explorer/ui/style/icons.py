"""Button icons, drawn inline: a notebook without internet has no icon font."""

_STROKES = {
    "play": "M7 4v16l13-8z",
    "pause": "M8 5v14M16 5v14",
    "step": "M6 5v14l10-7zM19 5v14",
    "end": "m4 6 6 6-6 6m7-12 6 6-6 6M21 5v14",
    "again": "M5 9a8 8 0 1 1-1 4M4 4v5h5",
    "more": "M4 7h16M4 17h16M9 4v6m6 4v6",
    "projector": "M3 19 9 5l6 14M5 15h8m4 4 3-8 3 8",
    "dark": "M20 14a8 8 0 1 1-10-10 7 7 0 0 0 10 10z",
    "undo": "M9 4 4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
    "redo": "m15 4 5 5-5 5m5-5H10a5.5 5.5 0 0 0 0 11h3",
    "plus": "M12 5v14M5 12h14",
    "close": "m6 6 12 12M18 6 6 18",
    "download": "M12 4v11m-5-5 5 5 5-5M5 20h14",
}


def icon(name: str) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="black" '
        'stroke-width="2.5" stroke-linecap="round" stroke-linejoin="round">'
        f'<path d="{_STROKES[name]}"/></svg>'
    )
