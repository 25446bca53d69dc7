"""The tables beside the links: places, groups, edges to keep and visits. They share one reader."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from explorer.errors import Answer, Undecided
from explorer.reading.file import File
from explorer.reading.ids import spelled
from explorer.reading.options import ReadOptions
from explorer.reading.proposing.layout import columns_of
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.delimited import read_delimited
from explorer.reading.tables.parquet import read_parquet
from explorer.reading.tables.table import Table
from explorer.reading.tables.where import passing_all
from explorer.reading.tables.workbook import read_sheets


def tables_in(file: File, options: ReadOptions) -> dict[str, Table]:
    """A workbook's sheets by their names, or any other file's one table by the empty name."""
    if file.is_workbook:
        return read_sheets(file)
    return {"": read_parquet(file) if file.is_parquet else read_delimited(file, options)}


def side_tables(file: File, options: ReadOptions) -> dict[str, Table]:
    """The tables that the options `member` and `sheet` leave."""
    proposal, file = Proposal(file.name, options), file.gunzipped()
    with proposal.settling():
        if file.members and not file.is_workbook:
            file = file.member(proposal.choose("member", file.members)).gunzipped()
        tables = tables_in(file, options)
        if options.sheet is not None:
            tables = {options.sheet: tables[proposal.choose("sheet", list(tables))]}
    return tables


def side_columns(
    table: Table,
    options: ReadOptions,
    is_known: Callable[[list[str]], bool],
    is_node: Callable[[str], bool] | None = None,
) -> Columns:
    """The rows that the options keep. `is_known` tells a header, and `is_node` a row of data."""
    columns = columns_of(table, Proposal(table.name, options), is_known, is_node)
    if options.where:
        columns = replace(columns, table=columns.table.take(passing_all(columns, options)))
    if options.id_before or options.id_after or options.alias:
        cut = replace(columns.table, clean=lambda cell: spelled(table.clean(cell), options))
        columns = replace(columns, table=cut)
    return columns


@contextmanager
def about_side_file(role: str) -> Iterator[None]:
    """Turn the answers to a side file's questions into values of the option `side_option`."""
    try:
        yield
    except Undecided as undecided:
        questions = []
        for question in undecided.questions:
            answers = [
                Answer(label, tuple(("side_option", f"{role}.{a}={b}") for a, b in options))
                for label, options in question.answers
            ]
            advice = f"{question.advice} Give that as side_option, in the form {role}.OPTION=VALUE."
            cause = f"For the {role}: {question.cause}"
            questions.append(question._replace(cause=cause, advice=advice, answers=answers))
        raise Undecided(undecided.title, questions, undecided.columns) from None
