"""The look of the page Your data: files, questions, the table, and the largest nodes."""

from explorer.plots import palette
from explorer.ui.style.theme import sized, themed

_INK, _MUTED, _GRID, _LINE = map(themed, (palette.INK, palette.MUTED, palette.GRID, palette.LINK))
_BEST, _PAPER, _ORANGE = map(themed, (palette.BEST, "white", palette.BASELINE))
_TINT, _WEIGHT_TINT = "#56b4e926", "#e69f0024"

DATA_STYLE = f"""
select {{ font: inherit; color: {_INK}; background: {_PAPER}; border: 1px solid {_LINE};
  border-radius: 5px; padding: 2px 0 2px 3px; cursor: pointer; }}
option {{ color: {_INK}; background: {_PAPER}; }}
h3 {{ margin: 0; font-size: {sized(14.5)}; color: {_INK}; }}
h3 span {{ font-size: {sized(12.5)}; font-weight: 400; color: {_MUTED}; }}
.welcome {{ max-width: 50em; margin-top: 16px; font-size: {sized(15)}; }}
.welcome p {{ margin: 10px 0; }}

.files {{ display: flex; flex-wrap: wrap; gap: 4px 6px; }}
.file {{ display: flex; align-items: center; gap: 6px; padding: 3px 4px 3px 9px;
  border: 1px solid transparent; border-radius: 8px; background: {_TINT}; }}
.file b {{ max-width: 15em; }}
.file button {{ padding: 0 5px; text-decoration: none; }}
.file.aside {{ background: none; border-color: {_GRID}; }}
.file.aside :is(b, select) {{ font-weight: 400; color: {_MUTED}; }}

.question, .problem {{ margin-bottom: 4px; padding: 4px 10px; color: {_INK}; background: {_TINT};
  border-left: 3px solid {_BEST}; border-radius: 0 6px 6px 0; overflow-wrap: anywhere; }}
.question > span {{ margin-right: 8px; }}
.problem {{ padding-block: 8px; border-color: {_ORANGE}; background: #d55e001f;
  white-space: pre-line; }}
.answer {{ margin: 2px 5px 2px 0; padding: 2px 10px; font-size: inherit; text-align: left;
  background: {_PAPER}; border: 1px solid {_BEST}; border-radius: 6px; }}
.answer.likely {{ color: {_PAPER}; background: {_BEST}; }}
.rules .chip {{ font-size: inherit; padding-block: 1px; }}

.sheet {{ width: auto; min-width: 100%; border-spacing: 0; white-space: nowrap; }}
.sheet thead {{ position: sticky; top: 0; z-index: 2; background: {_PAPER}; }}
.sheet :is(th, td) {{ padding: 2px 6px; max-width: 9em; font-size: inherit; text-align: left;
  vertical-align: middle; color: {_MUTED}; border-bottom: 1px solid {_GRID}; overflow: hidden;
  text-overflow: ellipsis; }}
.sheet td[colspan] {{ max-width: 0; }}
.sheet thead th {{ padding: 4px 3px; font-weight: 700; }}
.sheet thead > :last-child > * {{ border-bottom: 2px solid {_LINE}; }}
.sheet th div {{ padding: 2px 2px 0; overflow: hidden; text-overflow: ellipsis; }}
.sheet select {{ min-width: 100%; font-weight: 400; color: {_MUTED};
  field-sizing: content; }}
.sheet select.set {{ color: {_PAPER}; background: {_BEST}; border-color: {_BEST}; }}
.sheet select.open {{ color: {_BEST}; border: 1px dashed {_BEST}; }}
.sheet :is(.end, .amount, .used) {{ max-width: 16em; color: {_INK}; }}
.sheet .end {{ background: {_TINT}; }}
.sheet .amount {{ background: {_WEIGHT_TINT}; }}
.sheet tr > :first-child {{ position: sticky; left: 0; z-index: 1; width: 1px; padding: 0 2px;
  text-align: right; font-size: {sized(12)}; font-weight: 400; background: {_PAPER}; }}
.sheet button {{ padding: 1px 4px; font-size: inherit; color: {_MUTED}; }}
.sheet .last {{ color: {_BEST}; opacity: 0; }}
.sheet :is(tr:hover, tr:focus-within, .ends) .last {{ opacity: 1; }}
@media (hover: none) {{ .sheet .last {{ opacity: 1; }} }}
.sheet tr[data-action] {{ cursor: pointer; }}
.sheet tr[data-action]:hover {{ background: #8882; }}
.sheet .header td {{ font-weight: 700; color: {_INK}; background: #8883; }}
.sheet .out td {{ color: {_MUTED}; background: none; text-decoration: line-through; }}
.sheet .ends > * {{ border-bottom: 2px solid {_BEST}; }}
.sheet .gap > * {{ padding-block: 0; line-height: 1; }}

.counts {{ font-size: {sized(14.5)}; }}
.small-map {{ display: block; width: 100%; height: 23vh; margin-top: 2px; }}
.small-map path {{ fill: none; stroke-linecap: round; stroke-linejoin: round; }}
.small-map .land {{ fill: {themed(palette.NO_DATA)}; stroke: {_LINE}; fill-rule: evenodd; }}
.small-map .areas {{ fill: #56b4e955; stroke: {_BEST}; stroke-width: 0.5; fill-rule: evenodd; }}
.small-map .points {{ stroke: {_BEST}; opacity: 0.7; }}
.small-map .flows {{ stroke: {_ORANGE}; stroke-width: 3; }}
.no-map {{ margin-top: 6px; padding: 14px; text-align: center; border-radius: 8px;
  background: #8881; }}
.node {{ display: flex; align-items: center; gap: 8px; width: 100%; font-size: inherit;
  color: {_INK}; text-align: left; }}
.node:hover {{ text-decoration: none; background: #8882; }}
.node .line {{ flex: 1; background: linear-gradient({_TINT} 0 0) no-repeat 0 / var(--share); }}
.node::before {{ content: ""; flex: none; width: 26px; height: 14px; border-radius: 7px;
  background: radial-gradient(circle, {_PAPER} 4.5px, transparent 5.2px) right / 14px no-repeat
  {_BEST}; }}
.node[aria-checked=false] {{ color: {_MUTED}; }}
.node[aria-checked=false] .line {{ text-decoration: line-through; }}
.node[aria-checked=false]::before {{ background-color: {themed(palette.EDGE)};
  background-position: left; }}
.node .flow {{ font-variant-numeric: tabular-nums; color: {_MUTED}; }}
.receipt ul {{ margin: 4px 0; padding-left: 18px; }}
"""
