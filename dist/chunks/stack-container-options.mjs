import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

// src/stack/container-options.ts
var DRIVER_FILES = [
  "/usr/local/dcmi",
  "/usr/local/bin/npu-smi",
  "/usr/local/Ascend/driver/lib64",
  "/usr/local/Ascend/driver/version.info",
  "/etc/ascend_install.info"
];
function sharedDeviceNodes(chip) {
  const names = chip === "950" ? ["hisi_hdc", "ummu", "uburma"] : ["devmm_svm", "hisi_hdc"];
  return ["davinci_manager", ...names].map((name) => `/dev/${name}`);
}
function containerOptions(chip, deviceIds) {
  const nodes = [...deviceIds.map((id) => `/dev/davinci${id}`), ...sharedDeviceNodes(chip)];
  return [
    ...nodes.map((node) => `--device ${node}`),
    ...DRIVER_FILES.map((path) => `--volume ${path}:${path}:ro`),
    // Docker's 64 MB is too little for data loaders and Ray.
    "--shm-size 16g"
  ].join(" ");
}

export {
  sharedDeviceNodes,
  containerOptions
};
