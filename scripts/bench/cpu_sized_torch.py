"""Packs the NPU simulation's torch as a wheel of the CPU build's size, since PyPI has no CPU build.

Usage: cpu_sized_torch.py SIMULATION_WHEELS OUT

    OUT/wheels   the simulation's wheels, with every file of torch in its wheel except for CUDA's libraries
    OUT/cuda     links to those libraries, for LD_LIBRARY_PATH
"""

import base64
import hashlib
import re
import shutil
import sys
import zipfile
from pathlib import Path

FOR_CUDA = re.compile(r"^nvidia/|^torch/lib/.*(cuda|nvshmem|nvrtc|cusparse)")


def main(simulation_wheels: Path, out: Path) -> None:
    shutil.copytree(simulation_wheels, out / "wheels")
    (out / "cuda").mkdir()
    wheel_file = next(out.glob("wheels/torch-*.whl"))
    with zipfile.ZipFile(wheel_file) as small:
        tree = Path(small.read("torch.pth").decode().strip())
        files = {name: small.read(name) for name in small.namelist() if ".dist-info/" in name}
    record = next(name for name in files if name.endswith("/RECORD"))
    del files[record]
    for path in tree.rglob("*"):
        name = str(path.relative_to(tree))
        if path.is_file() and "__pycache__" not in name:
            if not FOR_CUDA.search(name):
                files[name] = path.read_bytes()
            elif ".so" in path.name:
                (out / "cuda" / path.name).symlink_to(path)
    rows = [f"{record},,"]
    with zipfile.ZipFile(wheel_file, "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name.startswith("torch/bin/") else 0o100644) << 16
            wheel.writestr(entry, content)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
            rows.append(f"{name},sha256={digest},{len(content)}")
        wheel.writestr(record, "\n".join(rows) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
