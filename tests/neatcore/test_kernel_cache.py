import shutil
import sys
from pathlib import Path
from types import FunctionType

import numba
import pytest
from numba.core.dispatcher import Dispatcher

from neatcore import Run, evolve, jit, kernel_cache, warm_up
from tests.neatcore.specimens import finished, plan


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy of the sources to edit, with an empty cache beside it."""
    copy = tmp_path / "neatcore"
    source = Path(kernel_cache.__file__).parent
    shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(kernel_cache, "__file__", str(copy / "kernel_cache.py"))
    monkeypatch.setattr(kernel_cache, "user_cache_path", lambda name: tmp_path / "cache" / name)
    for module in (kernel_cache, jit):
        monkeypatch.setattr(module, "cache_folder", folder)
    return copy


folder = kernel_cache.cache_folder.__wrapped__


def edit_moves_the_cache(file):
    before = folder()
    file.write_text(file.read_text(encoding="utf-8") + "# An edit.\n", encoding="utf-8")
    return folder() != before


def test_an_edit_to_any_file_that_kernels_draw_on_starts_a_new_cache(package):
    files = ["genome/order.py", "network/fastmath.py", "jit.py", "activations.py", "settings.py"]
    assert [name for name in files if not edit_moves_the_cache(package / name)] == []


def test_an_edit_to_the_kernels_shared_records_starts_a_new_cache(package):
    assert edit_moves_the_cache(package / "evolution/state.py")


def test_an_edit_to_plain_python_keeps_the_cache(package):
    assert not edit_moves_the_cache(package / "spec.py")


def test_another_processor_has_a_cache_of_its_own(package, monkeypatch):
    before = folder()
    monkeypatch.setattr(kernel_cache, "processor", lambda: "another")
    assert folder() != before


def double(x):
    return 2 * x


def test_a_kernel_is_cached_in_the_keyed_folder_and_other_numba_code_is_left_alone(package):
    theirs = numba.config.CACHE_DIR
    assert jit.kernel(double)(21) == 42
    assert list(folder().rglob("*double*.nbi"))
    assert theirs == numba.config.CACHE_DIR
    assert not kernel_cache.is_warm()
    kernel_cache.mark_warm()
    assert kernel_cache.is_warm()


def test_kernels_work_without_a_writable_cache(package, tmp_path):
    (tmp_path / "cache").write_text("A file stands where the folder would be.")
    kernel = jit.kernel(double)
    kernel_cache.mark_warm()
    assert kernel(21) == 42
    assert (folder(), kernel.stats.cache_path, kernel_cache.is_warm()) == (None, None, False)


def test_each_kernel_is_compiled_once_for_all_tasks_methods_and_resumed_runs(monkeypatch):
    """Frequent kernels rely on it, so here they too look up the types of every call."""
    warm_up()
    kernels = set()
    for module in [module for name, module in sys.modules.items() if name.startswith("neatcore.")]:
        for name, value in list(vars(module).items()):
            if isinstance(value, FunctionType):
                value = getattr(value, "__wrapped__", None)
            if isinstance(value, Dispatcher) and value.stats.cache_path:
                monkeypatch.setattr(module, name, value)
                kernels.add(value)
    assert {"step_once", "_breed"} <= {kernel.__name__ for kernel in kernels}
    warm_up()
    evolve(lambda network: network.activate([1, 0])[0], 2, 1, max_generations=3)
    evolve("noisy-xor", samples=100_000, threads=2, max_evaluations=30)
    for task in ("xor", "single-pole", "double-pole-no-velocity", "monks", "parity"):
        for method in ("fs-neat", "adaptive"):
            saved = finished(task, method, population_size=8, max_evaluations=30).checkpoint()
            run = Run.restore(saved, plan(task, method, population_size=8, max_evaluations=60))
            run.advance()
            run.result()
    assert {kernel: kernel.signatures for kernel in kernels if len(kernel.signatures) != 1} == {}
