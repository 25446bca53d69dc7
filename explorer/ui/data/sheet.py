"""The table as it will be read, and what a click on a row or a column's new role changes."""

from html import escape

from explorer.errors import ExplorerError, shortened
from explorer.reading.preview import Preview
from explorer.ui.data.inputs import Inputs, Reading
from explorer.ui.style.text import chooser, link, number_of

# A role with + is one part of an id.
_OTHER_ROLES = {"period": "Period", "sum_over": "Add up over", "ignored": "Ignored"}
_OF_EDGES = {
    "source": "From", "target": "To", "weight": "Weight", "length": "Length", **_OTHER_ROLES,
    "source+": "Part of From", "target+": "Part of To",
}  # fmt: skip
_OF_A_MATRIX = {
    "source": "Labels", "target": "First flows", **_OTHER_ROLES, "source+": "Part of labels",
}  # fmt: skip
_OF_ATTRIBUTES = {"weight": "Weight", "length": "Length", **_OTHER_ROLES}
_ENDS = ("source", "target")
_LONGEST_CELL = 120


def sheet(reading: Reading) -> str:
    preview = reading.preview
    if not preview.rows:
        return ""
    width = max(len(preview.names), *map(len, preview.rows.values()))
    asked = {name for one in reading.questions for own in one.answers for name, _ in own.options}
    styles = [_style(preview, at) for at in range(width)]
    rows = [_row(preview, line, styles) for line in preview.rows]
    # A plain header stays in view under the roles. Any other gives them its names.
    is_on_top = preview.header == {min(preview.rows)}
    head = ""
    for at, name in enumerate(preview.names):
        title = "" if is_on_top else f"<div>{escape(shortened(name, _LONGEST_CELL))}</div>"
        head += f'<th class="{styles[at]}">{_list_of_roles(preview, at, asked)}{title}</th>'
    head = f"<tr><th>line</th>{head}</tr>" if head else ""
    head += rows.pop(0) if is_on_top else ""
    return (
        f'<table class="sheet" data-place="{number_of(preview.names)}">'
        f"<thead>{head}</thead><tbody>{''.join(rows)}</tbody></table>"
    )


def _role(preview: Preview, at: int) -> str:
    if preview.is_graph and at < len(_ENDS):
        return _ENDS[at]
    role, roles = preview.roles.get(at, "ignored"), list(preview.roles.values())
    if role == "where":
        role = "ignored"
    if role == "ignored" and preview.recipe.layout == "matrix" and "target" in roles:
        return "flows" if at > list(preview.roles)[roles.index("target")] else role
    return f"{role}+" if role in _ENDS and roles.count(role) > 1 else role


def _style(preview: Preview, at: int) -> str:
    role = _role(preview, at).removesuffix("+")
    if role in ("weight", "flows") or (role, preview.recipe.layout) == ("target", "matrix"):
        return "amount"
    return "end" if role in _ENDS else "" if role == "ignored" else "used"


def _list_of_roles(preview: Preview, at: int, asked: set[str]) -> str:
    name, role = preview.names[at] or f"column {at + 1}", _role(preview, at)
    choices = dict(_OF_A_MATRIX if preview.recipe.layout == "matrix" else _OF_EDGES)
    if preview.is_graph:
        choices = {role: choices[role]} if role in _ENDS else _OF_ATTRIBUTES
    elif role == "flows":
        choices = {"flows": "Flows", "target": choices["target"], "source": choices["source"]}
    if role not in choices:  # a graph that is called a matrix still has a weight
        choices = choices | {role: _OF_EDGES[role]}
    style = "" if role in ("ignored", "flows") else "set"
    if role.removesuffix("+") in asked:  # picking the role then answers the question
        style, choices, role = "open", {"open": f"{choices[role]}?"} | choices, "open"
    return chooser(at, f"Role of {name}", choices, role, style)


def _row(preview: Preview, line: int, styles: list[str]) -> str:
    texts = [escape(shortened(cell, _LONGEST_CELL)) for cell in preview.rows[line]]
    kinds, number, action = ["out"] if line in preview.left_out else [], str(line), ""
    if len(texts) == 1 and (kinds or not preview.names):  # a title needs more than one column
        cells = f'<td colspan="{len(styles)}">{texts[0]}</td>'
    else:
        texts += [""] * (len(styles) - len(texts))
        cells = "".join(map('<td class="{0}" title="{1}">{1}</td>'.format, styles, texts))
    if line in preview.header:
        kinds.append("header")
    if line == min(preview.header, default=0):
        number = link("header", line, number, label=f"Line {line} is no header")
    elif not preview.has_own_header:
        number = link("header", line, number, label=f"Line {line} is the header")
        action = f' data-action="header" data-node="{line}"'
    if line == preview.recipe.last_row:
        kinds.append("ends")
    if not preview.is_graph:
        number = link("end", line, "end", "last", f"The table ends on line {line}") + number
    gap = f'<tr class="gap"><th>⋮</th><td colspan="{len(styles)}"></td></tr>'
    row = f'<tr class="{" ".join(kinds)}"{action}><th>{number}</th>{cells}</tr>'
    return gap + row if line in preview.after_gap else row


def clicked_in_sheet(inputs: Inputs, reading: Reading, action: str, at: int) -> Inputs:
    """`at` is a line, or the column that gets a role."""
    preview, line = reading.preview, str(at)
    if action == "end":
        if at <= max(preview.header, default=(preview.recipe.first_row or 1) - 1):
            raise ExplorerError("The table cannot end above its first row of data.")
        return inputs.with_options([("last_row", line)])
    if action == "header":
        if at >= (preview.recipe.last_row or at + 1):
            inputs = inputs.without_option("last_row")
        if at == min(preview.header, default=0):
            inputs = inputs.without_option("header_rows")
            return inputs.with_options([("first_row", line), ("header", "no")])
        return inputs.with_options([("first_row", line), ("header", "yes"), ("header_rows", "1")])
    if action in _OF_EDGES and at < len(preview.references):
        return _with_role(inputs, preview, preview.references[at], action)
    return inputs


def _with_role(inputs: Inputs, preview: Preview, column: str, choice: str) -> Inputs:
    """A column has one role. The ends on show stay as they are, unless the pick changes them."""
    role, used = choice.removesuffix("+"), preview.used | dict(inputs.options)
    inputs = inputs.without_option("sum_over", column)
    for name in ("period", "length"):
        if used.get(name) == column:
            inputs = inputs.without_option(name)
    options = [(role, column)] if role in ("weight", "length", "period", "sum_over") else []
    if used.get("weight") == column and role != "weight":
        inputs = inputs.without_option("weight")
        options += [("weight", "none")] if role == "ignored" else []
    before = {end: [own for own in used.get(end, "").split("+") if own] for end in _ENDS}
    ends = {end: [own for own in before[end] if own != column] for end in _ENDS}
    if role in _ENDS:
        other = "target" if role == "source" else "source"
        if choice == role and before[other] == [column] and preview.recipe.layout == "edges":
            ends[other] = before[role]  # the two change places
        parts = {column, *ends[role]} if choice != role else {column}
        ends[role] = [own for own in preview.references if own in parts]
    elif any(before[end] and not ends[end] for end in _ENDS):
        raise ExplorerError("The links need this column. Give its role to another column first.")
    if (role in _ENDS or ends != before) and not preview.is_graph:
        inputs = inputs.without_option("source").without_option("target")
        options += [(end, "+".join(ends[end])) for end in _ENDS if ends[end]]
        options += [("layout", "matrix")] if preview.recipe.layout == "matrix" else []
    return inputs.with_options(options, preview.used.items())
