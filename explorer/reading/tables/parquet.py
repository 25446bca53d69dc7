"""From a Parquet file to a table."""

import io
from typing import Any

import pandas as pd

from explorer.errors import ExplorerError
from explorer.reading.file import File
from explorer.reading.tables.delimited import MOST_CELLS
from explorer.reading.tables.table import Table


def read_parquet(file: File) -> Table:
    return Table.of_frame(file.name, frame_of_arrow(arrow_table(file)))


def frame_of_arrow(table: Any) -> pd.DataFrame:
    """Convert a table of Arrow or polars. By default, one null would round 64-bit ids to floats."""
    import pyarrow

    exact = {pyarrow.int64(): pd.Int64Dtype(), pyarrow.uint64(): pd.UInt64Dtype()}
    return table.to_pandas(types_mapper=exact.get)


def arrow_table(file: File) -> Any:
    import pyarrow
    import pyarrow.parquet

    try:
        parquet = pyarrow.parquet.ParquetFile(io.BytesIO(file.data))
        rows, columns = parquet.metadata.num_rows, parquet.metadata.num_columns
        if rows * columns > MOST_CELLS:
            raise ExplorerError(
                f"{file.name} has {rows:,} rows of {columns:,} cells, past the limit of "
                f"{MOST_CELLS:,}."
            )
        return parquet.read()
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise ExplorerError(f"{file.name} cannot be read as Parquet: {error}") from None
