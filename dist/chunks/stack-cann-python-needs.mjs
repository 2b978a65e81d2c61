import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

// src/stack/cann-python-needs.ts
var TORCH_NPU_NEEDS = ["numpy", "pyyaml"];
var SEEN_TO_FAIL_WITHOUT = ["attrs", "decorator", "psutil", "scipy", "sympy"];
var CANN_NEEDS = [...SEEN_TO_FAIL_WITHOUT, "absl-py", "cffi", "pathlib2", "protobuf", "requests"].sort();
var INDISPENSABLE_NEEDS = [...TORCH_NPU_NEEDS, ...SEEN_TO_FAIL_WITHOUT];
var INSTALL_ALL_NEEDS = `pip install ${[...TORCH_NPU_NEEDS, ...CANN_NEEDS].join(" ")}`;

export {
  CANN_NEEDS,
  INDISPENSABLE_NEEDS,
  INSTALL_ALL_NEEDS
};
