"""Results as small tables, for notebooks and pages."""

from collections.abc import Mapping
from html import escape
from typing import Any

import pandas as pd

_NO_MATHEMATICS = "tex2jax_ignore mathjax_ignore"  # a notebook would typeset a name such as $$x$$


def table_html(table: pd.DataFrame, title: str = "") -> str:
    """All text is escaped, and the index is left out."""
    head = "".join(f"<th>{escape(str(column))}</th>" for column in table.columns)
    rows = "".join(
        f"<tr>{''.join(f'<td>{escape(_cell(value))}</td>' for value in row)}</tr>"
        for row in table.itertuples(index=False)
    )
    heading = f"<b>{escape(title)}</b>" if title else ""
    return (
        f'<div class="{_NO_MATHEMATICS}">{heading}'
        f'<table style="margin-left: 0"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody>'
        "</table></div>"
    )


def columns_html(title: str, columns: Mapping[str, Mapping[str, Any]]) -> str:
    """Named columns of named values, side by side."""
    return table_html(pd.DataFrame(columns, dtype=object).rename_axis(" ").reset_index(), title)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        if pd.isna(value):
            return ""
        return f"{value:,.0f}" if abs(value) >= 1e5 else f"{value:,.5g}"
    return str(value)
