import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  childFailure,
  runChild
} from "./system-child-log.mjs";
import {
  describeThisJob,
  lockNote,
  probe,
  tryLock,
  withLock
} from "./system-lock.mjs";
import {
  holdForJob
} from "./system-holder.mjs";
import "./system-child-environment.mjs";
import {
  findProgram,
  isFolder,
  listFolder,
  randomId,
  readJsonIfPresent,
  readTextIfPresent,
  splitPathList
} from "./system-files.mjs";
import {
  shared,
  timeoutMinutes
} from "./commands-inputs-shared.mjs";
import {
  defineCommand,
  path,
  runnerMaySet,
  withDefault
} from "./commands-definition.mjs";
import {
  MINUTE,
  SECOND,
  formatDuration
} from "./system-units.mjs";
import "./stack-hardware.mjs";
import {
  BadInput,
  Failure,
  messageOf
} from "./system-suggest.mjs";
import "./runtime.mjs";

// src/npu/lease/reserve.ts
import { constants } from "node:os";
import { setTimeout as sleep2 } from "node:timers/promises";

// src/npu/chip-names.ts
var FAMILIES = [
  [/^310p/, "310p"],
  [/^310b/, "310b"],
  [/^910b\d|a2g3/, "910b"],
  [/^910(pro|premium)?[ab]/, "910"],
  [/^910(_93\d*)?$/, "a3"],
  [/^950|^910_95/, "950"]
];
function bareName(name) {
  return name.toLowerCase().replace(/^ascend\s*/, "");
}
function chipOfName(name) {
  if (name === "910") return "910";
  return FAMILIES.find(([pattern]) => pattern.test(bareName(name)))?.[1];
}
function chipOfDevices(devices) {
  return devices.map((device) => chipOfName(device.name)).find((chip) => chip !== void 0);
}

// src/npu/smi-table.ts
function parseSmiTable(text) {
  const rows = text.split("\n").flatMap((line) => line.trimStart().startsWith("|") ? [cellsOf(line)] : []);
  const processStart = rows.findIndex((row) => row.some((cell) => /^(Process id|No running processes)/i.test(cell)));
  const hasProcessTable = processStart >= 0;
  const processes = hasProcessTable ? rows.slice(processStart).flatMap(readProcess) : [];
  const devices = readDevices(hasProcessTable ? rows.slice(0, processStart) : rows).map((device) => ({
    ...device,
    processes: hasProcessTable ? processes.filter((process2) => isSameDie(process2, device)).length : null
  }));
  const errorCode = /\bret is (-\d+)/.exec(text)?.[1];
  return {
    // The banner's first version is the tool's own.
    driverVersion: /\bVersion: *([^\s|]+)/.exec(text)?.[1],
    devices,
    processes,
    errorCode: errorCode === void 0 ? void 0 : Number(errorCode),
    driverIncomplete: text.includes("may not be completely installed")
  };
}
function isSameDie(a, b) {
  return a.npuId === b.npuId && a.chipId === b.chipId;
}
function cellsOf(line) {
  const cells = line.trim().split("|").slice(1);
  if (cells.at(-1) === "") cells.pop();
  return cells.map((cell) => cell.trim().replace(/\s+/g, " "));
}
function readDevices(rows) {
  const secondId = rows.some((row) => /^Chip Phy-?ID/i.test(row[0] ?? "")) ? "phyId" : "logicId";
  const devices = [];
  for (const [index, row] of rows.entries()) {
    const device = readDevice(row, rows[index + 1] ?? [], secondId);
    if (device && !devices.some((seen) => isSameDie(seen, device))) devices.push(device);
  }
  return devices;
}
function readDevice(first, second, secondId) {
  const [, npuId, name] = /^(\d+) (\S*[A-Za-z].*)$/.exec(first.slice(0, -2).join(" ")) ?? [];
  const ids = /^(?:(\d+)(?: (\d+))?)?$/.exec(second.slice(0, -2).join(" ").trim());
  if (npuId === void 0 || name === void 0 || !ids || second.length !== first.length) return void 0;
  const memory = [...(second.at(-1) ?? "").matchAll(/(\d+|NA) ?\/ ?(\d+|NA)/g)].at(-1);
  return {
    npuId: Number(npuId),
    chipId: Number(ids[1] ?? 0),
    name,
    health: first.at(-2) ?? "",
    memoryUsedMb: Number(memory?.[1]) || 0,
    memoryTotalMb: Number(memory?.[2]) || 0,
    ...ids[2] === void 0 ? {} : { [secondId]: Number(ids[2]) }
  };
}
function readProcess([device = "", pid = "", name = "", memory = ""]) {
  const ids = /^(\d+)(?: (\d+))?$/.exec(device);
  if (!ids || !/^\d+$/.test(pid)) return [];
  return [
    { npuId: Number(ids[1]), chipId: Number(ids[2] ?? 0), pid: Number(pid), name, memoryMb: Number(memory) || 0 }
  ];
}

// src/npu/condition.ts
var IDLE_MEMORY_MB = { "310p": 2560, "910": 512, "910b": 4352, a3: 4352, "950": 7680 };
var IDLE_SHARE_OF_310B = 0.5;
var IDLE_SHARE_OF_UNKNOWN_CHIP = 0.1;
function fitnessOf(device) {
  const health = device.health.toLowerCase();
  if (health === "ok") return "good";
  return health === "warning" || health === "alarm" && chipOfName(device.name) === "310b" ? "doubtful" : "broken";
}
function isIdle(device) {
  return !device.processes && !holdsMemory(device);
}
function holdsMemory(device) {
  const chip = chipOfName(device.name);
  const share = chip === "310b" ? IDLE_SHARE_OF_310B : IDLE_SHARE_OF_UNKNOWN_CHIP;
  return device.memoryUsedMb > ((chip && IDLE_MEMORY_MB[chip]) ?? device.memoryTotalMb * share);
}
function labelOf(device) {
  const isOneOfSeveral = device.chipId > 0 || chipOfName(device.name) === "a3";
  return isOneOfSeveral ? `NPU ${device.npuId} chip ${device.chipId}` : `NPU ${device.npuId}`;
}
function describeUse(device, processes) {
  const users = processes.filter((process2) => isSameDie(process2, device)).map(({ name, pid }) => `${name || "a process"} (pid ${pid})`);
  const by = users.length > 0 ? users.join(", ") : "a process that is not visible from here";
  return `${device.memoryUsedMb} of ${device.memoryTotalMb} MB in use by ${by}`;
}

// src/npu/smi.ts
import { join as join2 } from "node:path";

// src/npu/driver.ts
import { join } from "node:path";
var INSTALL_INFO = "/etc/ascend_install.info";
function driverHome() {
  return join(readSetting(INSTALL_INFO, "Driver_Install_Path_Param") ?? "/usr/local/Ascend", "driver");
}
function driverLibraryFolders() {
  const lib64 = join(driverHome(), "lib64");
  return [lib64, join(lib64, "common"), join(lib64, "driver")].filter(isFolder);
}
function readSetting(file, key) {
  return new RegExp(`^${key}=(.+)$`, "m").exec(readTextIfPresent(file) ?? "")?.[1]?.trim();
}

// src/npu/smi.ts
var SMI_DEADLINE_SECONDS = 20;
function findSmi() {
  const usualFolders = ["/usr/local/bin", "/usr/local/sbin", join2(driverHome(), "tools")];
  return findProgram("npu-smi") ?? findProgram("npu-smi", usualFolders);
}
async function askSmi(args) {
  const program = findSmi();
  if (program === void 0) return void 0;
  const libraries = [...driverLibraryFolders(), ...splitPathList(process.env.LD_LIBRARY_PATH)];
  const { ok, stdout, stderr, timedOut } = await probe(program, ["info", ...args], {
    timeoutMs: SMI_DEADLINE_SECONDS * SECOND,
    env: { LD_LIBRARY_PATH: libraries.join(":") || void 0 }
  });
  return { text: `${stdout}
${stderr}`, succeeded: ok, timedOut };
}

// src/npu/smi-queries.ts
var MAP_COLUMN = /NPU ID|Slot ID|Chip Logic ID|Chip Phy-ID|Chip ID|Chip Name/g;
function parseSmiMap(text) {
  const lines = text.split("\n").map((line) => line.trim());
  const header = lines.find((line) => line.startsWith("NPU ID") && line.endsWith("Chip Name"));
  const columns = header?.match(MAP_COLUMN) ?? [];
  return lines.flatMap((line) => {
    const words = line.split(/\s+/);
    const numberUnder = (column) => {
      const word = words[columns.indexOf(column)] ?? "";
      return /^\d+$/.test(word) ? Number(word) : void 0;
    };
    const [npuId, chipId, logicId, phyId] = ["NPU ID", "Chip ID", "Chip Logic ID", "Chip Phy-ID"].map(numberUnder);
    const name = words.slice(columns.length - 1).join(" ");
    if (npuId === void 0 || chipId === void 0 || name === "" || name === "Mcu") return [];
    return [
      { npuId, chipId, ...logicId === void 0 ? {} : { logicId }, ...phyId === void 0 ? {} : { phyId }, name }
    ];
  });
}

// src/npu/inventory.ts
async function readInventory() {
  const answer = await askSmi([]);
  const table = parseSmiTable(answer === void 0 || answer.timedOut ? "" : answer.text);
  const problem = table.devices.length > 0 ? void 0 : whyNoDevices(answer, table.errorCode);
  return { ...table, chip: chipOfDevices(table.devices), problem };
}
var OCCUPIED_FIX = "A card serves one unprivileged container at a time. Stop the other container that has it, give each container its own cards, or start those that share cards with the capabilities that DCMI needs (--privileged, or --cap-add).";
function whyNoDevices(answer, errorCode) {
  const fault = (message, cause, fix, retry = false) => new Failure(message, { cause, blame: "runner", fix, retry, tail: answer?.text.trim().slice(-1e3) || void 0 });
  if (answer === void 0) {
    return fault(
      "No Ascend NPU was found: npu-smi, which comes with the driver, is not installed here.",
      "driver-libs-missing",
      "Use a runner with an Ascend card and its driver. In a container, mount them: `ascend-ci doctor` prints the options."
    );
  }
  if (answer.timedOut) {
    return fault(
      `npu-smi gave no answer in ${SMI_DEADLINE_SECONDS} seconds, which points to a hung card or driver.`,
      "driver-device-error",
      "Use another runner, and have this one's cards and driver inspected (dmesg, then a reboot).",
      true
    );
  }
  if (errorCode === -8020 || errorCode === -8005) {
    return fault(
      `npu-smi cannot open the cards (dcmi error ${errorCode}): another container holds them, and this one lacks the capabilities to share.`,
      "npu-busy-or-not-mapped",
      OCCUPIED_FIX,
      true
    );
  }
  const library = /(lib[\w.+-]+): cannot open shared object file/.exec(answer.text)?.[1];
  if (library !== void 0) {
    return fault(
      `npu-smi cannot start: the driver's ${library} is missing.`,
      "driver-libs-missing",
      "Install the driver. In a container, mount /usr/local/Ascend/driver and /usr/local/dcmi from the host."
    );
  }
  if (/permission denied|operation not permitted/i.test(answer.text)) {
    return fault(
      "npu-smi was refused access to the cards.",
      "runner-user-permissions",
      "Add the runner's user to the group that owns /dev/davinci_manager (usually HwHiAiUser) and restart the runner."
    );
  }
  if (!answer.succeeded) {
    return fault(
      `npu-smi failed${errorCode === void 0 ? "" : ` with dcmi error ${errorCode}`} and lists no NPU.`,
      "driver-device-error",
      "Run `npu-smi info` on the host. If it works there, correct the container's devices; if not, repair the driver."
    );
  }
  return fault(
    "npu-smi lists no NPU.",
    "npu-busy-or-not-mapped",
    "Use a runner that is granted a card. In a container, pass the devices: `ascend-ci doctor` prints the options."
  );
}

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
var PORTS_PER_LEASE = 4 * HCCL_PORTS;
function leaseVariables({ deviceIds, masterPort, id }) {
  const start = (part) => masterPort + part * HCCL_PORTS;
  const range = (part) => `${start(part)}-${start(part + 1) - 1}`;
  return {
    [VISIBLE_DEVICES]: deviceIds.join(","),
    MASTER_PORT: String(masterPort),
    HCCL_IF_BASE_PORT: String(start(1)),
    HCCL_HOST_SOCKET_PORT_RANGE: range(2),
    HCCL_NPU_SOCKET_PORT_RANGE: range(3),
    [LEASE_VARIABLE]: `${deviceIds.join(",")}:${masterPort}:${id}`
  };
}
function currentLease() {
  const [, ids, port, id = ""] = /^(\d+(?:,\d+)*):(\d+):(\w+)$/.exec(process.env[LEASE_VARIABLE] ?? "") ?? [];
  return ids === void 0 ? void 0 : { deviceIds: ids.split(",").map(Number), masterPort: Number(port), id };
}

// src/npu/granted.ts
async function numberDevices(devices) {
  const isNumbered = (device) => device.logicId !== void 0;
  const byLogicId = (a, b) => a.logicId - b.logicId;
  if (devices.every(isNumbered)) return devices.toSorted(byLogicId);
  const map = parseSmiMap((await askSmi(["-m"]))?.text ?? "");
  const mapped = devices.map((device) => {
    const row = map.find((candidate) => isSameDie(candidate, device));
    return { ...device, logicId: row?.logicId, phyId: device.phyId ?? row?.phyId };
  });
  const numbered = mapped.filter((device) => isNumbered(device));
  if (numbered.length === mapped.length) return numbered.sort(byLogicId);
  return mapped.sort((a, b) => a.npuId - b.npuId || a.chipId - b.chipId).map((device, logicId) => ({ ...device, logicId }));
}
function visibleDevices(devices) {
  const present = devices.map((device) => device.logicId);
  const ids = visibleIds(process.env[VISIBLE_DEVICES], present);
  return devices.filter((device) => ids.includes(device.logicId));
}
async function grantedDevices(count, otherwise = "") {
  const inventory = await readInventory();
  const { problem } = inventory;
  if (problem) {
    throw new Failure(problem.message, { ...problem.details, fix: `${problem.details.fix} ${otherwise}`.trim() });
  }
  const devices = visibleDevices(await numberDevices(inventory.devices));
  if (devices.length < count) {
    const restriction = currentLease() ? "its lease gives it" : `${VISIBLE_DEVICES} leaves it`;
    const limit = devices.length < inventory.devices.length ? restriction : "this runner gives it";
    throw new Failure(`The job asks for ${count} NPUs, but ${limit} only ${devices.length}.`, {
      cause: "invalid-device-id",
      blame: "environment",
      fix: `Lower device-count to ${devices.length}, or give the job more devices.`,
      retry: false
    });
  }
  return { inventory, devices };
}
function brokenDevices(devices) {
  return new Failure(`${devices.map((device) => `${labelOf(device)} reports health ${device.health}`).join("; ")}.`, {
    cause: "driver-device-error",
    blame: "runner",
    fix: `Have the card inspected (npu-smi info -t health -i ${devices[0]?.npuId}). Until then, reserve-npu picks healthy cards where there are enough.`,
    retry: false
  });
}

// src/npu/lease/claims.ts
import { chmodSync, mkdirSync, unlinkSync } from "node:fs";
import { dirname, join as join3 } from "node:path";
var CLAIM_FORMAT = 1;
var CLAIM_FILE = /^\w+\.claim$/;
var TRUST_PER_CLAIM = 0.15 * SECOND;
function dieKey({ name, npuId, chipId, phyId }) {
  return `${chipOfName(name) === "950" ? phyId ?? npuId : npuId}.${chipId}`;
}
var ClaimBoard = class {
  constructor(folder) {
    this.folder = folder;
  }
  folder;
  seenAliveAt = /* @__PURE__ */ new Map();
  dead = /* @__PURE__ */ new Set();
  /** Creates the folder for all users, like /tmp: anyone may add a claim, and nobody may remove another's. */
  create() {
    if (isFolder(this.folder)) return;
    try {
      const outermost = mkdirSync(this.folder, { recursive: true });
      if (outermost === void 0) return;
      chmodSync(this.folder, 1023);
      for (let made = this.folder; made !== outermost; made = dirname(made)) chmodSync(dirname(made), 493);
    } catch (error) {
      throw new Failure(`The lock folder ${this.folder} cannot be created: ${messageOf(error)}`, {
        cause: "runner-user-permissions",
        blame: "runner",
        fix: "Set lock-dir to a folder that every job on this host can write."
      });
    }
  }
  async post(claim) {
    const id = randomId();
    const note = JSON.stringify({ format: CLAIM_FORMAT, ...claim });
    const lock = await tryLock(this.pathOf(id), { note });
    const withdraw = () => {
      this.remove(id);
      lock?.release();
    };
    if (lock && lockNote(lock.path) === note) return { id, lock, withdraw };
    withdraw();
    throw new Failure(`Nothing can be written to the lock folder ${this.folder}.`, {
      cause: "disk-full",
      blame: "runner",
      fix: "Free some space there, or set lock-dir to a folder on another disk."
    });
  }
  /** The claims in force, and perhaps one whose process was killed a moment ago. */
  async read() {
    const claims = [];
    const names = listFolder(this.folder).filter((name) => CLAIM_FILE.test(name));
    const trustMs = names.length * TRUST_PER_CLAIM;
    for (const name of names) {
      const id = name.replace(".claim", "");
      const claim = readJsonIfPresent(this.pathOf(id));
      if (!claim?.format || !await this.isAlive(id, trustMs)) continue;
      if (claim.format !== CLAIM_FORMAT) throw this.newerFormat(name);
      claims.push({ ...claim, id });
    }
    return claims;
  }
  /** Deletes the files of the dead claims met so far, where this user may. */
  tidy() {
    for (const id of this.dead) this.remove(id);
  }
  async isAlive(id, trustMs) {
    if (this.dead.has(id)) return false;
    if (performance.now() - (this.seenAliveAt.get(id) ?? Number.NEGATIVE_INFINITY) < trustMs) return true;
    const lock = await tryLock(this.pathOf(id), { shared: true });
    lock?.release();
    if (lock) this.dead.add(id);
    else this.seenAliveAt.set(id, performance.now());
    return !lock;
  }
  newerFormat(name) {
    return new Failure(
      `${join3(this.folder, name)} was written by a newer ascend-ci, whose leases this one cannot read.`,
      {
        cause: "lock-unavailable",
        blame: "environment",
        fix: "Use the same major version of ascend-ci in every job that shares lock-dir."
      }
    );
  }
  remove(id) {
    try {
      unlinkSync(this.pathOf(id));
    } catch {
    }
  }
  pathOf(id) {
    return join3(this.folder, `${id}.claim`);
  }
};

// src/npu/lease/queue.ts
import { userInfo } from "node:os";
import { join as join4 } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

// src/npu/lease/choose-devices.ts
function chooseDevices(free, count, granted) {
  if (free.length < count) return void 0;
  const pairs = cardsOf(free).filter(isPair).slice(0, Math.floor(count / 2));
  const possiblePairs = Math.min(Math.floor(count / 2), cardsOf(granted).filter(isPair).length);
  if (chipOfDevices(granted) === "a3" && pairs.length < possiblePairs) return void 0;
  const paired = pairs.flat();
  const others = cardsOf(free.filter((device) => !paired.includes(device))).sort(
    (a, b) => doubtsAbout(a) - doubtsAbout(b) || a.length - b.length
  );
  return [...paired, ...others.flat()].slice(0, count).sort((a, b) => a.logicId - b.logicId);
}
function cardsOf(devices) {
  const cards = /* @__PURE__ */ new Map();
  for (const device of devices) cards.set(device.npuId, [...cards.get(device.npuId) ?? [], device]);
  return [...cards.values()].sort((a, b) => doubtsAbout(a) - doubtsAbout(b));
}
function isPair(card) {
  return card.length === 2;
}
function doubtsAbout(card) {
  return card.filter((device) => fitnessOf(device) !== "good").length;
}

// src/system/ports.ts
import { createServer } from "node:net";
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

// src/npu/lease/ports.ts
var FIRST_PORT = 20480;
var BLOCKS = 61;
async function choosePorts({ npuId, chipId }, leased) {
  for (let step = 0; step < BLOCKS; step++) {
    const first = FIRST_PORT + (2 * npuId + chipId + step) % BLOCKS * PORTS_PER_LEASE;
    if (!leased.includes(first) && await isBlockFree(first)) return first;
  }
  const last = FIRST_PORT + BLOCKS * PORTS_PER_LEASE - 1;
  throw new Failure(`No ${PORTS_PER_LEASE} consecutive ports are free between ${FIRST_PORT} and ${last}.`, {
    cause: "port-in-use",
    blame: "runner",
    fix: "Find what listens there (ss -ltnp) and end it or move it.",
    retry: true
  });
}
async function isBlockFree(first) {
  for (let port = first; port < first + PORTS_PER_LEASE; port++) if (!await isPortFree(port)) return false;
  return true;
}

// src/npu/lease/standing.ts
var Standing = class {
  leases;
  ahead;
  constructor(claims, mine) {
    this.leases = claims.filter((claim) => claim.kind === "lease" && !mine.within.includes(claim.id));
    this.ahead = claims.filter(
      (claim) => claim.kind === "ticket" && claim.within.at(-1) === mine.within.at(-1) && (claim.place < mine.place || claim.place === mine.place && claim.job < mine.job)
    );
  }
  leaseOn(device) {
    return this.leases.find(({ dies }) => dies.includes(dieKey(device)));
  }
  /** Neither leased nor of use to a job that came first, so small jobs cannot starve a large one. */
  isOpen(device) {
    return !this.leaseOn(device) && !this.ahead.some(({ dies }) => dies.includes(dieKey(device)));
  }
  /** Who holds what, one line for each holder. */
  describe(devices, processes) {
    const labels = /* @__PURE__ */ new Map();
    for (const device of devices) {
      const state = this.stateOf(device, processes);
      labels.set(state, [...labels.get(state) ?? [], labelOf(device)]);
    }
    const rivals = this.ahead.filter(({ dies }) => devices.some((device) => dies.includes(dieKey(device))));
    const queue = rivals.length > 0 ? [`Ahead in the queue: ${rivals.map(({ holder }) => holder).join("; ")}`] : [];
    return [...[...labels].map(([state, names]) => `${names.join(", ")}: ${state}`), ...queue];
  }
  stateOf(device, processes) {
    const lease = this.leaseOn(device);
    if (lease) return `leased by ${lease.holder}`;
    if (fitnessOf(device) === "broken") return `health ${device.health}`;
    return isIdle(device) ? "idle" : `not leased, but ${describeUse(device, processes)}`;
  }
};

// src/npu/lease/queue.ts
var POLL = SECOND / 5;
var READING_AT_THE_HEAD = 2 * SECOND;
var READING_IN_THE_QUEUE = 15 * SECOND;
var SETTLING = 30 * SECOND;
async function queueForLease(job, board, grant, request) {
  const places = (await board.read()).map((claim) => claim.kind === "ticket" ? claim.place : 0);
  const waiter = new Waiter(job, board, grant, request, Math.max(0, ...places) + 1);
  try {
    return await waiter.wait();
  } finally {
    waiter.leave();
    board.tidy();
  }
}
var Waiter = class {
  constructor(job, board, grant, request, place) {
    this.job = job;
    this.board = board;
    this.request = request;
    this.place = { place, job: randomId(), within: request.within };
    this.devices = grant.devices;
    this.processes = grant.inventory.processes;
  }
  job;
  board;
  request;
  holder = `${describeThisJob()}, user ${userName()}`;
  place;
  ticket;
  devices;
  processes;
  readAt = performance.now();
  readingFailed = false;
  lastLeasedAt = /* @__PURE__ */ new Map();
  async wait() {
    const startedAt = performance.now();
    let announcedAt = Number.NEGATIVE_INFINITY;
    for (; ; ) {
      const standing = new Standing(await this.board.read(), this.place);
      const now = performance.now();
      for (const device of this.devices) if (standing.leaseOn(device)) this.lastLeasedAt.set(dieKey(device), now);
      await this.keepTicketCurrent();
      const lease = await this.tryTurn(standing);
      if (lease) return lease;
      const waitedMs = performance.now() - startedAt;
      if (waitedMs >= this.request.timeoutMs) throw this.timeout(standing, waitedMs);
      if (waitedMs - announcedAt >= MINUTE) {
        this.job.info(`Waiting for ${this.wanted()}.${this.whoHoldsWhat(standing)}`);
        announcedAt = waitedMs;
      }
      await sleep(POLL, void 0, { signal: this.job.signal });
    }
  }
  leave() {
    this.ticket?.claim.withdraw();
  }
  async tryTurn(standing) {
    const open = () => this.healthy().filter((device) => standing.isOpen(device));
    const isMyTurn = this.choose(open()) !== void 0;
    const predatesALease = open().some((device) => this.leasedAt(device) > this.readAt);
    const longestAge = isMyTurn || this.readingFailed ? READING_AT_THE_HEAD : READING_IN_THE_QUEUE;
    if (isMyTurn && predatesALease || performance.now() - this.readAt > longestAge) await this.readDevices();
    const chosen = this.choose(open().filter(isIdle));
    return chosen && this.take(chosen);
  }
  /** Leases are made one at a time, each after a fresh look at the others. That alone keeps two jobs off one die. */
  take(devices) {
    const gate = { subject: `the lock folder ${this.board.folder}`, timeoutMs: 5 * MINUTE };
    return withLock(this.job, join4(this.board.folder, "gate.lock"), gate, async () => {
      const claims = await this.board.read();
      const standing = new Standing(claims, this.place);
      const [first] = devices;
      if (!first || !devices.every((device) => standing.isOpen(device))) return void 0;
      const leasedPorts = claims.flatMap((claim2) => claim2.kind === "lease" ? claim2.masterPort : []);
      const masterPort = await choosePorts(first, leasedPorts);
      const { holder, request } = this;
      const dies = devices.map(dieKey);
      const claim = await this.board.post({ kind: "lease", holder, dies, masterPort, within: request.within });
      return { devices, masterPort, claim };
    });
  }
  /** A job that no lease's end would satisfy lets others pass, and keeps its place for when that changes. */
  async keepTicketCurrent() {
    const isComing = (device) => isIdle(device) || performance.now() - this.leasedAt(device) < SETTLING;
    const coming = this.healthy().filter(isComing);
    const dies = this.choose(coming) ? this.healthy().map(dieKey) : [];
    if (this.ticket?.dies === dies.join()) return;
    const claim = await this.board.post({ kind: "ticket", holder: this.holder, dies, ...this.place });
    this.leave();
    this.ticket = { dies: dies.join(), claim };
  }
  /** A device that npu-smi no longer shows, as when it fails for a moment, is not leased until it does. */
  async readDevices() {
    const { devices, processes, problem } = await readInventory();
    this.readingFailed = problem !== void 0;
    this.readAt = performance.now();
    this.processes = processes;
    this.devices = this.devices.map((known) => {
      const now = devices.find((device) => isSameDie(device, known));
      return { ...known, ...now ?? { health: "UNKNOWN" } };
    });
  }
  healthy() {
    return this.devices.filter((device) => fitnessOf(device) !== "broken");
  }
  choose(free) {
    return chooseDevices(free, this.request.count, this.healthy());
  }
  leasedAt(device) {
    return this.lastLeasedAt.get(dieKey(device)) ?? Number.NEGATIVE_INFINITY;
  }
  wanted() {
    return `${this.request.count} of this job's ${this.devices.length} NPUs`;
  }
  whoHoldsWhat(standing) {
    return ["", ...standing.describe(this.devices, this.processes)].join("\n  ");
  }
  timeout(standing, waitedMs) {
    const hasStrangers = this.healthy().some((device) => !standing.leaseOn(device) && !isIdle(device));
    const strangers = hasStrangers ? " What runs there without a lease has to be ended by its owner." : "";
    return new Failure(
      `Waited ${formatDuration(waitedMs)} in vain for ${this.wanted()}.${this.whoHoldsWhat(standing)}`,
      {
        cause: hasStrangers ? "npu-memory-held-by-others" : "npu-busy-or-not-mapped",
        blame: "runner",
        fix: `Run the job again later, raise timeout-minutes, or ask for fewer devices.${strangers}`,
        retry: true
      }
    );
  }
};
function userName() {
  try {
    return userInfo().username;
  } catch {
    return String(process.getuid?.());
  }
}

// src/npu/lease/reserve.ts
var LONGEST_COMMAND = 5 * 24 * 60 * MINUTE;
var MEMORY_PATIENCE = 10 * SECOND;
async function reserveForJob(job, reservation) {
  const held = await leaseInForce(new ClaimBoard(reservation.lockFolder));
  if (held?.deviceIds.length === reservation.count) {
    job.info(`This job already has a lease on logical ids ${held.deviceIds.join(",")}.`);
    reservation.onLeased({ ...held, devices: (await grantedDevices(reservation.count)).devices });
    return;
  }
  const lease = await takeLease(job, reservation);
  holdForJob(job, [lease.claim.lock]);
  for (const [name, value] of Object.entries(variablesOf(lease))) job.exportVariable(name, value);
}
async function reserveForCommand(job, reservation, command) {
  const [program = "", ...args] = command;
  const lease = await takeLease(job, reservation);
  try {
    const outcome = await runChild(job, {
      label: "The command",
      program,
      args,
      env: variablesOf(lease),
      timeoutMs: LONGEST_COMMAND,
      printsResult: true,
      holding: [lease.claim.lock]
    });
    await confirmMemoryReturned(job, lease.devices);
    if (outcome.ok) return;
    const { startError, signal, exitCode } = outcome;
    throw childFailure(outcome, {
      fix: startError ? `Check that ${program} exists and is executable.` : "See its output above.",
      ...startError && { cause: "bad-input", blame: "code" },
      exitCode: signal ? 128 + constants.signals[signal] : exitCode || void 0,
      // Its output has just been shown.
      tail: void 0
    });
  } finally {
    lease.claim.withdraw();
  }
}
async function confirmMemoryReturned(job, leased) {
  for (const deadline = performance.now() + MEMORY_PATIENCE; ; await sleep2(SECOND)) {
    const { devices, processes, problem } = await readInventory();
    if (problem) return job.warning(`Whether the NPU memory came back is unknown. ${problem.message}`);
    const busy = devices.filter((device) => !isIdle(device) && leased.some((ours) => isSameDie(ours, device)));
    if (busy.length === 0) return job.info(`The memory of ${leased.map(labelOf).join(", ")} came back.`);
    if (performance.now() >= deadline || job.signal.aborted) {
      const uses = busy.map((device) => `${labelOf(device)} has ${describeUse(device, processes)}`).join("; ");
      return job.warning(`NPU memory did not come back: ${uses}. No job is given that device until it does.`);
    }
  }
}
async function takeLease(job, { count, lockFolder, timeoutMs, onLeased }) {
  const grant = await grantedDevices(count);
  const broken = grant.devices.filter((device) => fitnessOf(device) === "broken");
  if (grant.devices.length - broken.length < count) throw brokenDevices(broken);
  const board = new ClaimBoard(lockFolder);
  board.create();
  const outer = await leaseInForce(board);
  const within = outer ? [...outer.within, outer.id] : [];
  const lease = await queueForLease(job, board, grant, { count, timeoutMs, within });
  const ids = logicalIds(lease.devices).join(",");
  const labels = lease.devices.map(labelOf).join(", ");
  job.info(`Leased ${labels} (logical ids ${ids}) and the ports from ${lease.masterPort}, in ${lockFolder}.`);
  for (const device of lease.devices.filter((device2) => fitnessOf(device2) === "doubtful")) {
    job.warning(`${labelOf(device)} reports health ${device.health}. It was leased because no better one was free.`);
  }
  onLeased(lease);
  return lease;
}
async function leaseInForce(board) {
  const lease = currentLease();
  const claim = lease && (await board.read()).find(({ id }) => id === lease.id);
  return claim && { ...lease, within: claim.within };
}
function variablesOf({ devices, masterPort, claim }) {
  return leaseVariables({ deviceIds: logicalIds(devices), masterPort, id: claim.id });
}
function logicalIds(devices) {
  return devices.map((device) => device.logicId);
}

// src/commands/inputs/lock-dir.ts
var LOCK_DIR = {
  // Not os.tmpdir(): jobs whose TMPDIR differs must still meet here.
  "lock-dir": runnerMaySet(
    withDefault(
      path("Folder that holds the host's leases. Containers that share cards must all mount it."),
      "/tmp/ascend-ci-locks"
    )
  )
};

// src/commands/reserve-npu.ts
var reserveNpu = defineCommand({
  name: "reserve-npu",
  summary: "Lease healthy, idle NPUs and free ports on a host that several jobs share.",
  rest: "The command to run with the lease, which ends when it does. Its exit code is passed on.",
  inputs: { ...shared("device-count"), ...LOCK_DIR, ...timeoutMinutes("the wait in the queue", 30) },
  outputs: {
    devices: "The leased devices, as a JSON list with the fields that `doctor` gives.",
    "visible-devices": "Their logical ids, as exported in `ASCEND_RT_VISIBLE_DEVICES`.",
    "master-port": "The port exported in `MASTER_PORT`."
  },
  async run({ inputs, job, publish, rest }) {
    const reservation = {
      count: inputs["device-count"],
      lockFolder: inputs["lock-dir"],
      timeoutMs: inputs["timeout-minutes"] * MINUTE,
      onLeased: ({ devices, masterPort }) => publish({ devices, "visible-devices": logicalIds(devices).join(","), "master-port": masterPort })
    };
    if (job.host === "action") return reserveForJob(job, reservation);
    if (rest.length > 0) return reserveForCommand(job, reservation, rest);
    throw new BadInput(
      "reserve-npu needs a command to run: without one the lease would end at once.",
      'Put it after "--": ascend-ci reserve-npu --device-count 2 -- python train.py'
    );
  },
  async post(job, { devices }) {
    if (devices) await confirmMemoryReturned(job, devices);
  }
});
export {
  reserveNpu
};
