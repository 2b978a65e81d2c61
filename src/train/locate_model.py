"""Finds a model by name: in the caches of Hugging Face and ModelScope first, then at the hubs themselves."""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import sys
from pathlib import Path
from typing import Any, Iterator

SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja", "*.tiktoken"]
# One format is enough, and a repository often has several.
WEIGHT_FORMATS = ("*.safetensors", "pytorch_model*.bin")
CLIENTS = {"huggingface": "huggingface_hub", "modelscope": "modelscope"}


def is_whole(folder: Path) -> bool:
    """A cache also holds the remains of downloads that were cut, or that fetched only the configuration."""
    if not (folder / "config.json").is_file() or not any(folder.glob("tokenizer*")):
        return False
    for name in ("model.safetensors", "pytorch_model.bin"):
        index = folder / f"{name}.index.json"
        shards = json.loads(index.read_bytes())["weight_map"].values() if index.is_file() else [name]
        if all((folder / shard).is_file() for shard in shards):
            return True
    return False


def cached(hub: str, name: str) -> Iterator[Path]:
    if hub == "modelscope":
        root = Path(os.environ.get("MODELSCOPE_CACHE") or Path.home() / ".cache/modelscope/hub")
        for layout in ("models", ".", "hub/models", "hub"):
            yield from (root / layout / spelling for spelling in (name, name.replace(".", "___")))
    elif importlib.util.find_spec("huggingface_hub"):
        config = importlib.import_module("huggingface_hub").try_to_load_from_cache(name, "config.json")
        if isinstance(config, str):
            yield Path(config).parent


def download(hub: str, name: str) -> Path:
    if importlib.util.find_spec(CLIENTS[hub]) is None:
        raise LookupError(f"the {CLIENTS[hub]} package is not installed")
    client = importlib.import_module(CLIENTS[hub])
    for weights in WEIGHT_FORMATS:
        folder = Path(client.snapshot_download(name, allow_patterns=[*SMALL_FILES, weights], ignore_patterns=["*/*"]))
        if is_whole(folder):
            return folder
    raise LookupError("no configuration, tokenizer and PyTorch weights could be fetched")


def locate(name: str, hubs: list[str]) -> dict[str, Any]:
    for hub in hubs:
        for folder in cached(hub, name):
            if is_whole(folder):
                return {"folder": str(folder), "hub": hub, "downloaded": False}
    refusals = {}
    for hub in hubs:
        try:
            return {"folder": str(download(hub, name)), "hub": hub, "downloaded": True}
        except Exception as error:  # each client has errors of its own, which change between its releases
            refusals[hub] = " ".join(str(error).split())[:300] or type(error).__name__
    return {"refusals": refusals}


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps(locate(sys.argv[2], sys.argv[3:])), encoding="utf-8")
