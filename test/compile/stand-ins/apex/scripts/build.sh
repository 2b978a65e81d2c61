#!/bin/bash
# The habits of Ascend's script: a list of Pythons, a clone from a fixed address that fails the second time, a patch.
set -e
SUPPORTED_PY_VERSION=(3.8 3.9 3.10 3.11 3.12 3.13 3.14)
version=${1#--python=}
[[ " ${SUPPORTED_PY_VERSION[*]} " == *" $version "* ]]
echo "build $version" >>"$STAND_IN_JOURNAL"
cd "$(dirname "$0")/.."
git clone https://github.com/NVIDIA/apex.git
cd apex
patch -p1 <../patch/npu.patch
cp -r ../src/* .
"python$version" setup.py --cpp_ext bdist_wheel
