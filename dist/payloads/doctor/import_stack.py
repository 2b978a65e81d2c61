"""Imports the given modules in turn, those that exist. It stops at the first that fails."""

from __future__ import annotations

import importlib
import json
import sys
import traceback
from importlib import util
from pathlib import Path


def main(report_file: str, *names: str) -> None:
    imported: list[str] = []
    report: dict[str, object] = {"imported": imported}
    for name in names:
        module_name, _, attribute = name.partition(":")
        if util.find_spec(module_name.split(".")[0]) is None:
            continue
        # Written first, since a bad library can crash the interpreter.
        Path(report_file).write_text(json.dumps({**report, "failed": module_name}))
        try:
            module = importlib.import_module(module_name)
            if attribute:
                # Some packages load most of themselves on first use.
                getattr(module, attribute, None)
        except Exception:
            Path(report_file).write_text(json.dumps({**report, "failed": module_name, "error": traceback.format_exc()}))
            raise
        if module_name == "torch" and hasattr(module, "compiled_with_cxx11_abi"):
            report["torchAbi"] = int(module.compiled_with_cxx11_abi())
        imported.append(module_name)
    Path(report_file).write_text(json.dumps(report))


if __name__ == "__main__":
    main(*sys.argv[1:])
