import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  Failure
} from "./system-failure.mjs";

// src/npu/visible-devices.ts
var VISIBLE_DEVICES = "ASCEND_RT_VISIBLE_DEVICES";
function visibleIds(written, present) {
  if (written === void 0) return [...present];
  const refuse = (problem, fix) => new Failure(`${VISIBLE_DEVICES} is ${JSON.stringify(written)}: ${problem}.`, {
    cause: "invalid-device-id",
    blame: "environment",
    fix,
    retry: false
  });
  const choices = `Choose from ${present.join(",")}, or unset the variable to use them all.`;
  if (written === "") throw refuse('CANN takes an empty value as an error, not as "all devices"', choices);
  if (!/^\d+(,\d+)*$/.test(written)) {
    throw refuse("CANN reads only ids separated by commas, with no spaces or ranges", choices);
  }
  const ids = written.split(",").map(Number);
  const absent = ids.filter((id) => !present.includes(id));
  if (absent.length > 0) {
    throw refuse(
      `there is no device ${absent.join(" or ")} here`,
      `These are logical ids, counted from 0 where the job runs, not the card numbers of npu-smi. ${choices}`
    );
  }
  const ordered = [...new Set(ids)].sort((a, b) => a - b);
  if (ordered.join() !== ids.join()) {
    throw refuse("CANN needs the ids in ascending order, each once", `Set it to ${ordered.join(",")}.`);
  }
  return ids;
}

// src/npu/lease-environment.ts
var LEASE_VARIABLE = "ASCEND_CI_LEASE";
var HCCL_PORTS = 32;
var OFFSETS = { hcclBase: 32, hcclHost: 32 + HCCL_PORTS, hcclDevice: 192 };
var PORTS_PER_LEASE = 256;
function leaseVariables({ deviceIds, masterPort, id }) {
  const range = (from, until) => `${masterPort + from}-${masterPort + until - 1}`;
  return {
    [VISIBLE_DEVICES]: deviceIds.join(","),
    MASTER_PORT: String(masterPort),
    HCCL_IF_BASE_PORT: String(masterPort + OFFSETS.hcclBase),
    HCCL_HOST_SOCKET_PORT_RANGE: range(OFFSETS.hcclHost, OFFSETS.hcclDevice),
    HCCL_NPU_SOCKET_PORT_RANGE: range(OFFSETS.hcclDevice, PORTS_PER_LEASE),
    [LEASE_VARIABLE]: `${deviceIds.join(",")}:${masterPort}:${id}`
  };
}
function currentLease() {
  const [, ids, port, id = ""] = /^(\d+(?:,\d+)*):(\d+):(\w+)$/.exec(process.env[LEASE_VARIABLE] ?? "") ?? [];
  return ids === void 0 ? void 0 : { deviceIds: ids.split(",").map(Number), masterPort: Number(port), id };
}

// src/system/ports.ts
import { createServer } from "node:net";
function freePort() {
  return bindBriefly(0);
}
function isPortFree(port) {
  return bindBriefly(port).then(
    () => true,
    () => false
  );
}
function bindBriefly(port) {
  return new Promise((resolve, reject) => {
    const server = createServer().once("error", reject);
    server.listen(port, () => {
      const { port: bound } = server.address();
      server.close(() => resolve(bound));
    });
  });
}

export {
  VISIBLE_DEVICES,
  visibleIds,
  HCCL_PORTS,
  PORTS_PER_LEASE,
  leaseVariables,
  currentLease,
  freePort,
  isPortFree
};
