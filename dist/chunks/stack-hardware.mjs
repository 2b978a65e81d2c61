import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

// src/stack/hardware.ts
var CHIPS = ["310p", "310b", "910", "910b", "a3", "950"];
var CHIP_ALIASES = { a2: "910b", "910a": "910", "910c": "a3", a5: "950" };
var ARCHES = ["aarch64", "x86_64"];
var ARCH_ALIASES = { arm64: "aarch64", amd64: "x86_64", x64: "x86_64" };
function hostArch() {
  return process.arch === "arm64" ? "aarch64" : "x86_64";
}
var DEVICES = ["npu", "cpu"];

export {
  CHIPS,
  CHIP_ALIASES,
  ARCHES,
  ARCH_ALIASES,
  hostArch,
  DEVICES
};
