"""The look of `Markup`."""

from explorer.plots import palette
from explorer.plots.style import FONT
from explorer.ui.style.theme import gradient, sized, themed

_INK, _GRID, _BEST, _PAPER = map(themed, (palette.INK, palette.GRID, palette.BEST, "white"))

STYLE = f"""
:host > div {{ font-family: {FONT}; font-size: {sized(13.5)}; line-height: 1.35;
  color: {themed(palette.MUTED)}; }}
h2 {{ margin: 0; font-size: {sized(18)}; font-weight: 700; color: {_INK};
  overflow-wrap: anywhere; }}
h2 span {{ display: inline-block; font-size: {sized(15)}; font-weight: 400; }}
b {{ color: {_INK}; }}
.line {{ white-space: nowrap; overflow: hidden; text-overflow: ellipsis; }}
.keys {{ display: flex; flex-wrap: wrap; gap: 2px 16px; }}
.keys > span {{ display: inline-flex; align-items: center; gap: 5px; }}
.keys svg, .keys .scale {{ flex: none; }}
.facts {{ display: grid; grid-template-columns: repeat(6, auto); gap: 0 8px;
  container-type: inline-size; }}
.facts span {{ font-size: min({sized(12)}, 3.1cqw); }}
.facts b {{ display: block; font-size: min({sized(17)}, 4.5cqw); }}
.crumbs {{ position: sticky; top: 0; background: {_PAPER}; padding: 6px 0; margin-bottom: 6px;
  border-bottom: 1px solid {_GRID}; }}
.route {{ margin: 2px 0 16px; font-size: {sized(15)}; color: {_INK}; }}
button {{ font: inherit; font-size: {sized(14.5)}; color: {_BEST}; background: none; border: 0;
  padding: 1px 0; cursor: pointer; }}
button:hover, .current {{ text-decoration: underline; }}
.current {{ font-weight: 700; }}
mark {{ padding: 0 6px; border-radius: 8px; color: {_INK}; background: #56b4e933; }}
.fold {{ display: inline-block; width: 18px; }}
.chip {{ border: 1px solid {_GRID}; border-radius: 12px; padding: 2px 9px; margin: 2px; }}
.card {{ display: flex; align-items: center; gap: 14px; padding: 6px 14px; border-radius: 8px;
  background: {_PAPER}; accent-color: {_BEST}; }}
.card > :first-child {{ flex: 1; }}
.error {{ margin: 4px 0 6px; font-size: {sized(15)}; color: {palette.INK}; background: #fdeded;
  overflow-wrap: anywhere; }}
.error span {{ max-height: 20vh; overflow-y: auto; }}
table {{ width: 100%; border-spacing: 0 2px; }}
th {{ font-size: {sized(12)}; font-weight: 400; white-space: nowrap; padding-left: 8px;
  text-align: right; }}
td + td {{ text-align: right; vertical-align: top; }}
.region {{ display: flex; gap: 8px; margin-bottom: 5px; overflow-wrap: anywhere;
  font-size: {sized(15)}; }}
.region i {{ flex: 0 0 24px; height: 20px; border-radius: 4px; font-style: normal;
  font-weight: 700; text-align: center; line-height: 20px; }}
.move {{ display: inline-flex; margin: 0; }}
.move i {{ min-width: 24px; }}
.regions .region {{ margin: 0; }}
.regions .region i {{ flex: 0 0 auto; min-width: 24px; }}
.regions td + td {{ padding-left: 8px; white-space: nowrap; color: {_INK}; }}
.name {{ padding: 0; font-weight: 700; text-align: left; overflow-wrap: anywhere; }}
.regions th:first-child {{ padding: 0; text-align: left; }}
th button {{ font-size: inherit; }}
.steps button {{ font-size: inherit; padding: 0; }}
.place {{ color: {_INK}; font-size: {sized(14.5)}; }}
.place p {{ margin: 2px 0; }}
.place h3 {{ margin: 9px 0 2px; font-size: {sized(11.5)}; letter-spacing: 0.04em;
  text-transform: uppercase; color: {themed(palette.MUTED)}; }}
.place button {{ padding: 0; text-align: left; }}
.row {{ display: flex; justify-content: space-between; gap: 12px; padding: 0 4px;
  overflow-wrap: anywhere; }}
.row span + span {{ flex: none; color: {themed(palette.MUTED)}; }}
.row i {{ display: inline-block; width: 11px; height: 11px; margin-right: 7px; }}
.shares {{ display: flex; gap: 1px; height: 12px; margin: 4px; }}
.members {{ padding: 0 0 5px 32px; overflow-wrap: anywhere; }}
.error button, .notice button {{ color: {palette.BEST}; }}
.stopped {{ padding-top: 15vh; text-align: center; }}
.notice {{ background: #e5f3fb; }}
.floating {{ position: fixed; z-index: 20; right: 0; bottom: 0; padding-block: 0;
  border: 1px solid {_BEST}; border-radius: 8px 0 0; }}
.lesson {{ margin: 4px 0; font-size: {sized(15)}; color: {_INK}; background: #56b4e933; }}
.scale {{ width: 90px; height: 10px;
  background: var(--explorer-scale, {gradient(palette.CENTRALITY)}); }}
.tabs {{ display: flex; flex-wrap: wrap; align-items: center; color: white; }}
h1 {{ margin: 0 12px 0 18px; font-size: 16px; line-height: 1.1; width: min-content; }}
.group {{ padding: 4px 4px 0; border-left: 1px solid #fff5; white-space: nowrap; }}
.group div {{ padding: 0 8px; font-size: 12.5px; line-height: 16px; color: #ffffffe0; }}
.group b {{ font-size: 14px; color: white; }}
.tabs button {{ height: 30px; padding: 1px 8px 0; font-size: 16px; color: #ffffffe0;
  border-bottom: 3px solid transparent; text-decoration: none; }}
@media (max-width: 1330px) {{ h1 {{ display: none; }} }}
@media (max-width: 1250px) {{ .tabs button, .group div {{ padding-inline: 4px; }}
  .tabs button {{ font-size: 14.5px; }} .group div {{ font-size: 11.5px; }} }}
@media (max-width: 1250px) {{ h2 + div, .keys {{ font-size: min({sized(13.5)}, 15px); }} }}
.tabs button:is(:hover, [aria-selected=true]) {{ color: white; }}
.tabs [aria-selected=true] {{ border-color: white; }}
button:disabled {{ opacity: 0.4; pointer-events: none; }}
.tool {{ margin-right: 2px; padding: 6px 7px; font-size: 15.5px; color: white; border-radius: 6px;
  white-space: nowrap; }}
@media (max-width: 1250px) {{ .tool {{ padding-inline: 5px; font-size: 14.5px; }} }}
@media (max-width: 1250px) {{ .curve h2 + div, .curve .keys {{ font-size: 13.5px; }}
  .lesson {{ font-size: min({sized(15)}, 17px); }} }}
.tool[aria-pressed=true] {{ background: #fff4; }}
.tool svg {{ display: block; width: 20px; stroke: white; stroke-width: 2; pointer-events: none; }}
.plain {{ padding: 4px 8px; }}
.plain svg {{ display: block; width: 20px; stroke: {_BEST}; stroke-width: 2;
  pointer-events: none; }}
.veil {{ position: fixed; inset: 0; z-index: 40; }}
.popup {{ position: absolute; z-index: 41; right: 0; padding: 10px 16px; white-space: nowrap;
  line-height: 1.7; color: {_INK}; background: {_PAPER}; border: 1px solid {_GRID};
  border-radius: 8px; box-shadow: 0 4px 18px #0006;
  max-height: calc(100vh - 80px); overflow-y: auto; }}
.popup td + td {{ padding-left: 12px; text-align: left; }}
.popup .chip {{ margin: 0 2px; padding: 0 9px; }}
.provenance {{ position: relative; font-size: 12px; overflow-wrap: anywhere; }}
.provenance .popup {{ left: 0; bottom: 100%; max-height: 50vh; overflow-y: auto; font-size: 14px;
  white-space: normal; }}
summary {{ cursor: pointer; }}
.results {{ container-type: inline-size; }}
.results table {{ font-size: min({sized(13.5)}, 3.5cqw); }}
.chip-popup {{ bottom: 100%; }}
progress {{ height: 8px; border: 0; background: {_GRID}; }}
progress::-webkit-progress-bar {{ background: {_GRID}; }}
progress::-webkit-progress-value {{ background: {_BEST}; }}
progress::-moz-progress-bar {{ background: {_BEST}; }}
hr {{ border: 0; border-top: 1px solid {_GRID}; }}
pre {{ margin: 6px 0 12px; padding: 8px 12px; white-space: pre-wrap; overflow-wrap: anywhere;
  color: {_INK}; background: #8882; border-radius: 6px; user-select: all; }}
p, ul {{ margin: 6px 0; overflow-wrap: anywhere; }}
.results :is(th, td) {{ padding: 1px 8px 1px 0; font-size: inherit; text-align: left;
  color: {_INK}; border-bottom: 1px solid {_GRID}; }}
.results th {{ font-weight: 700; white-space: normal; }}
.list td {{ padding: 5px 8px; border-bottom: 1px solid {_GRID}; overflow-wrap: anywhere; }}
.list b {{ font-weight: 400; }}
.chosen {{ background: #56b4e922; }}
"""
