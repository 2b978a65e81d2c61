"""Imports modules in turn, and stops at the first that fails. Usage: import_modules.py REPORT REQUEST_JSON"""

from __future__ import annotations

import gc
import importlib.util
import json
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any


def main(report_file: str, request: dict[str, Any]) -> None:
    report: dict[str, Any] = {"imported": []}

    def save(**facts: Any) -> None:
        Path(report_file).write_text(json.dumps({**report, **facts}))

    # Imports make millions of objects that stay, and searching those for garbage takes a good part of their time.
    gc.disable()
    if request.get("hidesTorchNpu"):
        sys.modules["torch_npu"] = None  # type: ignore[assignment]
    for entry in request["modules"]:
        name, _, attribute = entry.partition(":")
        if request.get("skipsAbsent") and importlib.util.find_spec(name.split(".")[0]) is None:
            continue
        save(failed=name)  # a bad library can crash the interpreter
        try:
            module = importlib.import_module(name)
            if attribute:
                getattr(module, attribute, None)
        except Exception as error:
            missing = error.name if isinstance(error, ModuleNotFoundError) else None
            save(failed=name, error=f"{type(error).__name__}: {error}", trace=traceback.format_exc(), missing=missing)
            raise
        if name == "torch" and hasattr(module, "compiled_with_cxx11_abi"):
            report["torchAbi"] = int(module.compiled_with_cxx11_abi())
        report["imported"].append(name)
    if "probe" in request:
        report["findings"] = runpy.run_path(request["probe"])["probe"]()
    save()
    gc.freeze()  # spares the collections at exit too


if __name__ == "__main__":
    main(sys.argv[1], json.loads(sys.argv[2]))
