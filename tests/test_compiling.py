import ast
import gc
import os
import subprocess
import sys
from pathlib import Path

import explorer as ex
from explorer.compiling import NOTICE, is_compiling
from explorer.regions import ties
from explorer.regions.modular import crossover, moves
from explorer.regions.modular import rehearsal as of_regions
from explorer.trees.genetic import rehearsal as of_trees
from explorer.trees.local_search import exchange
from explorer.trees.scoring import by_target


def test_the_first_use_says_that_it_compiles_and_the_second_does_not(tmp_path):
    program = "import gc, explorer as ex; ex.evolve(ex.load('karate')); assert gc.isenabled()"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (
        subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True)
        for _ in range(2)
    )
    assert (first.returncode, first.stderr.decode().strip()) == (0, NOTICE)
    assert (second.returncode, second.stderr) == (0, b"")


def test_a_rehearsal_compiles_for_the_types_that_real_jobs_have():
    kernels = [moves.move_subtrees, crossover._crossed, ties._best_splits, ties._flows_between]
    kernels += [exchange._sweeps, by_target._sum_shares, by_target._count_good_steps]
    ex.infer_regions(ex.load("us-county-commuting"), effort=0.01)
    ex.evolve(ex.load("les-miserables"), generations=1).summary()
    before = [list(kernel.signatures) for kernel in kernels]
    of_regions.rehearse()
    of_trees.rehearse()
    assert [kernel.signatures for kernel in kernels] == before
    assert gc.isenabled() and not is_compiling()


def test_no_inner_function_returns_an_array():
    """Its caller would free an array that it does not own."""
    returned = {
        name.id
        for path in Path(ex.__file__).parent.rglob("*.py")
        for function in ast.parse(path.read_text("utf-8")).body
        if isinstance(function, ast.FunctionDef)
        and {"inner", "inlined"} & set(map(ast.unparse, function.decorator_list))
        for name in ast.walk(function.returns)
        if isinstance(name, ast.Name)
    }
    assert returned == {"bool", "float", "int", "tuple"}
