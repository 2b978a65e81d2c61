import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  currentLease,
  freePort,
  isPortFree
} from "./system-ports.mjs";
import {
  installedPackages
} from "./python-packages.mjs";
import {
  Failure
} from "./system-failure.mjs";
import {
  isFile
} from "./system-files.mjs";

// src/train/required.ts
import { join } from "node:path";
function requirePackage(python, name, fix) {
  const isOnPath = python.importPaths.some((folder) => isFile(join(folder, name, "__init__.py")));
  if (isOnPath || installedPackages(python).has(name.replaceAll("_", "-"))) return;
  throw new Failure(`The step needs ${name}, which is not installed for ${python.executable}.`, {
    cause: "package-missing",
    blame: "environment",
    fix,
    retry: false
  });
}

// src/train/torchrun.ts
async function chooseMasterPort() {
  const leased = currentLease()?.masterPort;
  return leased !== void 0 && await isPortFree(leased) ? leased : freePort();
}
async function meetingPlace({ topology }, { cluster }) {
  return {
    MASTER_ADDR: cluster.headAddress,
    MASTER_PORT: String(await cluster.agree("master-port", chooseMasterPort)),
    NNODES: String(topology.nodes),
    NODE_RANK: String(topology.rank)
  };
}
function alsoForTorchrun(variables) {
  return {
    ...variables,
    ...Object.fromEntries(Object.entries(variables).map(([name, value]) => [`PET_${name}`, value]))
  };
}

export {
  requirePackage,
  meetingPlace,
  alsoForTorchrun
};
