"""What a reading has found: its questions, its counts, its largest nodes and its receipt."""

from html import escape

import numpy as np

from explorer.errors import Answer, Question, shortened
from explorer.ui.controls.wording import without_option_names
from explorer.ui.data.inputs import Inputs, Reading
from explorer.ui.data.options import worded
from explorer.ui.style.text import counted, heading, link, number_of

_MOST_ANSWERS = 12
_LONGEST_ANSWER = 80
_MOST_LISTED = 2_000


def questions(reading: Reading) -> str:
    if reading.problem:
        return f'<div class="problem" role="alert">{escape(reading.problem)}</div>'
    return "".join(map(_question, reading.questions))


def _question(question: Question) -> str:
    answers, buttons = question.answers, ""
    for at, answer in enumerate(answers[:_MOST_ANSWERS]):
        label = shortened(_label(answer), _LONGEST_ANSWER)
        if at == 0 and question.has_evidence:
            buttons += link("answer", number_of(answer), f"{label} · suggested", "answer likely")
        else:
            buttons += link("answer", number_of(answer), label, "answer")
    text = without_option_names(question.cause)
    sets = {name for answer in answers for name, _ in answer.options}
    if "side_option" in sets or (not answers and "side_option" in question.advice):
        text += "" if len(answers) > 1 else " A rule can set any option of that file."
    elif "source" in question.advice and "source" not in sets:
        text += " The table’s headings set the columns’ roles."
    elif not answers:
        text += f" {without_option_names(question.advice)}"
    return f'<div class="question" role="group"><span>{escape(text)}</span> {buttons}</div>'


def _label(answer: Answer) -> str:
    """An answer that only names an option and its value gets the words of that control."""
    name, value = answer.options[0]
    is_bare = answer.label.endswith(f": {value.partition('=')[2] or value}")
    return worded(name, value) if is_bare and len(answer.options) == 1 else answer.label


def answered(inputs: Inputs, reading: Reading, _action: str, number: int) -> Inputs:
    for question in reading.questions:
        for answer in question.answers:
            if number_of(answer) == number:
                return inputs.with_options(answer.options, reading.preview.used.items())
    return inputs


def summary(reading: Reading) -> str:
    """The counts, above the map."""
    dataset, markup = reading.so_far, heading("Not read yet")
    if reading.questions:
        markup = heading(f"{counted(len(reading.questions), 'question')} to answer")
    if dataset is None:
        return f'{markup}<div class="no-map">No counts or map so far.</div>'
    weights, count = dataset.flows.weights, len(dataset.names)
    counts = f"{counted(count, 'node')}, {counted(weights.nnz, 'link')}"
    if reading.questions:
        markup += f'<div class="counts">So far: {counts}</div>'
    else:
        markup = f'{heading(counts)}<div class="counts">Total weight {weights.sum():,.10g}</div>'
    if not reading.small_map:
        return f'{markup}<div class="no-map">No places, so no map. Drop a file of them.</div>'
    lacking = (
        f"{counted(len(dataset.unplaced), 'node')} without a place." if dataset.unplaced else ""
    )
    return f"{markup}{reading.small_map}<div>Lines: the largest flows. {lacking}</div>"


def largest_nodes(reading: Reading, inputs: Inputs) -> str:
    nodes, rows = reading.preview.largest, ""
    for node in nodes:
        name = inputs.names.get(node.id, node.name) if node.name == node.id else node.name
        flow = f"{node.flow:,.0f}" if node.flow >= 100 else f"{node.flow:.3g}"
        rows += (
            f'<button data-action="switch" data-node="{number_of(node.id)}" role="switch" '
            f'aria-label="Keep {escape(name)}" '
            f'aria-checked="{str(node.is_kept).lower()}" class="node" title="{escape(node.id)}">'
            f'<span class="line" style="--share: {node.flow / nodes[0].flow:.0%}">{escape(name)}'
            f'</span><span class="flow">{flow}</span></button>'
        )
    return rows and f"<h3>Largest nodes <span>Switch off any total.</span></h3>{rows}"


def switched(inputs: Inputs, reading: Reading, _action: str, number: int) -> Inputs:
    for node in reading.preview.largest:
        if number_of(node.id) == number:
            return inputs.with_node(node.id, node.name, is_kept=not node.is_kept)
    return inputs


def receipt(reading: Reading) -> str:
    dataset, markup = reading.dataset, "<h3>Receipt</h3>"
    if dataset is None:
        return ""
    weights, names = dataset.flows.weights, dataset.names
    if weights.nnz and dataset.flows.directed:
        at = int(weights.data.argmax())
        origin = names[np.searchsorted(weights.indptr, at, "right") - 1]
        markup += (
            f"Is this the right way round? The largest flow, {weights.data[at]:,.10g}, runs from "
            f"<b>{escape(origin)}</b> to <b>{escape(names[weights.indices[at]])}</b>."
        )
    markup += f"<ul>{''.join(f'<li>{escape(note)}</li>' for note in reading.receipt)}</ul>"
    unused = [place.name for place in dataset.places.backdrop] if dataset.places else []
    for title, items in (
        ("nodes without a place", dataset.unplaced),
        ("places that are not in the data", unused),
    ):
        if len(items) > 12:
            listed = escape(", ".join(items[:_MOST_LISTED]))
            if len(items) > _MOST_LISTED:
                listed += " …"
            markup += f"<details><summary>All {len(items):,} {title}</summary>{listed}</details>"
    return f'<div class="receipt">{markup}</div>'
