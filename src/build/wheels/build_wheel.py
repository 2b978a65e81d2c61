"""Builds the setuptools project in the current folder into a wheel.

Usage: build_wheel.py OUTPUT_FOLDER [NATIVE_OUTPUTS_ZIP]

Given the native outputs of an earlier build, it unpacks them in place of compiling. All else, the Python files and
the metadata included, still comes from the project's own setup.py.
"""

from __future__ import annotations

import os
import sys
import zipfile
from typing import Any

import setuptools
from setuptools import build_meta
from setuptools.command.build_ext import build_ext


def unpack_instead_of_compiling(native_outputs: str) -> None:
    class Unpack(build_ext):
        def run(self) -> None:
            with zipfile.ZipFile(native_outputs) as archive:
                for member in archive.infolist():
                    # What build_py has just generated, such as the version file, is newer than the saved copy.
                    if not os.path.exists(os.path.join(self.build_lib, member.filename)):
                        os.chmod(archive.extract(member, self.build_lib), member.external_attr >> 16 & 0o777 | 0o600)

    original_setup = setuptools.setup

    def setup(**options: Any) -> Any:
        return original_setup(**{**options, "cmdclass": {**options.get("cmdclass", {}), "build_ext": Unpack}})

    setuptools.setup = setup


if __name__ == "__main__":
    output_folder, *saved = sys.argv[1:]
    if saved:
        unpack_instead_of_compiling(saved[0])
    build_meta.build_wheel(output_folder)
