"""Composes a Hydra config as its trainer will, without importing the trainer.

Usage: compose.py REPORT_FILE FOLDER NAME [OVERRIDE...]. FOLDER may be written as `package:path/inside`.
"""

from __future__ import annotations

import importlib.util
import json
import math
import os
import sys
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_dir
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException


def find_folder(written: str) -> str:
    if os.path.isabs(written):
        return written
    package, _, inside = written.partition(":")
    spec: Any = importlib.util.find_spec(package)
    return str(Path(spec.origin).absolute().parent / inside)


def flatten(node: Any, prefix: str = "") -> dict[str, Any]:
    if not isinstance(node, dict):
        is_beyond_json = isinstance(node, float) and not math.isfinite(node)
        return {prefix[:-1]: None if is_beyond_json else node}
    return {key: value for name, child in node.items() for key, value in flatten(child, f"{prefix}{name}.").items()}


def main(folder: str, name: str, *overrides: str) -> dict[str, Any]:
    report: dict[str, Any] = {}
    with initialize_config_dir(find_folder(folder), version_base=None):
        try:
            search_path = [override for override in overrides if override.startswith("hydra.searchpath=")]
            report["known"] = list(flatten(OmegaConf.to_container(compose(name, search_path))))
            config = compose(name, list(overrides))
        except (HydraException, OmegaConfBaseException) as error:
            return {**report, "problem": str(error)}
    return {**report, "values": flatten(OmegaConf.to_container(config))}


if __name__ == "__main__":
    sys.path[0] = os.getcwd()  # as under `python -m`
    Path(sys.argv[1]).write_text(json.dumps(main(*sys.argv[2:])))
