import sys
from pathlib import Path

import torch
from setuptools import Extension, __version__, setup

print(f"Building with setuptools {__version__} for torch {torch.__version__}")
# As upstream, it takes torch's headers from the interpreter's own site-packages, wherever torch was imported from.
assert Path(sys.prefix, "lib/python{}.{}/site-packages/torch".format(*sys.version_info)).is_dir()
sys.argv.remove("--cpp_ext")
setup(
    name="apex",
    # setuptools 66 refuses the first spelling, and Python 3.12 cannot run an older setuptools.
    version="0.1-ascend" if sys.version_info < (3, 12) else "0.1+ascend",
    packages=["apex"],
    ext_modules=[Extension("apex_C", ["csrc/flatten.cpp"]), Extension("change_data_ptr", ["csrc/change_dataptr.cpp"])],
)
