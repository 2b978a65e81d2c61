import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

// src/stack/stack.ts
var FRAMEWORKS = ["torch", "colossalai", "verl", "mindspeed-rl"];
var GRADES = ["paired", "attested", "compatible", "unverified", "impossible"];
function isSound({ grade }) {
  return grade !== "unverified" && grade !== "impossible";
}
function describeStack(stack) {
  return [
    `CANN ${stack.cann}, torch ${stack.torch}, torch_npu ${stack.torchNpu}, Python ${stack.python}`,
    stack.vllmAscend && `vllm-ascend ${stack.vllmAscend}`,
    stack.frameworkVersion && `${stack.framework} ${stack.frameworkVersion}`
  ].filter(Boolean).join(", ");
}

export {
  FRAMEWORKS,
  GRADES,
  isSound,
  describeStack
};
