"""Starts the step witness in each Python process of a smoke test, then hands over to the sitecustomize it hides.

Launchers and Ray start many processes that never train, so the witness is loaded only with torch's optimizers.
"""

from __future__ import annotations

import functools
import importlib
import os
import sys
from types import ModuleType

from ascend_ci_imports import after_import, load_from

HERE = os.path.dirname(os.path.abspath(__file__))
PACKAGE = "ascend_ci_witness"
# Far apart, so that no rank gets the seed that another job gives to rank 0.
SEED_STRIDE = 1_000_003
ASCEND_DETERMINISTIC_MODES = {"HCCL_DETERMINISTIC": "true", "LCCL_DETERMINISTIC": "1", "CLOSE_MATMUL_K_SHIFT": "1"}


def _load(name: str) -> ModuleType:
    if PACKAGE not in sys.modules:
        load_from([HERE], PACKAGE)  # the script may have rearranged sys.path by now
    return importlib.import_module(f"{PACKAGE}.{name}")


def _watch_children() -> None:
    for name in ("subprocess", "multiprocessing.popen_fork"):
        after_import(name, lambda module: _load("drivers").watch(module.Popen))
    original = os.system

    def system(command: str) -> object:
        try:
            drivers = _load("drivers")
        except Exception:  # as in a `__del__` while Python shuts down, when nothing can be imported
            return original(command)
        return drivers.run_in_shell(original, command)

    # `Pool.map(os.system, commands)` pickles it by this name.
    system.__module__, system.__qualname__ = "os", "system"
    vars(os)["system"] = system


def _announce_test_runner(runner: str, owner: type, method: str) -> None:
    """Sets a variable once that method runs. Tests may train in child processes, which inherit it."""
    original = getattr(owner, method)

    def announce(*args: object, **kwargs: object) -> object:
        os.environ.setdefault("ASCEND_CI_TEST_RUNNER", runner)
        return original(*args, **kwargs)

    setattr(owner, method, announce)


def _seed_of_rank(seed: int, rank: int) -> int:
    """Unseeded ranks draw other numbers than each other, and a missing all-reduce shows only if seeded ones do too."""
    return seed if os.environ.get("ASCEND_CI_WITNESS_SEEDS_ALIKE") else (seed + rank * SEED_STRIDE) % 2**32


def _seed_torch_once_rank_is_known(torch: ModuleType, seed: int) -> None:
    """For a process that was spawned without a RANK, and learns it only as it joins its group."""
    if not torch.distributed.is_available():
        return
    set_seed, join = torch.manual_seed, torch.distributed.init_process_group
    own_seeds: list[int] = []

    @functools.wraps(set_seed)
    def manual_seed(seed: int) -> object:
        own_seeds.append(seed)
        return set_seed(seed)

    @functools.wraps(join)
    def init_process_group(*args: object, **kwargs: object) -> None:
        join(*args, **kwargs)
        rank_seed = _seed_of_rank(seed, torch.distributed.get_rank())
        if not own_seeds and torch.initial_seed() == seed != rank_seed:
            set_seed(rank_seed)

    torch.distributed.init_process_group = init_process_group
    vars(torch)["manual_seed"] = vars(torch.random)["manual_seed"] = manual_seed


def _seed_generators(job_seed: int) -> None:
    """Each generator is seeded as it is imported, so a seed that the script sets itself comes later, and wins."""
    rank = os.environ.get("RANK", "")
    seed = _seed_of_rank(job_seed, int(rank) if rank.isdigit() else 0)
    for name, value in ASCEND_DETERMINISTIC_MODES.items():
        os.environ.setdefault(name, value)
    after_import("random", lambda random: random.seed(seed))
    after_import("numpy.random", lambda random: random.seed(seed))
    after_import("torch", lambda torch: torch.manual_seed(seed))
    after_import("torch_npu", lambda torch_npu: torch_npu.npu.manual_seed_all(seed))
    if seed == job_seed:
        after_import("torch", lambda torch: _seed_torch_once_rank_is_known(torch, seed))


def _watch_imports(settings: str) -> None:
    after_import("torch.optim.optimizer", lambda _: _load("witness").watch(settings))
    # The earliest calls, since a conftest.py, a test module or setUpClass() may train before any test starts.
    after_import("_pytest.config", lambda config: _announce_test_runner("pytest", config.Config, "__init__"))
    after_import("unittest.main", lambda main: _announce_test_runner("unittest", main.TestProgram, "__init__"))
    after_import("unittest.suite", lambda suite: _announce_test_runner("unittest", suite.TestSuite, "run"))
    after_import("unittest.result", lambda result: _announce_test_runner("unittest", result.TestResult, "startTest"))
    if os.environ.get("ASCEND_CI_KEPT_EXIT_CODE"):
        _watch_children()
    if os.environ.get("ASCEND_CI_WITNESS_SEED"):
        _seed_generators(int(os.environ["ASCEND_CI_WITNESS_SEED"]))


if os.environ.get("ASCEND_CI_WITNESS"):
    _watch_imports(os.environ["ASCEND_CI_WITNESS"])
load_from([entry for entry in sys.path if not os.path.isdir(os.path.join(entry, PACKAGE))], "sitecustomize")
