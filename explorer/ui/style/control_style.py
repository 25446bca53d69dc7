"""The look of fields and choices."""

from explorer.plots import palette
from explorer.plots.style import FONT
from explorer.ui.style.theme import themed

_INK, _MUTED, _LINE = map(themed, (palette.INK, palette.MUTED, palette.LINK))
_BEST, _PAPER = themed(palette.BEST), themed("white")

FIELD_STYLE = f"""
:host > div {{ width: 100% !important; }} /* Panel's own box keeps its first width */
div {{ position: relative; font: 16px {FONT}; color: {_INK}; }}
label {{ position: absolute; z-index: 1; top: -8px; left: 9px; padding: 0 5px; font-size: 12px;
  background: {_PAPER}; color: {_MUTED}; white-space: nowrap; }}
input, select {{ box-sizing: border-box; width: 100%; height: 36px;
  padding: 0 4px 0 13px; font: inherit; color: inherit; background-color: {_PAPER};
  border: 1px solid {_LINE}; border-radius: 6px; outline-color: {_BEST}; }}
select {{ padding: 0 0 0 9px; cursor: pointer; text-overflow: ellipsis; }}
select:disabled, input:disabled {{ opacity: 0.45; }}
"""

SEGMENTS_STYLE = f"""
:host {{ max-width: 100%; }}
div {{ display: flex; flex-wrap: wrap; }}
button {{ height: 36px; padding: 0 9px; margin-right: -1px; font: 14px {FONT}; color: {_MUTED};
  white-space: nowrap; cursor: pointer; background: none; border: 1px solid {_LINE};
  outline-color: {_BEST}; }}
button:first-child {{ border-radius: 6px 0 0 6px; }}
button:last-child {{ border-radius: 0 6px 6px 0; }}
button[aria-pressed=true] {{ color: {_BEST}; background: #56b4e933; }}
@media (max-width: 1250px) {{ button {{ padding-inline: 5px; }} }}
"""

TICK_STYLE = f"""
label {{ display: flex; align-items: center; gap: 5px; font: 16px {FONT}; color: {_INK};
  white-space: nowrap; cursor: pointer; }}
input {{ width: 17px; height: 17px; margin: 0; accent-color: {_BEST}; }}
"""
