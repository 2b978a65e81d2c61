import { buildWheel, type WheelSpec } from './wheels.ts';

/** What torch_npu and CANN import without declaring it. */
const UNDECLARED = 'pyyaml setuptools decorator sympy cffi protobuf attrs pathlib2 scipy requests psutil absl-py';

// Enough of a tensor for the operator check. It computes with lists and says nothing about training.
const TORCH = `
import os

__version__ = "VERSION"
float32 = float16 = None


class _C:
    _GLIBCXX_USE_CXX11_ABI = True


def compiled_with_cxx11_abi():
    return _C._GLIBCXX_USE_CXX11_ABI


class Device(str):
    type = property(lambda self: self.split(":")[0])


class Tensor:
    def __init__(self, values, device):
        self.values, self.device = values, Device(device)

    def to(self, device):
        return Tensor(self.values, "cpu" if os.environ.get("STAND_IN_NPU") == "stays-on-cpu" else device)

    def cpu(self):
        return Tensor(self.values, "cpu")

    def tolist(self):
        return self.values

    def __matmul__(self, other):
        fault = os.environ.get("STAND_IN_NPU")
        if fault == "aborts":
            os.abort()
        if fault == "raises":
            raise RuntimeError("EH9999 Inner Error: init env failed, error code is 500001")
        scale = 0 if fault == "wrong-result" else 1
        columns = list(zip(*other.values))
        return Tensor([[scale * sum(a * b for a, b in zip(r, c)) for c in columns] for r in self.values], self.device)


def tensor(values, dtype=None):
    return Tensor(values, "cpu")
`;

const TORCH_NPU = `
import os

import torch

__version__ = "VERSION"
if "ASCEND_HOME_PATH" not in os.environ:
    print("Warning : ASCEND_HOME_PATH environment variable is not set.")
if os.environ.get("STAND_IN_IMPORT_ERROR"):
    raise ImportError(os.environ["STAND_IN_IMPORT_ERROR"])


class npu:
    device_count = staticmethod(lambda: int(os.environ.get("STAND_IN_NPU_COUNT", "0")))
    is_available = staticmethod(lambda: npu.device_count() > 0)
    get_device_name = staticmethod(lambda index=0: "Ascend910B4")


torch.npu = npu
`;

/** A tiny torch for install and probe tests. */
export function standInTorch(version: string, requires: string[] = []): WheelSpec {
  return { name: 'torch', version, requires, files: { 'torch/__init__.py': TORCH.replace('VERSION', version) } };
}

/**
 * A thin torch_npu for version and availability probes, beside the real torch or the stand-in. Variables steer it:
 * STAND_IN_NPU_COUNT (default 0), STAND_IN_IMPORT_ERROR (a message) and, with the stand-in torch, STAND_IN_NPU
 * (`wrong-result`, `stays-on-cpu`, `raises`, `aborts`).
 */
export function standInTorchNpu(version: string, requires: string[] = []): WheelSpec {
  const files = { 'torch_npu/__init__.py': TORCH_NPU.replace('VERSION', version) };
  return { name: 'torch-npu', version, requires, files };
}

/** Fills a folder with stand-ins for everything but torch and torch_npu that `setup-torch-npu` installs. */
export function buildUndeclaredNeeds(folder: string): void {
  for (const name of UNDECLARED.split(' ')) buildWheel(folder, { name, version: '1.0' });
  for (const version of ['1.26.4', '2.3.0']) buildWheel(folder, { name: 'numpy', version });
}

/** Fills a folder with a whole stand-in stack, so that it can serve as the only index. */
export function buildStandInStack(folder: string, torch = '2.9.0', torchNpu = '2.9.0.post6'): void {
  buildWheel(folder, standInTorch(`${torch}+cpu`));
  buildWheel(folder, standInTorchNpu(torchNpu, [`torch==${torch}+cpu`]));
  buildUndeclaredNeeds(folder);
}
