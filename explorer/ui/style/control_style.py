"""The look of fields and choices."""

from explorer.plots import palette
from explorer.plots.style import FONT
from explorer.ui.style.theme import themed

_INK, _MUTED, _LINE = map(themed, (palette.INK, palette.MUTED, palette.LINK))
_BEST, _PAPER = themed(palette.BEST), themed("white")

FIELD_STYLE = f"""
div {{ position: relative; font: 16px {FONT}; color: {_INK}; }}
label {{ position: absolute; z-index: 1; top: -8px; left: 9px; padding: 0 5px; font-size: 12px;
  background: {_PAPER}; color: {_MUTED}; white-space: nowrap; }}
input, .bk-input:not(.none) {{ box-sizing: border-box; width: 100%; height: 36px;
  padding: 0 4px 0 13px; font: inherit; color: inherit; background-color: {_PAPER};
  border: 1px solid {_LINE}; border-radius: 6px; outline-color: {_BEST}; }}
select.bk-input:not(.none) {{ height: 36px; padding: 0 0 0 9px; cursor: pointer;
  text-overflow: ellipsis;  appearance: auto; background-image: none; }}
select:disabled, input:disabled {{ opacity: 0.45; }}
"""

SEGMENTS_STYLE = f"""
:host {{ max-width: 100%; }}
.bk-btn-group {{ flex-wrap: wrap; }}
.bk-btn:not(:focus-visible) {{ outline: none !important; }}
@media (max-width: 1250px) {{ .bk-btn {{ padding-inline: 5px !important; }} }}
:host(:not(.none)) .bk-btn-group .bk-btn.bk-btn-default {{ height: 36px; padding: 0 9px;
  font: 14px {FONT}; color: {_MUTED}; background: none; border: 1px solid {_LINE};
  box-shadow: none; outline-color: {_BEST}; }}
:host(:not(.none)) .bk-btn-group .bk-btn.bk-btn-default.bk-active {{ color: {_BEST};
  background: #56b4e933; box-shadow: none; }}
"""

TICK_STYLE = f"""
.bk-input-group label > span {{ position: static; }}
label {{ display: flex; align-items: center; gap: 5px; font: 16px {FONT}; color: {_INK};
  white-space: nowrap; cursor: pointer; }}
input[type=checkbox] {{ width: 17px; height: 17px; margin: 0; accent-color: {_BEST}; }}
"""
