"""Saved runs: one zip archive of `run.json` and NumPy arrays, with the data inside."""

import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from shapely.errors import ShapelyError

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.exports.saved import format_1, format_2, packing
from explorer.exports.saved.packing_regions import pack_hierarchy, unpack_hierarchy
from explorer.reading.file import File
from explorer.region_calls import hierarchy_to_save
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.rule import Rule
from explorer.trees.genetic.own_operators import Crossover, Mutation, Selection, require_operator
from explorer.trees.run import Run
from explorer.trees.scoring.criteria import Criterion
from explorer.writing import Content, write_files

SAVED_NAME = "run.hierarchy"
_FORMAT, _VERSION, _INDEX = "hierarchy-explorer run", 3, "run.json"
_DAMAGE = (
    ValueError, LookupError, TypeError, AttributeError, ArithmeticError, EOFError, RuntimeError,
    MemoryError, ShapelyError, zipfile.BadZipFile, zlib.error,
)  # fmt: skip


def save(
    result: Run | Hierarchy | Partition, path: str | Path, k: int | Sequence[int] | None = None
) -> None:
    """Write a run or a hierarchy to one file, with its data inside.

    The file is written whole or not at all. Your own criterion and operators are not saved, nor are
    a graph's attributes. Nodes are saved if they are numbers, text or tuples of those; other nodes
    reopen as their text ids.

    Parameters
    ----------
    result : Run, Hierarchy or Partition
        What to save. A cut is saved as its hierarchy, with its regions, edits, names, captions and
        comparison; `cut_regions` of the reopened hierarchy gives it again. The fits of periods
        that `track_regions` has made are saved too.
    path : str or path
        The file, whose usual suffix is `.hierarchy`.
    k : int or sequence of int, optional
        For a hierarchy, the numbers of regions to keep as its `outputs.k`. It reopens on the first.

    Examples
    --------
    >>> import tempfile
    >>> import explorer as ex
    >>> run = ex.evolve(ex.load("florentine"), method="paper", generations=3)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     ex.save(run, f"{folder}/families.hierarchy")
    """
    target = Path(path).expanduser()
    write_files(target.parent, {target.name: saved_content(result, k)})


def saved_content(
    result: Run | Hierarchy | Partition, k: int | Sequence[int] | None = None
) -> Content:
    """A run of trees ignores `k`."""
    if isinstance(result, Partition):
        result = hierarchy_to_save(result)
    if isinstance(result, Hierarchy) and k is not None:
        result = result.with_outputs(k=k, level=None, **vars(Rule()))
    if not isinstance(result, Run | Hierarchy):
        raise TypeError(f"Cannot save a {type(result).__name__}; try explorer.export.")
    arrays: packing.Arrays = {}
    index: dict[str, Any] = {
        "format": _FORMAT,
        "version": _VERSION,
        "written_by": version("hierarchy-explorer"),
        "data": packing.pack_dataset(result.dataset, arrays),
    }
    if isinstance(result, Run):
        index["trees"] = packing.pack_run(result, arrays)
    else:
        index["regions"] = pack_hierarchy(result, arrays)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:

        def add(name: str, data: bytes) -> None:  # without a date, equal runs give equal files
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 3)

        add(_INDEX, json.dumps(index, allow_nan=False).encode())
        for name, array in arrays.items():
            np.save(content := io.BytesIO(), array, allow_pickle=False)
            add(f"{name}.npy", content.getvalue())
    return Content(packed.getvalue())


def is_saved_run(file: File) -> bool:
    return file.suffix == Path(SAVED_NAME).suffix or _INDEX in file.members


def reopen(
    source: str | Path | File,
    data: Dataset | None = None,
    criterion: Criterion | None = None,
    *,
    selection: Selection | None = None,
    crossover: Crossover | None = None,
    mutation: Mutation | None = None,
) -> Run | Hierarchy:
    """Open a saved run or hierarchy.

    Parameters
    ----------
    source : str or path
        A file from `save`, or a folder that a command wrote.
    data : Dataset, optional
        Data that the result must have been made on. The result gets its nodes and attributes.
    criterion : Criterion, optional
        Your own criterion, if the run had one. It is needed only to breed again.
    selection, crossover, mutation : callable, optional
        Your own operators, if the run had any. They too are needed only to breed again.

    Returns
    -------
    Run or Hierarchy
        The result as it was saved.

    Examples
    --------
    >>> import tempfile
    >>> import explorer as ex
    >>> run = ex.evolve(ex.load("florentine"), method="paper", generations=3)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     ex.save(run, f"{folder}/families.hierarchy")
    ...     ex.reopen(f"{folder}/families.hierarchy").history.equals(run.history)
    True
    """
    operators = {"selection": selection, "crossover": crossover, "mutation": mutation}
    for role, operator in operators.items():
        if operator is not None:
            require_operator(role, operator)
    code = {"criterion": criterion, **operators}
    if isinstance(source, File):
        name, stream = source.name, io.BytesIO(source.data)
        _ = source.members  # holds an upload to the limit once it is unpacked
    else:
        path = Path(source).expanduser()
        path = path / SAVED_NAME if path.is_dir() else path
        if not path.is_file():
            raise ExplorerError(f"There is no saved run {str(path)!r}.")
        name, stream = path.name, io.BytesIO(path.read_bytes())
    if not zipfile.is_zipfile(stream):
        raise ExplorerError(f"{name} is damaged, or is not a saved run such as {SAVED_NAME}.")
    try:
        with zipfile.ZipFile(stream) as archive:
            index = json.loads(archive.read(_INDEX))
            if index["format"] != _FORMAT:
                raise ValueError("another program wrote it")
            is_newer = index["version"] > _VERSION
            if not is_newer:
                arrays = {
                    member.removesuffix(".npy"): np.load(io.BytesIO(archive.read(member)))
                    for member in archive.namelist()
                    if member.endswith(".npy")
                }
                dataset = packing.unpack_dataset(index["data"], arrays)
                is_same = data is None or data.checksum == dataset.checksum
                if index["version"] == 1:
                    dataset = format_1.migrated(index, dataset)
                    is_same = data is None or format_1.is_same_data(dataset, data)
                if index["version"] == 2:
                    is_same = data is None or format_2.is_same_data(dataset, data)
                if index["version"] <= 2:
                    dataset = format_2.migrated(index, dataset)
                if is_same and "trees" in index:
                    return packing.unpack_run(index["trees"], arrays, data or dataset, code)
                if is_same:
                    if data is not None:
                        dataset = dataset.with_originals(data.flows.originals)
                    return unpack_hierarchy(index["regions"], arrays, dataset)
    except _DAMAGE as error:
        raise ExplorerError(f"{name} is damaged, or is not a saved run: {error}") from None
    if is_newer:
        raise ExplorerError(f"{name} was saved by a later Hierarchy Explorer. Upgrade to open it.")
    raise ExplorerError(f"{name} was made on other data: the checksums differ.")
