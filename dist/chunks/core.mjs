import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  RecordFile,
  SMI_DEADLINE_SECONDS,
  abiOfTorchOnPath,
  askSmi,
  causeLine,
  driverVersionOnDisk,
  exportCann,
  givesVerdict,
  oomKills,
  stubFolders,
  triesStack
} from "./cann+system-job.mjs";
import {
  ARCHES,
  ARCH_ALIASES,
  BadInput,
  CHIPS,
  CHIP_ALIASES,
  DAY,
  DEVICES,
  Failure,
  HOLDS_RANDOM_ID,
  LONGEST_MATCH,
  LONGEST_TIMER,
  LONGEST_VERSION,
  MIB,
  MINUTE,
  SECOND,
  TAGS_VARIABLE,
  asFailure,
  bareName,
  beginRunnerFolder,
  cannEntry,
  cannsIn,
  childEnvironment,
  chipOfCann,
  chipOfName,
  chipRowOfName,
  commandChannel,
  diskUsage,
  endTree,
  exactCannRequest,
  findCanns,
  finishStoreUse,
  formatDuration,
  gitRepositoryVariables,
  handToRunner,
  ifPossible,
  inContainer,
  isFile,
  isFolder,
  isOrdinaryWord,
  isRunnerFolder,
  isSecretValue,
  isShellJob,
  keepInStore,
  learnInput,
  learnInputs,
  learnPasswords,
  listFolder,
  maskCredentials,
  maskedJson,
  messageOf,
  parseCannVersion,
  parseChip,
  randomId,
  readProcess,
  readState,
  referencesIn,
  removeTree,
  repairHostRecord,
  secretsInCommand,
  shortenedSafely,
  shownCommand,
  splitPathList,
  stateOfCann,
  storeFolder,
  storedCann,
  surveyTree,
  updateState,
  walkTree,
  withMark,
  withReferences,
  writeAtomically
} from "./system-store+system-text.mjs";
import {
  __commonJS,
  __export,
  __toESM
} from "./bundler-runtime.mjs";

// node_modules/fastest-levenshtein/mod.js
var require_mod = __commonJS({
  "node_modules/fastest-levenshtein/mod.js"(exports) {
    "use strict";
    exports.__esModule = true;
    exports.distance = exports.closest = void 0;
    var peq = new Uint32Array(65536);
    var myers_32 = function(a, b) {
      var n = a.length;
      var m = b.length;
      var lst = 1 << n - 1;
      var pv = -1;
      var mv = 0;
      var sc = n;
      var i = n;
      while (i--) {
        peq[a.charCodeAt(i)] |= 1 << i;
      }
      for (i = 0; i < m; i++) {
        var eq = peq[b.charCodeAt(i)];
        var xv = eq | mv;
        eq |= (eq & pv) + pv ^ pv;
        mv |= ~(eq | pv);
        pv &= eq;
        if (mv & lst) {
          sc++;
        }
        if (pv & lst) {
          sc--;
        }
        mv = mv << 1 | 1;
        pv = pv << 1 | ~(xv | mv);
        mv &= xv;
      }
      i = n;
      while (i--) {
        peq[a.charCodeAt(i)] = 0;
      }
      return sc;
    };
    var myers_x = function(b, a) {
      var n = a.length;
      var m = b.length;
      var mhc = [];
      var phc = [];
      var hsize = Math.ceil(n / 32);
      var vsize = Math.ceil(m / 32);
      for (var i = 0; i < hsize; i++) {
        phc[i] = -1;
        mhc[i] = 0;
      }
      var j = 0;
      for (; j < vsize - 1; j++) {
        var mv_1 = 0;
        var pv_1 = -1;
        var start_1 = j * 32;
        var vlen_1 = Math.min(32, m) + start_1;
        for (var k = start_1; k < vlen_1; k++) {
          peq[b.charCodeAt(k)] |= 1 << k;
        }
        for (var i = 0; i < n; i++) {
          var eq = peq[a.charCodeAt(i)];
          var pb = phc[i / 32 | 0] >>> i & 1;
          var mb = mhc[i / 32 | 0] >>> i & 1;
          var xv = eq | mv_1;
          var xh = ((eq | mb) & pv_1) + pv_1 ^ pv_1 | eq | mb;
          var ph = mv_1 | ~(xh | pv_1);
          var mh = pv_1 & xh;
          if (ph >>> 31 ^ pb) {
            phc[i / 32 | 0] ^= 1 << i;
          }
          if (mh >>> 31 ^ mb) {
            mhc[i / 32 | 0] ^= 1 << i;
          }
          ph = ph << 1 | pb;
          mh = mh << 1 | mb;
          pv_1 = mh | ~(xv | ph);
          mv_1 = ph & xv;
        }
        for (var k = start_1; k < vlen_1; k++) {
          peq[b.charCodeAt(k)] = 0;
        }
      }
      var mv = 0;
      var pv = -1;
      var start = j * 32;
      var vlen = Math.min(32, m - start) + start;
      for (var k = start; k < vlen; k++) {
        peq[b.charCodeAt(k)] |= 1 << k;
      }
      var score = m;
      for (var i = 0; i < n; i++) {
        var eq = peq[a.charCodeAt(i)];
        var pb = phc[i / 32 | 0] >>> i & 1;
        var mb = mhc[i / 32 | 0] >>> i & 1;
        var xv = eq | mv;
        var xh = ((eq | mb) & pv) + pv ^ pv | eq | mb;
        var ph = mv | ~(xh | pv);
        var mh = pv & xh;
        score += ph >>> m - 1 & 1;
        score -= mh >>> m - 1 & 1;
        if (ph >>> 31 ^ pb) {
          phc[i / 32 | 0] ^= 1 << i;
        }
        if (mh >>> 31 ^ mb) {
          mhc[i / 32 | 0] ^= 1 << i;
        }
        ph = ph << 1 | pb;
        mh = mh << 1 | mb;
        pv = mh | ~(xv | ph);
        mv = ph & xv;
      }
      for (var k = start; k < vlen; k++) {
        peq[b.charCodeAt(k)] = 0;
      }
      return score;
    };
    var distance2 = function(a, b) {
      if (a.length < b.length) {
        var tmp = b;
        b = a;
        a = tmp;
      }
      if (b.length === 0) {
        return a.length;
      }
      if (a.length <= 32) {
        return myers_32(a, b);
      }
      return myers_x(a, b);
    };
    exports.distance = distance2;
    var closest2 = function(str, arr) {
      var min_distance = Infinity;
      var min_index = 0;
      for (var i = 0; i < arr.length; i++) {
        var dist = distance2(str, arr[i]);
        if (dist < min_distance) {
          min_distance = dist;
          min_index = i;
        }
      }
      return arr[min_index];
    };
    exports.closest = closest2;
  }
});

// src/npu/smi-queries.ts
var MAP_COLUMN = /NPU ID|Slot ID|Chip Logic ID|Chip Phy-ID|Chip ID|Chip Name/g;
function parseSmiMap(text2) {
  const lines = text2.split("\n").map((line) => line.trim());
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
    return [{ npuId, chipId, logicId, phyId, name }];
  });
}
function parseSmiBoard(text2) {
  const fields = new Map(fieldsOf(text2));
  return { chipName: fields.get("Chip Name"), npuName: fields.get("NPU Name") };
}
function parseSmiList(text2) {
  const cards = [];
  let npuId;
  for (const [key, value] of fieldsOf(text2)) {
    if (!/^\d+$/.test(value)) continue;
    if (key === "NPU ID") npuId = Number(value);
    if (key === "Chip Count" && npuId !== void 0) cards.push({ npuId, chipCount: Number(value) });
  }
  return cards;
}
function fieldsOf(text2) {
  return text2.split("\n").flatMap((line) => {
    const colon = line.indexOf(":");
    return colon < 0 ? [] : [[line.slice(0, colon).trim(), line.slice(colon + 1).trim()]];
  });
}

// src/npu/smi-table.ts
function parseSmiTable(text2) {
  const rows = text2.split("\n").flatMap((line) => line.trimStart().startsWith("|") ? [cellsOf(line)] : []);
  const processStart = rows.findIndex((row) => row.some((cell) => /^(Process id|No running processes)/i.test(cell)));
  const hasProcessTable = processStart >= 0;
  const processes = hasProcessTable ? rows.slice(processStart).flatMap(readProcess2) : [];
  const devices = readDevices(hasProcessTable ? rows.slice(0, processStart) : rows).map((device) => ({
    ...device,
    processes: hasProcessTable ? processes.filter((process2) => isSameDie(process2, device)).length : null
  }));
  const errorCode = /\bret is (-\d+)/.exec(text2)?.[1];
  return {
    // The banner's first version is the tool's own.
    driverVersion: /\bVersion: *([^\s|]+)/.exec(text2)?.[1],
    devices,
    processes,
    errorCode: errorCode === void 0 ? void 0 : Number(errorCode),
    driverIncomplete: text2.includes("may not be completely installed")
  };
}
function hasDeviceRows(text2) {
  return /^[^\w\n]*\d{1,3}[ \t|│]+\w.*[ \t|│]\d|\b[\da-f]{4}:[\da-f]{2}:[\da-f]{2}\.\d\b.*\d+ ?\/ ?\d/im.test(text2);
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
  for (const [index2, row] of rows.entries()) {
    const device = readDevice(row, rows[index2 + 1] ?? [], secondId);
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
function readProcess2([device = "", pid = "", name = ""]) {
  const ids = /^(\d+)(?: (\d+))?$/.exec(device);
  if (!ids || !/^\d+$/.test(pid)) return [];
  return [{ npuId: Number(ids[1]), chipId: Number(ids[2] ?? 0), pid: Number(pid), name }];
}

// src/npu/inventory.ts
async function readInventory() {
  const answer = await askSmi([]);
  const table = parseSmiTable(answer === void 0 || answer.timedOut ? "" : answer.text);
  const problem = table.devices.length > 0 ? void 0 : whyNoDevices(answer, table.errorCode);
  const driverVersion = table.driverVersion ?? driverVersionOnDisk();
  return { ...table, driverVersion, chip: chipOfDevices(table.devices), problem };
}
async function detectChip() {
  return (await readInventory()).chip;
}
async function detectSoc() {
  const [device] = (await readInventory()).devices;
  if (device === void 0) return void 0;
  const row = chipRowOfName(device.name);
  if (!row?.hasBoardName) return socOfName(device.name);
  const die = row.hasDies ? ["-c", String(device.chipId)] : [];
  const answer = await askSmi(["-t", "board", "-i", String(device.npuId), ...die]);
  const board = parseSmiBoard(answer?.text ?? "");
  return socOfName(board.chipName ?? device.name, board.npuName);
}
var OCCUPIED_FIX = "A card serves one unprivileged container at a time. Stop the other container that has it, give each container its own cards, or start those that share cards with the capabilities that DCMI needs (--privileged, or --cap-add).";
function whyNoDevices(answer, errorCode) {
  const fault = (message, cause, fix, override) => new Failure(message, { cause, override, fix, tail: answer?.text.trim().slice(-1e3) || void 0 });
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
      "Use another runner, and have this one's cards and driver inspected (dmesg, then a reboot)."
    );
  }
  if (errorCode === -8020 || errorCode === -8005) {
    return fault(
      `npu-smi cannot open the cards (dcmi error ${errorCode}): another container holds them, and this one lacks the capabilities to share.`,
      "npu-busy-or-not-mapped",
      OCCUPIED_FIX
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
  if (hasDeviceRows(answer.text)) {
    return fault(
      "npu-smi printed a table of cards in a layout that this release of ascend-ci cannot read.",
      "npu-smi-unreadable",
      "Use the newest release of ascend-ci. If that cannot read it either, report the output of `npu-smi info` to its maintainers."
    );
  }
  if (!answer.succeeded) {
    return fault(
      `npu-smi failed${errorCode === void 0 ? "" : ` with dcmi error ${errorCode}`} and lists no NPU.`,
      "driver-device-error",
      "Run `npu-smi info` on the host. If it works there, correct the container's devices; if not, repair the driver.",
      { retry: false, because: "npu-smi fails alike on every run." }
    );
  }
  return fault(
    "npu-smi lists no NPU.",
    "npu-busy-or-not-mapped",
    "Use a runner that is granted a card. In a container, pass the devices: `ascend-ci doctor` prints the options.",
    { retry: false, because: "The cards are absent, not busy." }
  );
}
function chipOfDevices(devices) {
  return devices.map((device) => chipOfName(device.name)).find((chip) => chip !== void 0);
}
function socOfName(chipName, npuName) {
  const written = bareName(chipName);
  const name = /^310p3vir0[1248]$/.test(written) ? written : written.replace(/[-_]?vir.*/, "");
  const { vllmAscend, hasBoardName } = chipRowOfName(chipName) ?? {};
  if (name.includes("a2g3")) return vllmAscend?.usualSoc;
  const soc = hasBoardName ? `ascend${name}_${npuName?.toLowerCase()}` : `ascend${name}`;
  return vllmAscend?.soc.test(soc) ? soc : void 0;
}

// src/cann/parts.ts
var PARTS = ["toolkit", "ops", "nnal"];
var PART_TITLES = { toolkit: "toolkit", ops: "operators", nnal: "NNAL" };

// src/cann/checksums.ts
import { basename } from "node:path";
var DIGEST = /^(?:sha256:)?([0-9a-f]{64})$/i;
var FORMS = "Write one a line: `toolkit=DIGEST`, `ops=DIGEST`, `nnal=DIGEST`, or the output of `sha256sum *.run`.";
function parseChecksums(lines) {
  return lines.flatMap((line) => {
    const words = line.trim().split(/\s*=\s*|:?\s+\*?/);
    const digests = words.flatMap((word) => DIGEST.exec(word)?.[1]?.toLowerCase() ?? []);
    if (digests.length === words.length) return digests.map((digest2) => ({ digest: digest2 }));
    const [digest] = digests;
    const name = basename(words.find((word) => !DIGEST.test(word)) ?? "");
    if (digest && words.length === 2 && (name.endsWith(".run") || PARTS.includes(name)))
      return [{ digest, name }];
    throw new BadInput(`sha256: "${line.trim()}" is not a SHA-256 (64 hexadecimal digits) of a CANN package.`, FORMS);
  });
}
function digestsFor(checksums, file) {
  const named = checksums.filter(({ name }) => name === file.part || name === file.name);
  const unnamed = checksums.filter(({ name }) => name === void 0);
  const applicable = named.length > 0 || PARTS.indexOf(file.part) >= unnamed.length ? named : unnamed;
  return applicable.map(({ digest }) => digest);
}
function requireRelevant(checksums, files) {
  if (checksums.length === 0 || files.some((file) => digestsFor(checksums, file).length > 0)) return;
  throw new BadInput(`sha256 names none of the files to install: ${files.map(({ name }) => name).join(", ")}.`, FORMS);
}
function requireSameFiles(checksums, entry) {
  for (const part of PARTS) {
    const installed = entry.details()?.parts[part];
    const expected = installed ? digestsFor(checksums, { part, name: installed.name }) : [];
    if (!installed || expected.length === 0 || expected.includes(installed.sha256)) continue;
    throw new Failure(
      `Checksum mismatch: ${entry.folder} was installed from a ${installed.name} whose SHA-256 is ${installed.sha256}, not ${expected.join(" or ")}.`,
      {
        cause: "download-corrupt",
        fix: "Correct `sha256`, or run `ascend-ci prune` so that CANN is installed afresh."
      }
    );
  }
}

// src/stack/tables/frameworks.ts
var frameworks_exports = {};
__export(frameworks_exports, {
  colossalai: () => colossalai_default,
  "mindspeed-rl": () => mindspeed_rl_default,
  verl: () => verl_default
});

// src/stack/tables/colossalai.json
var colossalai_default = {
  releases: [
    {
      version: "0.5.0",
      torch: ["==2.9.*", ">=2.2.0,<=2.5.1"],
      pins: { transformers: "==4.51.3", peft: ">=0.7.1,<=0.13.2" },
      source: "hpcaitech/ColossalAI v0.5.0 requirements.txt; torch 2.9 from an Ascend quick-start guide"
    }
  ]
};

// src/stack/tables/mindspeed-rl.json
var mindspeed_rl_default = {
  usesRay: true,
  chips: { "310p": "impossible", "310b": "impossible" },
  releases: [
    {
      version: "2.3.0",
      python: "==3.10.*",
      cann: "8.5.0",
      torchNpu: "2.5.1",
      alsoAttested: [{ cann: "8.5.0", torchNpu: "2.5.1.post1" }],
      vllmAscend: "0.9.1",
      pins: { transformers: "==4.52.1", numpy: "==1.26.4", "antlr4-python3-runtime": "==4.9.3" },
      commits: {
        "mindspeed-rl": "4b30d034e4fb6abc5ce844a667491e8a3cc4909c",
        mindspeed: "ac9f0e74061f968fdb285aa6a0df68a980fb0412",
        "megatron-lm": "core_v0.12.1",
        "mindspeed-llm": "a2c0733b9c8674e240a0a7607ed3f973115cc6b7",
        vllm: "b6553be1bc75f046b00046a4ad7576364d03c835",
        "vllm-ascend": "8c7bc45"
      },
      source: "Ascend/MindSpeed-RL v2.3.0 install_guide.md, requirements.txt"
    },
    {
      version: "2.2.0",
      python: "==3.10.*",
      cann: "8.3.RC1",
      torchNpu: "2.5.1",
      alsoAttested: [{ cann: "8.3.RC1", torchNpu: "2.5.1.post1" }],
      vllmAscend: "0.9.1",
      pins: { transformers: "==4.52.1", numpy: "==1.26.4", "antlr4-python3-runtime": "==4.9.3" },
      commits: {
        "mindspeed-rl": "194b52b7b34b69963f21bee0d13d01c155cd2db2",
        mindspeed: "ca70c1338f1b3d1ce46a0ea426e5779ae1312e2e",
        "megatron-lm": "core_r0.8.0",
        "mindspeed-llm": "bf1e61f",
        vllm: "b6553be1bc75f046b00046a4ad7576364d03c835",
        "vllm-ascend": "8c7bc45"
      },
      source: "Ascend/MindSpeed-RL v2.2.0 install_guide.md, requirements.txt"
    },
    {
      version: "2.1.0",
      python: "==3.10.*",
      cann: "8.2.RC1",
      torchNpu: "2.5.1",
      alsoAttested: [{ cann: "8.2.RC1", torchNpu: "2.5.1.post1" }],
      vllmAscend: "0.9.1",
      pins: { transformers: "==4.52.1", numpy: "==1.26.4", "antlr4-python3-runtime": "==4.7.2" },
      commits: {
        "mindspeed-rl": "bfe1bd5a00ba5e25e596e9be9ef9373f232a258b",
        mindspeed: "ca70c1338f1b3d1ce46a0ea426e5779ae1312e2e",
        "megatron-lm": "core_r0.8.0",
        "mindspeed-llm": "b2868282b073394e40172232bd5d60052b130660",
        vllm: "b6553be1bc75f046b00046a4ad7576364d03c835",
        "vllm-ascend": "dedace4c"
      },
      source: "Ascend/MindSpeed-RL v2.1.0 install_guide.md, requirements.txt"
    },
    {
      version: "2.0.0",
      python: "==3.10.*",
      cann: "8.1.RC1",
      torchNpu: "2.5.1",
      vllmAscend: "0.7.3",
      pins: { transformers: "==4.48.2", numpy: "==1.26.4", "antlr4-python3-runtime": "==4.7.2" },
      commits: {
        "mindspeed-rl": "62e9928ae89d9570f659b46e816bc55e1191b5e7",
        mindspeed: "0dfa0035ec54d9a74b2f6ee2867367df897299df",
        "megatron-lm": "core_r0.8.0",
        "mindspeed-llm": "421ef7bcb83fb31844a1efb688cde71705c0526e",
        vllm: "v0.7.3",
        "vllm-ascend": "0713836e95fe993feefe334945b5b273e4add1f1"
      },
      source: "Ascend/MindSpeed-RL 2.0.0 install_guide.md, requirements.txt"
    },
    {
      version: "master",
      python: "==3.10.*",
      cann: "8.5.0",
      torchNpu: "2.7.1",
      vllmAscend: "0.11.0",
      pins: { transformers: "==4.57.1", numpy: "==1.26.4", "antlr4-python3-runtime": "==4.9.3" },
      commits: {
        "mindspeed-rl": "05a90d77cb6cfad8999e2aee21068284db959579",
        mindspeed: "ac9f0e74061f968fdb285aa6a0df68a980fb0412",
        "megatron-lm": "core_v0.12.1",
        "mindspeed-llm": "a2c0733b9c8674e240a0a7607ed3f973115cc6b7",
        vllm: "b8b302c",
        "vllm-ascend": "1b16c01"
      },
      source: "Ascend/MindSpeed-RL master install_guide.md, requirements.txt"
    }
  ]
};

// src/stack/tables/verl.json
var verl_default = {
  usesRay: true,
  chips: { "310p": "unverified" },
  releases: [
    {
      version: "0.9.1",
      python: ">=3.10,<3.13",
      cann: "9.1.0",
      torchNpu: "2.10.0.post4",
      alsoAttested: [
        { cann: "9.0.0", torchNpu: "2.10.0.post2", source: "verl-project/verl v0.9.0 install_guidance.rst" }
      ],
      vllmAscend: "0.23.0",
      vllm: ">=0.18.0",
      pins: { "triton-ascend": "==3.2.2", transformers: "==5.10.4" },
      source: "PyPI",
      inheritedFrom: "0.9.0"
    },
    {
      version: "0.9.0",
      python: ">=3.10,<3.13",
      cann: "9.1.0",
      torchNpu: "2.10.0.post4",
      alsoAttested: [
        { cann: "9.0.0", torchNpu: "2.10.0.post2", source: "verl-project/verl v0.9.0 install_guidance.rst" }
      ],
      vllmAscend: "0.23.0",
      vllm: ">=0.18.0",
      pins: { "triton-ascend": "==3.2.2", transformers: "==5.10.4" },
      source: "verl-project/verl v0.9.0 Dockerfile.ascend_9.1.0_a2"
    },
    {
      version: "0.8.0",
      python: ">=3.10,<3.12",
      cann: "9.0.0",
      torchNpu: "2.9.0.post2",
      vllmAscend: "0.18.0",
      pins: { "triton-ascend": "==3.2.1", transformers: "==5.3.0" },
      source: "verl-project/verl v0.8.0 install_guidance.rst"
    },
    {
      version: "0.7.1",
      python: ">=3.10,<3.12",
      cann: "8.5.0",
      torchNpu: "2.8.0.post2",
      alsoAttested: [{ cann: "8.5.0", torchNpu: "2.8.0" }],
      vllmAscend: "0.13.0",
      pins: { "triton-ascend": "==3.2.0", transformers: "==4.57.6" },
      source: "verl-project/verl v0.7.1 ascend_quick_start.rst"
    },
    {
      version: "0.7.0",
      python: ">=3.10,<3.12",
      cann: "8.3.RC1",
      torchNpu: "2.7.1",
      vllmAscend: "0.11.0rc1",
      pins: { "triton-ascend": "==3.2.0rc4" },
      source: "verl-project/verl v0.7.0 ascend_quick_start.rst"
    },
    {
      version: "0.6.1",
      python: "==3.10.*",
      cann: "8.2.RC1",
      torchNpu: "2.5.1.post1",
      alsoAttested: [{ cann: "8.2.RC1", torchNpu: "2.5.1" }],
      vllmAscend: "0.9.1",
      pins: { transformers: "==4.52.4" },
      source: "verl-project/verl v0.6.1 ascend_quick_start.rst"
    },
    {
      version: "0.6.0",
      python: "==3.10.*",
      cann: "8.1.RC1",
      torchNpu: "2.5.1",
      vllmAscend: "0.7.3.post1",
      pins: { transformers: "==4.52.4" },
      source: "verl-project/verl v0.6.0 ascend_quick_start.rst"
    },
    {
      version: "0.5.0",
      python: "==3.10.*",
      cann: "8.1.RC1",
      torchNpu: "2.5.1",
      alsoAttested: [{ cann: "8.1.RC1", torchNpu: "2.5.1rc1" }],
      vllmAscend: "0.7.3.post1",
      pins: { transformers: "==4.52.4" },
      source: "verl-project/verl v0.5.0 ascend_quick_start.rst"
    },
    {
      version: "0.4.1",
      python: "==3.10.*",
      cann: "8.1.RC1",
      torchNpu: "2.5.1",
      alsoAttested: [{ cann: "8.1.RC1", torchNpu: "2.5.1rc1" }],
      vllmAscend: "0.7.3.post1",
      pins: { transformers: ">=4.52.4" },
      source: "verl-project/verl v0.4.1 ascend_quick_start.rst"
    },
    {
      version: "0.4.0",
      python: "==3.10.*",
      cann: "8.1.RC1",
      torchNpu: "2.5.1",
      alsoAttested: [{ cann: "8.1.RC1", torchNpu: "2.5.1rc1" }],
      vllmAscend: "0.7.3",
      pins: { transformers: ">=4.52.0" },
      source: "verl-project/verl v0.4.0 ascend_quick_start.rst"
    }
  ]
};

// src/stack/stack.ts
var FRAMEWORKS = ["torch", ...Object.keys(frameworks_exports)];
var FRAMEWORK_ALIASES = Object.fromEntries(
  FRAMEWORKS.filter((name) => name.includes("-")).map((name) => [name.replaceAll("-", "_"), name])
);
function frameworkTable(framework) {
  return frameworks_exports[`${framework}`] ?? { releases: [] };
}
var WITH_PLUGIN = FRAMEWORKS.filter((name) => frameworkTable(name).releases.some((row) => row.vllmAscend));
var GRADES = ["paired", "attested", "compatible", "unverified", "impossible"];
function isSound({ grade }) {
  return grade !== "unverified" && grade !== "impossible";
}
var TORCH_PAIR = ["torch", "torch-npu"];
var PAIR_INPUTS = ["torch-version", "torch-npu-version"];
var TORCH_LIBRARIES = ["torchvision", "torchaudio"];
var COMPANIONS = [...TORCH_LIBRARIES, "triton-ascend"];
var TORCH_FAMILY = [...TORCH_PAIR, ...COMPANIONS];
function describeStack(stack) {
  return [
    `CANN ${stack.cann}, torch ${stack.torch}, torch_npu ${stack.torchNpu}, Python ${stack.python}`,
    stack.vllmAscend && `vllm-ascend ${stack.vllmAscend}`,
    stack.frameworkVersion && `${stack.framework} ${stack.frameworkVersion}`
  ].filter(Boolean).join(", ");
}

// src/system/text/suggest.ts
var import_fastest_levenshtein = __toESM(require_mod(), 1);
function didYouMean(written, known) {
  if (known.length === 0) return "";
  const nearest = (0, import_fastest_levenshtein.closest)(written.toLowerCase(), known);
  const isNear = (0, import_fastest_levenshtein.distance)(written.toLowerCase(), nearest) <= Math.max(1, Math.floor(nearest.length / 3));
  const completion = written.length >= 3 ? known.find((name) => name.startsWith(written.toLowerCase())) : void 0;
  const suggestion = isNear ? nearest : completion;
  return suggestion === void 0 ? "" : `Did you mean ${suggestion}? `;
}

// src/inputs/kinds.ts
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
var Unacceptable = class extends Error {
};
function parsed(description, parse) {
  return { description, shape: "value", absent: void 0, parse };
}
function text(description) {
  return parsed(description, (value) => value);
}
function version(description, versionSyntax) {
  const parse = (value) => {
    if (value.length <= LONGEST_VERSION) return value;
    throw new Unacceptable(`Write a version or a range, of at most ${LONGEST_VERSION} characters.`);
  };
  return { ...parsed(description, parse), versionSyntax };
}
function path(description) {
  return parsed(description, (value, baseFolder) => {
    const absolute = absolutePath(value, baseFolder);
    if (/[\r\n]/.test(value)) throw new Unacceptable("Give one path, without a line break.");
    if (absolute.startsWith("/proc/") && !existsSync(absolute)) throw new Unacceptable("Choose a path outside /proc.");
    return absolute;
  });
}
function absolutePath(value, baseFolder) {
  return value === "~" || value.startsWith("~/") ? join(homedir(), value.slice(1)) : resolve(baseFolder, value);
}
function choice(description, choices, aliases = {}) {
  const known = new Map([...choices.map((name) => [name, name]), ...Object.entries(aliases)]);
  const parse = (value) => {
    const chosen = known.get(value.toLowerCase());
    if (chosen === void 0)
      throw new Unacceptable(`${didYouMean(value.slice(0, 80), choices)}Use one of: ${choices.join(", ")}.`);
    return chosen;
  };
  return { ...parsed(description, parse), choices, aliases };
}
function toggle(description, byDefault = false) {
  const parse = (value) => {
    if (!/^(true|false)$/i.test(value)) throw new Unacceptable("Use true or false.");
    return value.toLowerCase() === "true";
  };
  return { description, shape: "switch", defaultText: String(byDefault), absent: byDefault, parse };
}
function integer(description, least = 1, most = Number.MAX_SAFE_INTEGER) {
  return parsed(description, (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
    throw new Unacceptable(`Use a whole number ${range}.`);
  });
}
function positiveNumber(description) {
  return parsed(description, (value) => {
    if (Number.isFinite(Number(value)) && Number(value) > 0) return Number(value);
    throw new Unacceptable("Use a number above 0, such as 5 or 0.5.");
  });
}
function size(description, least = 0) {
  return parsed(description, (value) => {
    const [, amount, unit = "g"] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])i?b?|(?=$))$/i.exec(value) ?? /^(\d+) ?(b)$/i.exec(value) ?? [];
    const bytes = Math.round(Number(amount) * 1024 ** "bkmgt".indexOf(unit.toLowerCase()));
    if (bytes >= least) return bytes;
    throw new Unacceptable("Use a size such as 512MiB or 50GiB.");
  });
}
function list(description, parseItem, separator = /[\n,]/) {
  const parse = (value, baseFolder) => value.split(separator).map((item) => item.trim()).filter((item) => item !== "").map((item) => parseItem(item, baseFolder));
  return { description, shape: "list", absent: [], parse };
}
function withDefault(input, defaultText) {
  return { ...input, defaultText, absent: input.parse(defaultText, ".") };
}
function runnerMaySet(input) {
  return { ...input, runnerMaySet: true };
}
function carriesOver(input) {
  return { ...runnerMaySet(input), carriesOver: true };
}
function variableName(inputName) {
  return `ASCEND_CI_${inputName.toUpperCase().replaceAll("-", "_")}`;
}
function describeInput(name, input) {
  return [
    input.description,
    input.choices && `One of ${input.choices.map((choice2) => `\`${choice2}\``).join(", ")}.`,
    input.defaultText && `Default: \`${input.defaultText}\`.`,
    input.runnerMaySet && `Variable: \`${variableName(name)}\`.`
  ].filter(Boolean).join(" ");
}

// src/inputs/locations.ts
import { join as join2 } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
var DEFAULT_TORCH_INDEX = "https://download.pytorch.org/whl/cpu";
var DEFAULT_ASCEND_INDEX = "https://repo.huaweicloud.com/ascend/repos/pypi";
function existingFolder(value, baseFolder) {
  const folder = absolutePath(value, baseFolder);
  if (isFolder(folder)) return folder;
  throw new Unacceptable(`There is no folder at ${folder}. Check the path, and that an earlier step creates it.`);
}
function parseIndex(value, baseFolder) {
  if (value.toLowerCase() === "none") return "none";
  if (/^https?:\/\/\S+$/.test(value) && URL.canParse(value)) return value;
  const folder = value.startsWith("file:///") ? fileURLToPath(value) : absolutePath(value, baseFolder);
  if (!isFolder(folder)) throw new Unacceptable("Use one http(s) URL, an existing folder of wheels, or none.");
  const isCopyOfIndex = listFolder(folder).some((project) => isFile(join2(folder, project, "index.html")));
  return isCopyOfIndex ? pathToFileURL(folder).href : folder;
}
function isGlob(location) {
  return /[*?[{]/.test(location) && !location.includes("://") && !isFile(location) && !isFolder(location);
}
function parseWheelLocation(value, baseFolder) {
  const isUrl = value.includes("://");
  const location = isUrl ? value : absolutePath(value, baseFolder);
  if (isFolder(location) || isGlob(location)) return location;
  if (!isUrl && !isFile(location)) throw new Unacceptable(`There is no file or folder at ${location}.`);
  if (/\/[^/-]+-\d[^/-]*(-[^/-]+){3,4}\.whl($|[?#])/.test(location) && (!isUrl || URL.canParse(location)))
    return location;
  throw new Unacceptable(
    "A wheel's name must be whole, such as torch_npu-2.9.0-cp311-cp311-manylinux_2_28_aarch64.whl."
  );
}
function parsePythonMirror(value, baseFolder) {
  if (value.toLowerCase() === "none") return "none";
  const mirror = parseMirror(value, baseFolder);
  return mirror.includes("://") ? mirror : existingFolder(mirror, baseFolder);
}
function parseMirror(value, baseFolder) {
  if (/\.(run|tar\.\w+)$/i.test(value))
    throw new Unacceptable("Give the folder or base URL that holds the files, not one file.");
  if (!value.includes("://")) return absolutePath(value, baseFolder);
  if (/^file:\/\/\//i.test(value)) return fileURLToPath(value);
  if (/^https?:/i.test(value) && URL.canParse(value)) return value.replace(/\/+$/, "");
  throw new Unacceptable("Use an http or https URL, or a folder.");
}
var ADDRESS = /^(?:(?:https?|ssh|git|file):\/\/|[\w.-]+@[\w.-]+:)\S*$/;
function parseGitMirror(rule, baseFolder) {
  const [, prefix, target = rule] = /^(.+?)\s*=\s*((?:\w+:\/\/|[\w.-]+@[\w.-]+:|[/.~]).*)$/.exec(rule) ?? [];
  const isFolder2 = /^[/.~]/.test(target);
  const isRuleCutShort = prefix === void 0 && /^[^@]*=[^@]*$/.test(rule);
  if (isRuleCutShort || !(isFolder2 || ADDRESS.test(target)) || prefix !== void 0 && !ADDRESS.test(prefix)) {
    throw new Unacceptable(
      "Write a rule as https://github.com/=https://mirror/gh/, or give one base URL or folder (beginning with / or ./)."
    );
  }
  if (/^https?:/.test(target) && !URL.canParse(target))
    throw new Unacceptable("That is no valid URL. In a password, write / as %2F, ? as %3F and # as %23.");
  const from = prefix ?? "https://";
  const to = isFolder2 ? `file://${absolutePath(target, baseFolder).replaceAll("%", "%25")}` : target;
  return { from, to: from.endsWith("/") ? to.replace(/([^/:])$/, "$1/") : to.replace(/\/$/, "") };
}

// src/inputs/shared.ts
var CHIP_FAMILY = choice(
  "Chip family, or a model such as `Ascend910B4`. Detected when a card is present.",
  CHIPS,
  CHIP_ALIASES
);
var index = (description) => carriesOver(parsed(description, parseIndex));
var LATEST = "`latest` is the newest release in the bundled tables.";
var NIGHTLY = "`nightly` is the newest pre-release on the job's indexes.";
var STORE_LIMIT = size(
  "Size that the store may keep, such as `40GiB`. Past it the least recently used entries go, unless a running job uses them."
);
var STACK_FILE_INPUTS = {
  framework: choice("Training framework.", FRAMEWORKS, FRAMEWORK_ALIASES),
  "framework-version": version(
    `The framework's release. Defaults to the newest that fits the stack. ${LATEST}`,
    "source"
  ),
  "cann-version": version(`CANN version or range, such as \`9.1.0\`, \`8.3.RC2\` or \`8.5.x\`. ${LATEST}`, "cann"),
  "torch-version": version(`torch version or range, such as \`2.9\` or \`2.7.1\`. ${LATEST} ${NIGHTLY}`, "wheel"),
  "torch-npu-version": version(`torch_npu version or range, such as \`2.9.0.post2\`. ${LATEST} ${NIGHTLY}`, "wheel"),
  "vllm-ascend-version": version(
    `vllm-ascend version or range, such as \`0.23.0\`, or a git ref, such as \`main\`. ${LATEST}`,
    "source"
  ),
  "python-version": version("Python version or range, such as `'3.10'`. Quote it in YAML.", "python"),
  chip: runnerMaySet({
    ...CHIP_FAMILY,
    parse: (value, base) => parseChip(value) ?? CHIP_FAMILY.parse(value, base)
  }),
  arch: choice("Processor architecture. Defaults to this machine's.", ARCHES, ARCH_ALIASES),
  strict: toggle("Fail on an `unverified` stack instead of warning."),
  python: runnerMaySet(text("Python interpreter to use, by path or name.")),
  venv: runnerMaySet(path("Folder of a virtual environment to use, created if it is missing.")),
  "source-dir": parsed("A checkout to use instead of a release.", existingFolder),
  store: runnerMaySet(path("Folder that keeps installs, downloads and wheels between a host's jobs.")),
  "store-limit": carriesOver(withDefault(STORE_LIMIT, "100GiB")),
  // Not os.tmpdir(): jobs whose TMPDIR differs must still meet here.
  "lock-dir": runnerMaySet(
    withDefault(
      path("Folder that holds the host's leases. Containers that share cards must all mount it."),
      "/tmp/ascend-ci-locks"
    )
  ),
  wheels: runnerMaySet(
    list(
      "Wheel URLs, files or globs to install, and folders to take packages from, with their subfolders, one to a line. Your own build of torch or torch_npu there is installed, or the step fails.",
      parseWheelLocation,
      /\n/
    )
  ),
  constraints: carriesOver(
    path(
      "A file of `name==version` lines, such as a leg's last good pins, that this install and the job's later ones keep to."
    )
  ),
  "cann-root": runnerMaySet(path("A prefix to search first for an installed CANN, such as `/data/Ascend`.")),
  "cann-mirror": runnerMaySet(
    list(
      "Base URLs or folders that hold the `.run` files, flat or in Huawei's layout. They are tried in order, instead of Huawei's server.",
      parseMirror,
      /[\n,]|\s(?=https?:)/
    )
  ),
  "git-mirror": runnerMaySet(
    list(
      "Where git sources come from instead, one rule a line. `https://github.com/=https://mirror/gh/` replaces a prefix. A base URL or folder alone serves every host, as `BASE/github.com/OWNER/NAME.git`.",
      parseGitMirror
    )
  ),
  "python-mirror": runnerMaySet(
    parsed(
      "Where uv gets a Python when none here fits: a base URL or folder laid out like python-build-standalone's releases. Unset, a bare host uses its conda or uv's own source, and a container gets none. With `none`, no Python is ever downloaded.",
      parsePythonMirror
    )
  ),
  "index-url": index(
    "Package index. A folder of wheels, or `none`, makes the install offline. Defaults to the runner's pip or uv setting."
  ),
  "torch-index-url": index(`Index or folder with torch's CPU builds, or \`none\`. Defaults to ${DEFAULT_TORCH_INDEX}.`),
  "ascend-index-url": index(
    `Index or folder with the Ascend packages that PyPI lacks, or \`none\`. Defaults to ${DEFAULT_ASCEND_INDEX}.`
  )
};
var SHARED = {
  ...STACK_FILE_INPUTS,
  device: withDefault(choice("Where to compute. `cpu` is a rehearsal that needs no card and no CANN.", DEVICES), "npu"),
  "device-count": withDefault(integer("Number of devices on each node. Each die of an A3 card is one.", 1, 1024), "1"),
  "dry-run": toggle("Return the plan's outputs and change nothing.")
};
function shared(...names) {
  return Object.fromEntries(names.map((name) => [name, SHARED[name]]));
}
function timeoutMinutes(covering, minutes) {
  return { "timeout-minutes": withDefault(positiveNumber(`Deadline in minutes for ${covering}.`), String(minutes)) };
}

// src/commands/definition.ts
function defineCommand(command) {
  return command;
}
var COMMON_INPUTS = {
  leg: text("One row of the `matrix` output, as JSON. It supplies the inputs that are not given."),
  "stack-file": path("The stack file. Defaults to `ascend-stack.yml` in the working directory, if there is one.")
};
var RUNNER_INPUTS = {
  "job-id": { description: "Leave it unset. It lets a report link to this job.", default: "${{ job.check_run_id }}" },
  "job-status": {
    description: "Leave it unset. It tells a report whether a step of your own has failed.",
    default: "${{ job.status }}"
  }
};
var COMMON_OUTPUTS = {
  record: "Path of the job record, which every command of the job adds to."
};
function allInputs(command) {
  return { ...command.inputs, ...COMMON_INPUTS };
}
function allOutputs(command) {
  return { ...command.outputs, ...COMMON_OUTPUTS };
}

// src/commands/inputs/job-versions.ts
function versionsOfJob({ leg, stackFile }) {
  const value = (name) => leg?.[name]?.toString() || stackFile?.values.get(name);
  const names = ["torch", "torch-npu", "python", "vllm-ascend", "framework"].map((name) => `${name}-version`);
  const written = value("framework")?.toLowerCase() ?? "";
  return {
    ...Object.fromEntries(names.map((name) => [name, value(name)])),
    framework: FRAMEWORKS.find((name) => name === (FRAMEWORK_ALIASES[written] ?? written))
  };
}

// src/system/job/folder.ts
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { homedir as homedir2, tmpdir } from "node:os";
import { dirname, join as join3, resolve as resolve2 } from "node:path";
var JOB_FOLDER_VARIABLE = "ASCEND_CI_JOB_FOLDER";
function shellJobRoots() {
  return [
    join3(process.env.XDG_CACHE_HOME || join3(homedir2(), ".cache"), "ascend-ci", "jobs"),
    join3(tmpdir(), `ascend-ci-jobs-${process.getuid?.() ?? 0}`)
  ];
}
function isDefaultJobFolder(folder) {
  return isRunnerFolder(folder) || shellJobRoots().includes(dirname(folder));
}
async function createJobFolder(legName = "") {
  let refusal;
  for (const folder of candidates(legName)) {
    try {
      if (isRunnerFolder(folder)) await beginRunnerFolder(folder);
      else mkdirSync(folder, { recursive: true });
      return folder;
    } catch (error) {
      refusal = error;
    }
  }
  throw new Failure(`The job's folder cannot be created: ${messageOf(refusal)}`, {
    cause: "runner-user-permissions",
    fix: `Set ${JOB_FOLDER_VARIABLE} to a folder that this user can write.`
  });
}
function candidates(legName) {
  const { [JOB_FOLDER_VARIABLE]: named, RUNNER_TEMP: runnerTemp } = process.env;
  if (named) return [resolve2(named)];
  if (runnerTemp) return [join3(runnerTemp, "ascend-ci")];
  const name = createHash("sha256").update(`${process.cwd()}\0${legName}`).digest("hex").slice(0, 12);
  return shellJobRoots().map((root) => join3(root, name));
}
function debugFolder(jobFolder) {
  return join3(jobFolder, "debug");
}
function reportFolder(jobFolder) {
  return join3(jobFolder, "report");
}

// src/hosts/output.ts
import { randomUUID } from "node:crypto";
var WORKFLOW_COMMAND = /^[\s\u0085]*::|##\[/m;
function inertLine(text2) {
  if (!WORKFLOW_COMMAND.test(text2)) return `${text2}
`;
  const token = randomUUID();
  return `::stop-commands::${token}
${text2}
::${token}::
`;
}
async function exitWhenFlushed(code) {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
  process.exit(code);
}

// src/hosts/carried-inputs.ts
import { existsSync as existsSync2 } from "node:fs";
var MOST_RUNS = 50;
function otherRuns(job, { command, subject }) {
  const { carried = [] } = readState(job);
  return carried.filter((other) => !isShellJob(job) || other.command !== command || other.subject !== subject);
}
function carriedText(job, run, name) {
  const earlier = otherRuns(job, run).find(({ values }) => name in values);
  const { text: text2, variable } = earlier?.values[name] ?? {};
  if (text2 === void 0 || (process.env[variableName(name)] || variable) !== variable) return void 0;
  const carried = `${name} ${text2}, which ${earlier?.command} was given earlier`;
  const [unset] = referencesIn(text2);
  if (unset !== void 0) {
    throw new BadInput(
      `The ${name} that ${earlier?.command} was given earlier holds the value of ${unset}, which is not set now.`,
      `Secrets are not stored. Set ${unset} for this command too, or give it ${name}.`
    );
  }
  if (!isShellJob(job)) {
    job.debug(`Keeping ${carried}.`);
  } else if (/^(\/|file:)/.test(text2) && !existsSync2(text2.startsWith("/") ? text2 : new URL(text2))) {
    job.notice(`Going on without ${carried}: it has gone.`);
    return void 0;
  } else {
    job.info(`Keeping ${carried}. To drop it, run that command again without it.`);
  }
  return text2;
}
function carryOver(job, run, texts) {
  if (texts.size === 0 && otherRuns(job, run).length === (readState(job).carried?.length ?? 0)) return;
  const values = [...texts].map(([name, text2]) => [name, { text: text2, variable: process.env[variableName(name)] }]);
  const own = texts.size > 0 ? [{ ...run, values: Object.fromEntries(values) }] : [];
  updateState(job, () => ({ carried: [...own, ...otherRuns(job, run)].slice(0, MOST_RUNS) }));
}

// src/system/causes/entry.ts
var BLAMES = ["runner", "environment", "code", "unknown"];
var permanent = (blame, summary) => ({ blame, retry: false, summary });
var transient = (blame, summary) => ({ blame, retry: true, summary });

// src/system/causes/builds.ts
var BUILD_CAUSES = {
  "build-check-failed": permanent("unknown", "A package was built, but does not load or lacks a part."),
  "build-prerequisite-missing": permanent("environment", "A compiler, build tool or header is missing or unusable."),
  "compile-error": permanent("unknown", "A compiler, a linker or make stopped the build."),
  "compile-out-of-memory": permanent("runner", "The build ran more compilers at once than the memory holds."),
  "extension-not-loaded": permanent("environment", "A compiled extension was not built, or does not load."),
  "git-fetch-failed": transient("runner", "A git repository could not be fetched."),
  "package-build-failed": permanent(
    "environment",
    "The installer had to build a package from source, and that failed."
  ),
  "soc-version-wrong": permanent("environment", "The code was built for another chip than this one.")
};

// src/system/causes/cann.ts
var CANN_CAUSES = {
  "aclnn-op-not-found": permanent("environment", "The code calls an operator that this CANN does not have."),
  "cann-compiler-init-failed": permanent("environment", "CANN's operator compiler did not start."),
  "cann-env-not-loaded": permanent("environment", "CANN is not installed, or not loaded in the process that failed."),
  "cann-library-missing": permanent("environment", "CANN is loaded, but lacks a library that is needed."),
  "cann-library-mismatch": permanent("environment", "A library of CANN does not fit the others that are loaded."),
  "cann-platform-init-failed": permanent("environment", "CANN could not load its description of this chip."),
  "cann-python-deps-missing": permanent("environment", "CANN or torch_npu lacks a Python module that it needs."),
  "installer-did-nothing": permanent("environment", "CANN's installer reported success and installed nothing usable."),
  "kernels-missing-or-wrong-chip": permanent(
    "environment",
    "The operator package is missing, or for another chip or CANN release."
  ),
  "nnal-missing": permanent("environment", "NNAL, which holds the ATB library, is not installed or not loaded."),
  "nnal-version-mismatch": permanent("environment", "NNAL is from another release, or has another C++ ABI than torch."),
  "npu-call-rejected": permanent("unknown", "torch_npu or CANN's runtime refused the arguments of a call."),
  "numpy-2-with-old-cann": permanent("environment", "NumPy 2 is installed, and this CANN uses names that it removed."),
  "op-compile-failed": permanent("environment", "CANN or Triton could not compile an operator at run time."),
  "operator-failed": permanent("unknown", "An operator failed inside CANN, with a code that does not say why."),
  "operator-input-rejected": permanent("unknown", "An operator refused the shapes, types or values that it got."),
  "wrong-image": permanent("environment", "The container's image holds another CANN than the one asked for.")
};

// src/system/causes/commands.ts
var COMMAND_CAUSES = {
  "bad-input": permanent("code", "An input, or a file that it names, has a mistake."),
  "bisect-inconclusive": permanent("unknown", "A bisect could not name a culprit."),
  cancelled: transient("unknown", "The command was cancelled."),
  "command-failed": permanent("unknown", "A command given to run failed, for no reason that a rule knows."),
  "internal-error": permanent("unknown", "ascend-ci itself has a fault."),
  "legs-failed": permanent("unknown", "Some legs of a matrix failed or gave no result."),
  "legs-unproven": permanent("unknown", "Some legs of a matrix proved no training step."),
  "no-tests": permanent("unknown", "A command was to write a JUnit file, but no test in it ran, or it is missing."),
  none: permanent("unknown", "No known cause was recognised."),
  regression: permanent("unknown", "A leg that passed before has failed."),
  "tests-failed": permanent("unknown", "Tests failed, for no reason that a rule knows."),
  "tests-not-run": permanent("unknown", "Tests that passed are now skipped or gone, with no change of the commit."),
  timeout: permanent("unknown", "The time limit ran out.")
};

// src/system/causes/devices.ts
var DEVICE_CAUSES = {
  "chip-unsupported": permanent("environment", "A package or an operator was not made for this chip."),
  "driver-device-error": transient("runner", "The driver could not open or start the card."),
  "driver-libs-missing": permanent("runner", "The driver's libraries are not installed, or not mounted."),
  "driver-too-old": permanent("runner", "The driver or firmware lacks a feature that CANN uses."),
  "invalid-device-id": permanent("environment", "A device id does not exist here, or the ids do not ascend."),
  "kernel-fault": permanent("unknown", "A kernel failed while it ran on the card."),
  "npu-busy-or-not-mapped": transient("runner", "Another container holds the card, or it is not mapped into this one."),
  "npu-memory-held-by-others": transient("runner", "Other processes hold the card's memory."),
  "npu-not-used": permanent("environment", "torch sees no NPU, or prefers another accelerator."),
  "npu-out-of-memory": permanent("code", "The job needs more memory than the card has."),
  "npu-smi-unreadable": permanent("unknown", "npu-smi printed a table in a layout that this release cannot read."),
  "npu-streams-exhausted": permanent("unknown", "The card has run out of streams or events."),
  "wrong-kernel": permanent("environment", "An operator of the training step gave another result than on the CPU."),
  "wrong-operator-result": permanent("environment", "A test operator or collective gave a wrong result."),
  "wrong-runner": permanent("runner", "The runner lacks the chip, the cards or the architecture that the job needs.")
};

// src/system/causes/distributed.ts
var PEER_WENT_AWAY = /by peer|got 0 bytes|Broken pipe/;
var DISTRIBUTED_CAUSES = {
  "collective-failed": permanent("unknown", "A collective failed inside HCCL, with a code that does not say why."),
  "file-missing-on-node": permanent("environment", "A file that the step needs is not on every node."),
  "hccl-init-failed": permanent("unknown", "HCCL could not set up communication between the ranks."),
  "hccl-peer-timeout": permanent("code", "One rank waited in vain for another, or for the network."),
  "hccl-stale-process": transient("runner", "An earlier job's processes still hold HCCL on this card."),
  "node-lost": transient("runner", "Another node of the job went away before the step was proven."),
  "node-missing": transient("runner", "A node of the job never joined."),
  "peer-lost": transient("unknown", "A rank could not reach the others, or one of them went away."),
  "port-in-use": transient("runner", "Another process is listening on a port that the job needs."),
  "rank-died": permanent("unknown", "A training process crashed in native code, or was killed."),
  "ranks-disagree": permanent("code", "The ranks called different collectives, or hold different models."),
  "ranks-share-device": permanent("code", "Two ranks use the same card."),
  "ray-no-npu": permanent("environment", "The Ray cluster offers no NPU resource, or the job asks it for GPUs.")
};

// src/system/causes/downloads.ts
var DOWNLOAD_CAUSES = {
  "download-certificate": permanent("runner", "The server's certificate is not trusted."),
  "download-corrupt": permanent("runner", "The file arrived, but fails its checksum."),
  "download-cut": transient("runner", "The connection kept breaking off."),
  "download-missing": permanent("environment", "No source has the file."),
  "download-proxy": transient("runner", "The proxy could not be reached, or would not connect."),
  "download-redirect": permanent("runner", "The server's redirects cannot be followed."),
  "download-refused": permanent("runner", "The server refused the request or its credentials."),
  "download-server-error": transient("runner", "The server answered with an error of its own."),
  "download-stalled": transient("runner", "The server stopped sending."),
  "download-too-slow": transient("runner", "The file would not arrive within the time limit."),
  "download-unreachable": transient("runner", "The server could not be reached."),
  "download-wrong-content": permanent("runner", "The server sent something else, such as a login page.")
};

// src/system/causes/host.ts
var HOST_CAUSES = {
  "conda-not-set-up": permanent("environment", "conda is not installed, or this shell has not loaded it."),
  "container-not-started": permanent("runner", "Docker does not have that image, or the container exited at once."),
  "disk-full": permanent("runner", "A disk is full."),
  "host-out-of-memory": transient("runner", "The host's memory ran out, and a process was killed for it."),
  "lock-timeout": transient("runner", "Another job held a lock for longer than this one could wait."),
  "lock-unavailable": permanent("runner", "A lock or a lease cannot be taken in that folder."),
  "open-files-limit": permanent("runner", "A process reached its limit of open files."),
  "runner-user-permissions": permanent("runner", "The job's user may not write to a folder, or use the cards."),
  "shm-too-small": permanent("runner", "`/dev/shm` is too small for the job."),
  "static-tls-block": permanent("environment", "A library was loaded too late for glibc's thread-local storage."),
  "system-libs-too-old": permanent("environment", "A binary needs a newer glibc or libstdc++ than this system has."),
  "thread-limit": permanent("runner", "The system refused to start another thread."),
  "unusable-path": permanent("environment", "A path names a file where a folder belongs, or the reverse.")
};

// src/system/causes/packages.ts
var PACKAGE_CAUSES = {
  "aimv2-config-clash": permanent("environment", "This vLLM registers a model type that transformers already has."),
  "cpu-torch-not-found": permanent("environment", "No index in use has the CPU build of torch that torch_npu needs."),
  "impossible-stack": permanent("environment", "The versions asked for are known not to work together."),
  "index-rate-limited": transient("runner", "A package index answered that it gets too many requests."),
  "index-server-error": transient("runner", "A package index, or the host of its files, answered with a server error."),
  "index-unauthorized": permanent("runner", "A package index wants credentials, or refused those it was given."),
  "index-unreachable": transient("runner", "A package index, or the host of its files, could not be reached."),
  "index-wrong-page": permanent("runner", "A login page, or another web page, answered in place of a package index."),
  "infer-schema-list-int": permanent("environment", "vLLM was imported before vllm-ascend could patch an old torch."),
  "install-incomplete": transient("runner", "The installer reported success, but files of a package are missing."),
  "installer-missing": permanent("runner", "Neither pip nor uv is there to install with."),
  "model-download-failed": transient("environment", "The model is in no cache, and its hub is out of reach."),
  "npu-patches-failed": permanent("environment", "verl could not put its NPU operators into this transformers."),
  "package-missing": permanent("environment", "A package that the job imports is not in the Python that ran."),
  "package-version-mismatch": permanent("environment", "One package needs another release of a second."),
  "pip-replaced-torch": permanent("environment", "A later install replaced torch, or a package that has to match it."),
  "pip-resolution-conflict": permanent(
    "environment",
    "Packages in one install ask for releases that exclude each other."
  ),
  "pylock-under-guard": permanent("environment", "uv refuses a `pylock.toml` while the guard sets constraints."),
  "python-not-found": permanent("runner", "No Python of a fitting version is installed."),
  "python-version-mismatch": permanent(
    "environment",
    "The code needs another version of Python than the one that ran."
  ),
  "source-folder-shadows-package": permanent("environment", "A checkout in the working folder hides the package."),
  "torch-is-cuda-build": permanent(
    "environment",
    "torch is a CUDA build, beside which this torch_npu aborts on import."
  ),
  "torch-npu-mismatch": permanent("environment", "torch, torch_npu and their extensions are not one matched set."),
  "torch-npu-wheel-not-found": permanent("environment", "No index has that torch_npu for this Python and machine."),
  "triton-clash": permanent("environment", "triton and triton-ascend have overwritten each other's files."),
  "unverified-stack": permanent("environment", "No source confirms that these versions work together."),
  "venv-not-created": permanent("runner", "Python could not create the virtual environment."),
  "vllm-replaced": permanent("environment", "A later install replaced the vLLM that was built for Ascend."),
  "wheel-damaged": transient("runner", "A wheel is cut short or damaged, or is not the file that its index announces."),
  "wheel-not-found": permanent("environment", "No index in use has the package for this Python and architecture."),
  "wrong-hash": permanent(
    "environment",
    "A package's file has none of the hashes that the project's files give for it."
  ),
  "wrong-version-installed": permanent("environment", "The installer succeeded, but left another version than asked.")
};

// src/system/causes/training.ts
var TRAINING_CAUSES = {
  "baseline-mismatch": permanent("code", "A step's settings, inputs or figures differ from the baseline's."),
  "baseline-not-comparable": permanent(
    "unknown",
    "The run and its baseline began with other weights, or split other batches among other ranks."
  ),
  "checkpoint-not-loaded": permanent("unknown", "A checkpoint is damaged, was refused, or does not fit the model."),
  "cuda-only-code": permanent("code", "The code calls CUDA, or has no path on an NPU for what was asked."),
  "data-missing": permanent("environment", "The preprocessed training data is not where the config says."),
  "dtype-unsupported-on-chip": permanent("code", "An operator does not take this data type on this chip."),
  "fork-after-npu-init": permanent("code", "A process that forked after the NPU was initialised used the NPU."),
  "memory-grows": permanent("code", "A rank's memory on the NPU grew in every step."),
  "missing-ranks": permanent("code", "Fewer ranks, devices or nodes trained than were asked for."),
  "model-missing": permanent("environment", "The model's folder holds no Hugging Face model."),
  "model-unchanged": permanent("code", "The optimizer's copies of the weights changed, and the model's never did."),
  "no-step": permanent("code", "The command ended without a training step."),
  "no-weight-change": permanent("code", "A step had gradients, but changed no weight."),
  "non-finite-gradients": permanent("code", "The gradients were NaN or infinite."),
  "non-finite-loss": permanent("code", "The loss was NaN or infinite."),
  "non-finite-output": permanent("unknown", "The model's output was NaN or infinite."),
  "non-finite-weights": permanent("code", "A step left weights that are NaN or infinite."),
  "nz-mode-in-rl": permanent("environment", "vllm-ascend keeps its weights in a layout that a trainer cannot update."),
  "replicas-differ": permanent("code", "Ranks that began with the same weights ended with different ones."),
  "resume-differs": permanent("code", "A process repeated steps from a checkpoint, with other results."),
  "sync-during-graph-capture": permanent("unknown", "The host waited for the card while a graph was being captured."),
  "tensor-on-wrong-device": permanent("code", "An operator was given tensors on different devices."),
  "too-few-steps": permanent("code", "The command ended before it had taken the steps asked for."),
  "unexpected-loss": permanent("environment", "The built-in step's loss is not the expected one."),
  "weights-missing": permanent("environment", "The weights are missing, or are not in Megatron's format."),
  "witness-error": permanent("unknown", "The optimizer could not be inspected, so nothing is proven."),
  "wrong-device": permanent("code", "The model trained on another device than the one asked for."),
  "wrong-gradients": permanent("environment", "The built-in step's gradients differ from those on the CPU."),
  "wrong-rollout": permanent(
    "unknown",
    "The rollout engine's log-probabilities differ from the trainer's, or its weights are old."
  ),
  "zero-advantages": permanent("code", "All samples of each prompt got the same reward, so nothing was learnt."),
  "zero-gradients": permanent("code", "Every gradient was zero or missing.")
};

// src/system/causes/index.ts
var CAUSES_BY_TOPIC = {
  CANN: CANN_CAUSES,
  "Python packages": PACKAGE_CAUSES,
  "Cards and driver": DEVICE_CAUSES,
  "Several ranks": DISTRIBUTED_CAUSES,
  Builds: BUILD_CAUSES,
  "The host": HOST_CAUSES,
  Downloads: DOWNLOAD_CAUSES,
  Training: TRAINING_CAUSES,
  "Any command": COMMAND_CAUSES
};
var CAUSES = Object.assign({}, ...Object.values(CAUSES_BY_TOPIC));
function classify({ cause = "none", override }) {
  const { blame, retry } = CAUSES[cause] ?? CAUSES.none;
  return { cause, blame: override?.blame ?? blame, retry: override?.retry ?? retry };
}

// src/system/text/secret-formats.ts
var KNOWN_TOKEN = /\b(?:gh[pousr]_|github_pat_|glpat-|hf_(?=[A-Za-z\d]{20})|pypi-Ag|sk-(?=[\w-]{0,80}[A-Za-z\d]{16})|xox[abp]-|AKIA)[\w-]{16,}|\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+/g;
var PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[\s\S]{0,8000}?-----END [A-Z ]{0,20}PRIVATE KEY-----|(?:[\s\S]{0,120}?[A-Za-z\d+/=]{40,})*(?:\s+[A-Za-z\d+/=]+\s*$)?)/g;
function maskKnownFormats(text2) {
  return text2.replace(PRIVATE_KEY, "***").replace(KNOWN_TOKEN, "***");
}

// src/system/process/child-log.ts
import { closeSync, ftruncateSync, mkdirSync as mkdirSync2, openSync, readSync, writeSync } from "node:fs";
import { dirname as dirname2 } from "node:path";
var COMMAND_PROMPT = "$ ";
var LONGEST_LINE = 64 * 1024;
var KEPT_BYTES = 8 * MIB;
var GAP = "\n[ascend-ci: the log was too long, and lines are left out here]\n";
var TAIL_LINES = 30;
var TAIL_LINE_LENGTH = 500;
async function capHeap() {
  (await import("node:v8")).setFlagsFromString("--semi-space-growth-factor=1");
}
var ChildLog = class {
  constructor(path2, commandLine, onLines) {
    this.path = path2;
    this.onLines = onLines;
    try {
      mkdirSync2(dirname2(path2), { recursive: true });
      this.descriptor = openSync(path2, "a+");
      this.write(`${COMMAND_PROMPT}${commandLine}
`);
    } catch {
    }
  }
  path;
  onLines;
  descriptor;
  size = 0;
  spare;
  lastLines = [];
  flushes = [];
  follow(stream) {
    let unfinished = "";
    const flush = () => {
      if (unfinished !== "") this.add([unfinished.replace(/\r$/, "")], stream);
      unfinished = "";
    };
    stream.setEncoding("utf8").on("data", (chunk) => {
      const lines = (unfinished + chunk).split(/\r?\n|\r(?!$)/);
      unfinished = lines.pop() ?? "";
      this.add(lines, stream);
      if (unfinished.length <= LONGEST_LINE) return;
      const masked = maskCredentials(unfinished);
      this.add([masked.slice(0, -LONGEST_MATCH)], stream);
      unfinished = masked.slice(-LONGEST_MATCH);
    });
    this.flushes.push(flush);
  }
  /** Takes in any unterminated lines, and returns the tail. */
  close() {
    for (const flush of this.flushes) flush();
    this.closeFile();
    return this.lastLines.join("\n");
  }
  add(written, stream) {
    const lines = written.map(maskCredentials);
    if (lines.length === 0) return;
    const shortened = lines.filter((line) => line !== "").slice(-TAIL_LINES).map((line) => line.slice(0, TAIL_LINE_LENGTH));
    this.lastLines = [...this.lastLines, ...shortened].slice(-TAIL_LINES);
    try {
      this.write(`${lines.join("\n")}
`);
    } catch {
      this.closeFile();
    }
    this.onLines(lines, stream);
  }
  /** The file holds the newest lines after every write, since a kill can come at any time. */
  write(text2) {
    if (this.descriptor === void 0) return;
    const before = this.size;
    this.size += writeSync(this.descriptor, maskKnownFormats(text2));
    if (before < MIB && this.size >= MIB) capHeap();
    if (this.size < 4 * KEPT_BYTES) return;
    this.spare ??= Buffer.allocUnsafe(KEPT_BYTES);
    readSync(this.descriptor, this.spare, 0, KEPT_BYTES, this.size - KEPT_BYTES);
    ftruncateSync(this.descriptor, KEPT_BYTES);
    const wholeLines = this.spare.subarray(this.spare.indexOf("\n") + 1);
    this.size = KEPT_BYTES + writeSync(this.descriptor, GAP) + writeSync(this.descriptor, wholeLines);
  }
  closeFile() {
    if (this.descriptor !== void 0) closeSync(this.descriptor);
    this.descriptor = void 0;
  }
};

// src/system/bundle.ts
import { fileURLToPath as fileURLToPath2 } from "node:url";
function bundlePath(path2) {
  return fileURLToPath2(new URL(`../${path2}`, import.meta.url));
}
function payloadPath(path2) {
  return bundlePath(`payloads/${path2}`);
}

// src/system/process/tree-note.ts
import { spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { join as join4 } from "node:path";
var SURVEY_INTERVAL = 3 * SECOND;
var live = /* @__PURE__ */ new Set();
function childNotesFolder(job) {
  return join4(job.folder, "children", job.stepId);
}
var TreeNote = class {
  constructor(job) {
    this.job = job;
    this.path = join4(childNotesFolder(job), `${this.tree.tag}.json`);
    live.add(this.tree);
    this.save();
  }
  job;
  tree = { tag: randomId(), since: readProcess(process.pid)?.started ?? 0, sessions: {} };
  path;
  saved = "";
  survey;
  /** Without a mark, a descendant that clears its environment and loses its parent is known only by its session. */
  follow(pid) {
    this.tree.sessions[pid] = readProcess(pid)?.started ?? 0;
    this.save();
    this.survey = setInterval(() => {
      surveyTree(this.tree);
      this.save();
    }, SURVEY_INTERVAL);
  }
  /** With `hasSurvivors`, the post step tries again. */
  close(hasSurvivors) {
    clearInterval(this.survey);
    live.delete(this.tree);
    reapIfKilled(this.job, [...live]);
    if (!hasSurvivors) rmSync(this.path, { force: true });
  }
  save() {
    if (this.saved === JSON.stringify(this.tree)) return;
    this.saved = JSON.stringify(this.tree);
    reapIfKilled(this.job, [...live]);
    ifPossible(() => writeAtomically(this.path, this.saved));
  }
};
var WAIT_THEN_REAP = 'while read -r line; do trees=$line; done; [ "${trees:-[]}" = "[]" ] || exec "$1" "$2" "$trees"';
var pipe;
function reapIfKilled(job, trees) {
  pipe ??= startReaper(job);
  pipe.write(`${JSON.stringify(trees)}
`);
}
function startReaper(job) {
  const args = ["-c", WAIT_THEN_REAP, "ascend-ci-reaper", process.execPath, bundlePath("reap.mjs")];
  const reaper = spawn("/bin/sh", args, {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    cwd: "/",
    env: childEnvironment()
  });
  const warn = (error) => job.warning(`Children may outlive this step if it is killed: ${error.message}`);
  reaper.on("error", warn).unref();
  return reaper.stdin.on("error", warn).unref();
}

// src/system/process/supervisor.ts
import { spawn as spawn2 } from "node:child_process";
import { join as join5 } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
var GRACE = 3 * SECOND;
var running = /* @__PURE__ */ new Set();
var wordsOf = ({ launcher = [], program, args }) => [...launcher, program, ...args];
function startChild(job, spec) {
  job.signal.throwIfAborted();
  const startedAt = performance.now();
  const note = new TreeNote(job);
  const { tree } = note;
  const [program = "", ...args] = wordsOf(spec);
  const subprocess = withMark(
    tree,
    () => spawn2(program, args, {
      cwd: spec.cwd,
      env: childEnvironment(
        {
          ...spec.keepsGitRepository && gitRepositoryVariables(job.env),
          ...spec.env,
          [TAGS_VARIABLE]: `${job.env[TAGS_VARIABLE] ?? ""} ${tree.tag}`.trim()
        },
        job.env
      ),
      detached: true,
      stdio: ["ignore", "pipe", "pipe", ...(spec.holding ?? []).map((lock) => lock.descriptor)]
    })
  );
  if (subprocess.pid) note.follow(subprocess.pid);
  const output = relayOutput(job, spec, subprocess, tree.tag);
  let endedBy;
  let ending;
  let finish = () => {
  };
  const isOver = new Promise((resolve4) => {
    finish = resolve4;
  });
  const end = (reason) => {
    if (!ending) endedBy ??= reason;
    finish();
  };
  subprocess.once("exit", (exitCode, signal) => {
    ending = { exitCode, signal };
    finish();
  });
  subprocess.on("error", (error) => {
    ending ??= { exitCode: null, signal: null, startError: error.message };
    finish();
  });
  const deadline = setTimeout(() => end("deadline"), Math.min(spec.timeoutMs, LONGEST_TIMER));
  const finished = isOver.then(async () => {
    clearTimeout(deadline);
    const survivors = await endTree(tree, GRACE);
    note.close(survivors.length > 0);
    if (survivors.length > 0)
      job.warning(`${spec.label} left processes that ignore SIGKILL: ${survivors.map(({ pid }) => pid).join(", ")}.`);
    const tail = await output.drain();
    running.delete(child);
    const { exitCode = null, signal = null, startError } = ending ?? {};
    const durationMs = performance.now() - startedAt;
    const ok = exitCode === 0 && endedBy === void 0;
    return { label: spec.label, ok, exitCode, signal, endedBy, startError, durationMs, tail, logFile: output.path };
  });
  const child = {
    logFile: output.path,
    finished,
    pids: () => surveyTree(tree).map(({ pid }) => pid),
    stop() {
      end("stop");
      return finished;
    }
  };
  running.add(child);
  return child;
}
async function runChild(job, spec) {
  const outcome = await startChild(job, spec).finished;
  job.signal.throwIfAborted();
  return outcome;
}
async function runOrFail(job, spec, details) {
  const outcome = await runChild(job, spec);
  if (!outcome.ok) throw childFailure(outcome, details);
  return outcome;
}
function childFailure(outcome, details) {
  const { tail, logFile } = outcome;
  const override = details.cause ? { ...classify(details), because: "The slow part is to blame." } : details.override;
  const timeout = outcome.endedBy === "deadline" ? { cause: "timeout", override } : {};
  return new Failure(`${outcome.label} ${describeEnding(outcome)}.`, { tail, logFile, ...details, ...timeout });
}
function describeEnding({ startError, endedBy, signal, exitCode, durationMs }) {
  if (startError) return `could not be started (${startError})`;
  if (endedBy === "deadline") return `timed out, and was stopped after ${formatDuration(durationMs)}`;
  if (endedBy === "stop") return "was stopped";
  return signal ? `was killed by ${signal}` : `exited with code ${exitCode}`;
}
async function stopAllChildren() {
  await Promise.all([...running].map((child) => child.stop()));
}
function relayOutput(job, spec, subprocess, tag) {
  const startedAt = performance.now();
  const heartbeat = setInterval(
    () => spec.isService || job.info(`${spec.label} is still running (${formatDuration(performance.now() - startedAt)}).`),
    MINUTE / 2
  );
  const name = spec.label.toLowerCase().replace(/^the /, "").replace(/[^a-z0-9]+/g, "-").slice(0, 60);
  let isRunning = true;
  const commandLine = shownCommand(wordsOf(spec));
  job.debug(`${spec.label}, in ${spec.cwd ?? process.cwd()}: ${commandLine}`);
  const log = new ChildLog(join5(job.folder, "logs", `${name}-${tag}.log`), commandLine, (lines, stream) => {
    if (spec.printsResult && stream === subprocess.stdout) job.print(lines.join("\n"));
    else if (!spec.quiet) job.info(lines.join("\n"));
    if (!spec.quiet) heartbeat.refresh();
    for (const line of lines) spec.onLine?.(line);
    if (isRunning) pauseWhileReaderLags(stream);
  });
  const streams = [subprocess.stdout, subprocess.stderr].flatMap((stream) => stream ?? []);
  for (const stream of streams) log.follow(stream);
  const closed = new Promise((resolve4) => subprocess.once("close", resolve4));
  return {
    path: log.path,
    async drain() {
      clearInterval(heartbeat);
      isRunning = false;
      for (const stream of streams) stream.resume();
      await Promise.race([closed, sleep(2 * SECOND, void 0, { ref: false })]);
      for (const stream of streams) stream.destroy();
      return log.close();
    }
  };
}
async function pauseWhileReaderLags(stream) {
  const isLagging = () => process.stdout.writableLength + process.stderr.writableLength > MIB;
  if (stream.isPaused() || !isLagging()) return;
  stream.pause();
  while (isLagging()) await sleep(10);
  stream.resume();
}

// src/hosts/running-job.ts
import { appendFileSync, mkdirSync as mkdirSync3 } from "node:fs";
import { delimiter, join as join6 } from "node:path";
var SIGHT = 32e3;
var RunningJob = class {
  constructor(output, folder, stepId, signal) {
    this.output = output;
    this.folder = folder;
    this.stepId = stepId;
    this.signal = signal;
    this.host = output.kind;
    this.record = new RecordFile(folder);
    if (output.verbose) commandChannel.subscribe((text2) => this.debug(String(text2)));
  }
  output;
  folder;
  stepId;
  signal;
  host;
  record;
  env = process.env;
  phases = [];
  warnings = [];
  sections = [];
  dryRun = false;
  openPhases = 0;
  /** The end of what was said outside the log groups, which the runner folds away. */
  inPlainSight = "";
  debug(text2) {
    if (this.output.verbose) this.info(text2.replace(/^/gm, "debug: "));
    this.keepForEvidence(text2);
  }
  keepForEvidence(text2) {
    if (!this.output.verbose || this.dryRun) return;
    ifPossible(() => {
      mkdirSync3(debugFolder(this.folder), { recursive: true });
      appendFileSync(join6(debugFolder(this.folder), `${this.stepId}.log`), `${maskCredentials(text2)}
`);
    });
  }
  info(text2) {
    this.output.log(this.shown(text2));
  }
  print(text2) {
    this.output.print(this.shown(text2));
  }
  /** Shows the end of a failed child's log, unless the reader has just seen it. */
  showTail(tail) {
    const isSeen = tail.split("\n").every((line) => this.inPlainSight.includes(line));
    if (!isSeen) this.info(`The end of the log:
${tail.replace(/^/gm, "  ")}`);
  }
  shown(text2) {
    const masked = maskCredentials(text2);
    if (this.host === "cli" || this.openPhases === 0)
      this.inPlainSight = `${this.inPlainSight}
${masked}`.slice(-SIGHT);
    return masked;
  }
  notice(text2) {
    this.output.annotate("notice", maskCredentials(text2));
  }
  warning(text2) {
    this.warnings.push(text2);
    this.output.annotate("warning", maskCredentials(text2));
  }
  async phase(title, work) {
    this.signal.throwIfAborted();
    if (this.openPhases++ === 0) this.output.startGroup(maskCredentials(title));
    else this.info(title);
    const startedAt = performance.now();
    try {
      return await work();
    } finally {
      const durationMs = performance.now() - startedAt;
      this.phases.push({ title, seconds: Math.round(durationMs) / SECOND });
      if (durationMs >= SECOND) this.info(`${title}: ${formatDuration(durationMs)}`);
      if (--this.openPhases === 0) this.output.endGroup();
    }
  }
  summary(markdown) {
    this.sections.push(markdown);
    this.keepForEvidence(markdown);
  }
  exportVariable(name, value) {
    process.env[name] = value;
    if (!this.dryRun) this.output.exportVariable(name, value);
  }
  prependPath(folders) {
    this.changePath({ prepend: [...new Set(folders)], remove: [] });
  }
  removeFromPath(folders) {
    this.changePath({ prepend: [], remove: folders });
  }
  changePath(change) {
    const { prepend, remove } = change;
    if (prepend.length + remove.length === 0) return;
    const unfit = prepend.find((folder) => /[\r\n:]/.test(folder));
    if (unfit)
      throw new BadInput(
        `${JSON.stringify(unfit)} cannot go on PATH.`,
        "Choose a path without a line break or a colon."
      );
    const kept = splitPathList(process.env.PATH).filter((entry) => !prepend.includes(entry) && !remove.includes(entry));
    process.env.PATH = [...prepend, ...kept].join(delimiter);
    if (!this.dryRun) this.output.changePath(change);
  }
};

// src/diagnose/secrets.ts
var HEADER = /((?:authorization|cookie)["']?: ?["']?|\bbearer )([^\r\n"']{8,})/gi;
var ASSIGNMENT = /((?:(?<!(?:[be]os|pad|unk|sep|cls|mask)_)token|secret|passw(?:or)?d|(?:api|access|secret|private)[_-]?key(?:_id)?)["']?(?: ?[=:](?!:) ?)|--[\w-]{0,20}(?:token|password|api-key) |(?<!\S)--key[ =])("[^"\r\n]{4,}"|'[^'\r\n]{4,}'|[^\s"',;&]{4,})/gi;
var VARIABLE = /\b([A-Z][A-Z\d_]{0,80})=(["']?)([^\s"';&$][^\s"';&]*)/g;
var REFERENCE = /^["']?(?:\w+ )?(?:\$(?:\{?[A-Z_][A-Z\d_]*\b|\()|\*{3}\w+(?:\.url)?\*{3})/;
function maskSecrets(text2) {
  const hidden = (whole, front, value) => REFERENCE.test(value) ? whole : `${front}***`;
  const spelt = new Set(secretsInCommand(text2).flatMap(({ value }) => isOrdinaryWord(value) ? [] : value));
  return maskKnownFormats(
    [...spelt].reduce((masked, secret) => masked.replaceAll(secret, "***"), maskCredentials(text2))
  ).replace(
    VARIABLE,
    (whole, name, quote, value) => isSecretValue(name, value) ? hidden(whole, `${name}=${quote}`, value) : whole
  ).replace(HEADER, hidden).replace(ASSIGNMENT, hidden);
}

// package.json
var version2 = "1.0.0";

// src/hosts/step-recorder.ts
var StepRecorder = class {
  constructor(job, call, leg, outputs) {
    this.job = job;
    this.call = call;
    this.leg = leg;
    const { command, given } = call;
    if (leg) job.record.useLeg(leg);
    this.step = {
      id: job.stepId,
      command: command.name,
      role: command.role,
      reachedRun: false,
      startedAt: (/* @__PURE__ */ new Date()).toISOString(),
      status: "running",
      dryRun: false,
      seconds: 0,
      phases: job.phases,
      warnings: job.warnings,
      outputs,
      jobStatus: given.get("job-status") || void 0
    };
    this.noteInputs({});
  }
  job;
  call;
  leg;
  step;
  /** The versions and paths that the step has found or installed, for the record's `stack`. */
  stack = {};
  hasWarned = false;
  /** `texts` are the inputs as they were written. */
  noteInputs(texts) {
    const { command, given } = this.call;
    const line = given.get("command")?.trim();
    const inputs = Object.entries({ ...texts, ...line && { command: line } }).map(
      ([name, text2]) => [name, maskSecrets(withReferences(text2))]
    );
    const subject = inputs.filter(
      ([name, text2]) => (name === "command" || command.subjectInputs?.includes(name)) && text2 !== command.inputs[name]?.defaultText
    );
    this.step.subject = Object.fromEntries(subject);
    if (givesVerdict(command.role)) this.step.subject.cwd = process.cwd();
    else if (!("requirements" in command.inputs)) return;
    this.step.cwd = process.cwd();
    this.step.inputs = Object.fromEntries(inputs);
  }
  save(changes = {}) {
    const { job, step } = this;
    Object.assign(step, changes, { dryRun: job.dryRun, seconds: (Date.now() - Date.parse(step.startedAt)) / SECOND });
    try {
      job.record.update((record) => this.addTo(record));
    } catch (refusal) {
      if (!this.hasWarned) job.warning(`The job record cannot be written: ${messageOf(refusal).split(",")[0]}`);
      this.hasWarned = true;
      if (step.error && triesStack(step.role) && !step.dryRun) job.record.noteUnrecorded(step);
    }
    return step;
  }
  addTo(record) {
    const { step, leg } = this;
    const { host, steps } = record;
    const jobId = this.call.given.get("job-id");
    record.version = version2;
    if (leg) record.leg = leg;
    if (host.container && typeof leg?.image === "string" && leg.image) host.image = leg.image;
    if (host.runUrl && jobId) host.jobUrl = `${host.runUrl}/job/${jobId}`;
    const index2 = steps.findIndex(({ id }) => id === step.id);
    step.reachedRun ||= steps[index2]?.reachedRun === true;
    step.trainer ??= steps[index2]?.trainer;
    steps[index2 === -1 ? steps.length : index2] = step;
    if (step.dryRun || !triesStack(step.role)) return;
    if (index2 === -1 || step.status === "succeeded") host.oomKills = oomKills();
    Object.assign(record.stack, this.stack);
  }
};

// src/system/text/markdown.ts
function escapeMarkdown(text2) {
  return text2.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replace(/[\\`*[\]|~$]|(?<![a-z0-9])_|_(?![a-z0-9])/gi, "\\$&").replace(/(?<!\w)@(?=[a-z0-9])|#(?=\d)/gi, "$&&#8203;").replace(/\r\n|[\r\n]/g, "<br>");
}
function markdownTable(header, rows) {
  return formattedTable(
    header.map(escapeMarkdown),
    rows.map((row) => row.map(escapeMarkdown))
  );
}
function formattedTable(header, rows) {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
function codeBlock(text2) {
  const longestRun = (text2.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}text
${text2.trimEnd()}
${fence}`;
}
function collapsed(title, markdown) {
  return `<details><summary>${escapeMarkdown(title)}</summary>

${markdown}

</details>`;
}

// src/hosts/step-summary.ts
var LARGEST_SUMMARY_BYTES = 9e5;
var LONGEST_SHOWN_OUTPUT = 200;
function renderSummary(step, sections, tail) {
  const outputs = Object.entries(step.outputs).flatMap(
    ([name, value]) => name !== "record" && typeof value !== "object" && value !== "" && String(value).length <= LONGEST_SHOWN_OUTPUT ? [[name, String(value)]] : []
  );
  const timings = step.phases.map(({ title, seconds }) => [title, formatDuration(seconds * SECOND)]);
  const outputTable = outputs.length > 0 && markdownTable(["Output", "Value"], outputs);
  const blocks = [
    heading(step),
    step.error && describeError(step.error),
    tail && collapsed("End of the log", codeBlock(tail)),
    ...step.warnings.map((warning) => `> \u26A0\uFE0F ${escapeMarkdown(warning)}`),
    ...sections,
    outputTable && (sections.length > 0 ? collapsed("Outputs", outputTable) : outputTable),
    timings.length > 0 && collapsed("Timings", markdownTable(["Phase", "Time"], timings))
  ];
  let room = LARGEST_SUMMARY_BYTES;
  const fitted = blocks.flatMap((block) => {
    if (!block) return [];
    if (Buffer.byteLength(block) > room) return "A section is too large to show here.";
    room -= Buffer.byteLength(block);
    return block;
  });
  return maskCredentials(`${fitted.join("\n\n")}

`);
}
function heading({ command, status, dryRun, seconds }) {
  const ending = status === "succeeded" ? dryRun ? "dry run" : "done" : status;
  return `### ${status === "succeeded" ? "" : "\u274C "}${command}: ${ending} (${formatDuration(seconds * SECOND)})`;
}
function describeError(error) {
  return [escapeMarkdown(error.message), `**Fix:** ${escapeMarkdown(error.fix)}`, causeLine(error)].join("\n\n");
}

// src/system/job/leftovers.ts
import { lstatSync } from "node:fs";
import { join as join7 } from "node:path";
function leftoversIn(jobFolder) {
  const isAllOurs = isDefaultJobFolder(jobFolder);
  const named = (folder, pattern = /./) => listFolder(join7(jobFolder, folder)).filter((name) => pattern.test(name) && (isAllOurs || HOLDS_RANDOM_ID.test(name))).map((name) => join7(jobFolder, folder, name));
  const cannLogs = isAllOurs ? [...walkTree(join7(jobFolder, "cann-logs"))] : [];
  return [
    named(".", /^(build|requirements|smoke-test|constraints|report|bisect|culprits)-\w{12}\b/),
    ...["logs", "debug", "evidence", "git", "children", "wheels"].map((folder) => named(folder)),
    cannLogs.flatMap(({ path: path2, stats }) => stats.isFile() ? path2 : [])
  ];
}
var KEPT = { count: 200, bytes: 256 * MIB, ageMs: 7 * DAY };
async function removeLeftovers(job) {
  const starts = job.record.read().steps.flatMap(({ status, startedAt }) => status === "running" ? Date.parse(startedAt) : []);
  const inUseSince = Math.min(Date.now(), ...starts.filter((start) => start > Date.now() - DAY));
  for (const paths of leftoversIn(job.folder)) {
    const newestFirst = paths.map((path2) => ({ path: path2, changedAt: lstatSync(path2, { throwIfNoEntry: false })?.mtimeMs ?? 0 })).filter(({ changedAt }) => changedAt < inUseSince).sort((a, b) => b.changedAt - a.changedAt);
    let bytes = 0;
    for (const [index2, { path: path2, changedAt }] of newestFirst.entries()) {
      if (index2 >= KEPT.count || bytes > KEPT.bytes || changedAt < Date.now() - KEPT.ageMs) await removeTree(path2);
      else bytes += diskUsage(path2);
    }
  }
}

// src/hosts/upkeep.ts
var IDLE_DAYS_OF_A_JOB_FOLDER = 30;
async function keepDiskBounded(job, { stores, limit }) {
  try {
    if (job.host === "cli") await removeLeftovers(job);
    if (limit === void 0) return;
    for (const store of stores) {
      const { pruneJobFolders, pruneStore } = await import("./system-store-prune.lazy.mjs");
      await pruneJobFolders(job, await pruneStore(job, store, limit, { isRoutine: true }), IDLE_DAYS_OF_A_JOB_FOLDER);
    }
  } catch (error) {
    job.debug(`Old files were not removed: ${messageOf(error)}`);
  }
}

// src/hosts/describe-failure.ts
async function describeFailure(error, job, step) {
  const { message, details } = asFailure(error);
  const described = { ...classify(details), message, fix: details.fix, log: details.logFile, install: details.install };
  if (error instanceof BadInput) return described;
  const { explainFailure, testsFailedByThemselves } = await import("./diagnose-explain-failure.lazy.mjs");
  const explained = await explainFailure(described, details.tail, job, details.testMessages);
  if (job && explained.cause === "cann-env-not-loaded") {
    const { jobCann } = await import("./cann-find.lazy.mjs");
    const { explainMissingLibrary } = await import("./cann-environment.lazy.mjs");
    return { ...explained, ...await explainMissingLibrary(jobCann(job, void 0), explained.message) };
  }
  if (!job || !step || !givesVerdict(step.role) || step.dryRun) return explained;
  const { withJobEvidence } = await import("./diagnose-job-evidence.lazy.mjs");
  return withJobEvidence(job, step, explained, testsFailedByThemselves(details.testMessages));
}

// src/hosts/run-command.ts
import { appendFileSync as appendFileSync2 } from "node:fs";
import { userInfo } from "node:os";
import { setTimeout as sleep2 } from "node:timers/promises";

// src/hosts/read-inputs.ts
import { readFileSync, statSync } from "node:fs";
import { dirname as dirname3, relative, resolve as resolve3 } from "node:path";
var DEFAULT_STACK_FILES = ["ascend-stack.yml", "ascend-stack.yaml"];
var LARGEST_STACK_FILE = MIB;
var DEEPEST_LEG = 16;
function readLeg(given, command) {
  const text2 = given.get("leg")?.trim();
  if (!text2 || text2 === "null") return void 0;
  if (command.role === "rebuild" && !text2.startsWith("{")) return { name: text2 };
  const fix = "Pass one row of the matrix output, such as leg: ${{ toJSON(matrix) }}.";
  let leg;
  try {
    leg = JSON.parse(text2);
  } catch (error) {
    throw new BadInput(`leg is not JSON: ${messageOf(error)}`, fix);
  }
  if (typeof leg !== "object" || leg === null || Array.isArray(leg))
    throw new BadInput("leg is not a JSON object.", fix);
  if ("include" in leg) throw new BadInput("leg holds the whole matrix.", fix);
  if (isDeeperThan(DEEPEST_LEG, leg)) throw new BadInput(`leg is nested more than ${DEEPEST_LEG} levels deep.`, fix);
  learnInputs(leg);
  const notInherited = { command: void 0, venv: void 0, "timeout-minutes": void 0 };
  return { ...leg, ...command.role === "rebuild" && notInherited };
}
function isDeeperThan(levels, value) {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(levels - 1, item));
}
async function readInputs(command, given, leg, job) {
  const cwd = process.cwd();
  const stackPath = command.ignoresStackFile ? void 0 : locateStackFile(given.get("stack-file")?.trim());
  const stackFile = stackPath ? await loadStackFile(stackPath) : void 0;
  const sources = [
    { origin: "", baseFolder: cwd, text: (name) => given.get(name) },
    { origin: " in the leg", baseFolder: cwd, text: (name) => legText(leg, name) },
    {
      origin: ` in ${relative(cwd, stackPath ?? cwd)}`,
      baseFolder: dirname3(stackPath ?? cwd),
      text: (name) => stackFile?.values.get(name)
    }
  ];
  const texts = Object.keys(command.inputs).flatMap((name) => {
    const text2 = sources.map((source) => source.text(name)?.trim()).find(Boolean);
    return text2 ? [[name, text2]] : [];
  });
  const subject = JSON.stringify(texts.filter(([name]) => command.accumulates?.includes(name)));
  const run = { command: command.name, subject };
  const earlier = {
    origin: " from an earlier command",
    baseFolder: cwd,
    text: (name) => carriedText(job, run, name)
  };
  const toCarry = /* @__PURE__ */ new Map();
  const values = Object.entries(command.inputs).map(([name, input]) => {
    const variable = variableName(name);
    const runner = { origin: ` in ${variable}`, baseFolder: cwd, text: () => process.env[variable] };
    const all = [...sources, ...input.carriesOver ? [earlier] : [], ...input.runnerMaySet ? [runner] : []];
    const { value, text: text2, source } = readValue(name, input, all);
    const isReadAgain = isShellJob(job) && (source === runner || source === sources[2] && !given.get("stack-file"));
    if (input.carriesOver && text2 && source !== earlier && !isReadAgain)
      toCarry.set(name, typeof value === "string" ? value : text2);
    return [name, value];
  });
  const inherited = texts.filter(([name]) => !given.get(name)?.trim());
  return {
    inputs: Object.fromEntries(values),
    stackFile,
    carryInputsOver: () => carryOver(job, run, toCarry),
    texts: Object.fromEntries(texts),
    inherited: new Map(
      inherited.map(([name]) => [name, legText(leg, name)?.trim() ? "the leg" : `${stackFile?.name}`])
    )
  };
}
function checkGiven(inputs, given) {
  const source = { origin: "", baseFolder: process.cwd(), text: (name) => given.get(name) };
  for (const [name, input] of Object.entries(inputs)) readValue(name, input, [source]);
}
function readValue(name, input, sources) {
  for (const source of sources) {
    const text2 = source.text(name)?.trim();
    if (!text2) continue;
    learnInput(name, text2);
    try {
      return { value: input.parse(text2, source.baseFolder), text: text2, source };
    } catch (error) {
      if (!(error instanceof Unacceptable)) throw error;
      throw new BadInput(`${name} cannot be "${shortenedSafely(text2, 200)}"${source.origin}.`, error.message);
    }
  }
  return { value: input.absent };
}
function legText(leg, name) {
  const value = name === "device" || name === "packages" ? void 0 : leg?.[name];
  if (value === void 0 || value === null) return void 0;
  return Array.isArray(value) ? value.join("\n") : typeof value === "object" ? JSON.stringify(value) : String(value);
}
function locateStackFile(named) {
  if (!named) return DEFAULT_STACK_FILES.map((name) => resolve3(name)).find(isFile);
  const path2 = absolutePath(named, process.cwd());
  if (isFile(path2)) return path2;
  throw new BadInput(
    `There is no stack file at ${path2}.`,
    "Check the path, and that the repository is checked out first."
  );
}
async function loadStackFile(path2) {
  const name = relative(process.cwd(), path2);
  if (statSync(path2).size > LARGEST_STACK_FILE) {
    throw new BadInput(
      `${name} is larger than 1 MB, too large for a stack file.`,
      "Check that stack-file names the right file."
    );
  }
  const { parseStackFile } = await import("./stack-file-stack-file.lazy.mjs");
  const bytes = readFileSync(path2);
  let key = "";
  for (const line of bytes.toString().split("\n")) {
    const [, named = key, value = ""] = /^[\s-]*(?:([\w-]+):(?:\s|$))?[\s["']*(.*)/.exec(line) ?? [];
    key = named;
    learnPasswords(key, value);
  }
  return parseStackFile(bytes, name);
}

// src/hosts/run-command.ts
function ensureHome() {
  process.env.HOME ||= ifPossible(() => userInfo().homedir) || "/";
}
async function runCommand(host, invocation) {
  for (const [name, value] of invocation.given) learnInput(name, value);
  const cancellation = listenForCancellation();
  const abort = (error) => cancellation.abort(error);
  process.on("uncaughtException", abort);
  try {
    return await runAndReport(host, invocation, cancellation.signal);
  } finally {
    process.off("uncaughtException", abort);
  }
}
async function runAndReport(host, invocation, cancellation) {
  const { command, given, rest } = invocation;
  const outputs = {};
  let thrown = invocation.mistake && { error: invocation.mistake };
  let leg;
  try {
    leg = readLeg(given, command);
  } catch (error2) {
    thrown ??= { error: error2 };
  }
  const ownLeg = command.role === "rebuild" ? void 0 : leg;
  let texts = {};
  let job;
  let recorder;
  try {
    job = new RunningJob(
      host,
      await createJobFolder(ownLeg && String(ownLeg.name ?? JSON.stringify(ownLeg))),
      invocation.stepId,
      cancellation
    );
    recorder = new StepRecorder(job, invocation, ownLeg, outputs);
    recorder.save();
  } catch (error2) {
    return earlyFailure(error2);
  }
  let limit;
  let dueSave;
  try {
    if (thrown) throw thrown.error;
    invocation.onStart(job.folder);
    const { inputs, stackFile, inherited, carryInputsOver, ...read } = await readInputs(command, given, leg, job);
    texts = read.texts;
    recorder.noteInputs(texts);
    if ("venv" in inputs && ownLeg?.packages && ownLeg.packages.constructor !== Object)
      job.warning(`The leg's packages is not an object, so it pins nothing. Write it as {"NAME": "VERSION"}.`);
    job.dryRun = inputs["dry-run"] === true;
    if (!job.dryRun) limit = inputs["store-limit"];
    const publish = (values) => {
      Object.assign(outputs, JSON.parse(maskedJson(values)));
      clearImmediate(dueSave);
      dueSave = setImmediate(() => recorder.save());
    };
    const publishStack = (values) => {
      for (const [name, value] of Object.entries(values))
        if (value && typeof value === "string") recorder.stack[name] = value;
      publish(values);
    };
    const context = { inputs, job, publish, publishStack, carryInputsOver, stackFile, leg, inherited, rest };
    await untilCancelled(command.run(context), cancellation);
    if (!job.dryRun && triesStack(command.role)) carryInputsOver();
  } catch (error2) {
    thrown = { error: cancellation.aborted ? cancellation.reason : error2 };
  }
  await stopAllChildren();
  const { onFailure } = command;
  if (thrown && onFailure && !cancellation.aborted) {
    const { error: error2 } = thrown;
    const notifying = readInputs(
      { ...command, inputs: onFailure.inputs, ignoresStackFile: true },
      given,
      leg,
      job
    ).then(({ inputs }) => onFailure.run(job, inputs, error2));
    await untilCancelled(notifying, cancellation).catch(() => {
    });
  }
  outputs.record = job.record.path;
  const storeUse = { stores: await finishStoreUse(), limit };
  if (host.kind === "cli" && !job.dryRun && !cancellation.aborted) await keepDiskBounded(job, storeUse);
  try {
    invocation.onEnd(outputs, !thrown, storeUse);
  } catch (error2) {
    thrown ??= { error: error2 };
  }
  const failure = thrown && asFailure(thrown.error);
  const error = failure && JSON.parse(maskedJson(await describeFailure(failure, job, recorder.step)));
  const tail = failure?.details.tail;
  if (tail) job.showTail(tail);
  const status = !failure ? "succeeded" : failure.details.cause === "cancelled" ? "cancelled" : "failed";
  const logFile = command.role === "diagnose" ? texts.log : error?.log;
  const hasProvenance = logFile || givesVerdict(command.role) || command.role === "diagnose";
  const suspects = hasProvenance && !job.dryRun && status !== "cancelled" ? await noteProvenance(job, logFile) : void 0;
  clearImmediate(dueSave);
  appendSummary(job, renderSummary(recorder.save({ status, error, suspects }), job.sections, tail));
  handToRunner(job.folder);
  return { exitCode: exitCodeOf(failure), outputs, error };
}
async function noteProvenance(job, logFile) {
  try {
    const { recordCommits, suspectsInLog } = await import("./report-provenance.lazy.mjs");
    await recordCommits(job);
    return logFile ? await suspectsInLog(job, logFile) : void 0;
  } catch (refusal) {
    job.debug(`The step's provenance is not recorded: ${messageOf(refusal)}`);
    return void 0;
  }
}
function appendSummary(job, markdown) {
  const file = process.env.GITHUB_STEP_SUMMARY;
  try {
    if (file) appendFileSync2(file, markdown);
  } catch (refusal) {
    job.warning(`The job summary cannot be written: ${messageOf(refusal)}`);
  }
}
async function earlyFailure(thrown) {
  const error = JSON.parse(maskedJson(await describeFailure(thrown)));
  return { exitCode: exitCodeOf(asFailure(thrown)), outputs: {}, error };
}
function exitCodeOf(failure) {
  if (!failure) return 0;
  return failure instanceof BadInput ? 2 : failure.details.exitCode ?? 1;
}
function listenForCancellation() {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    const details = { cause: "cancelled", fix: "Run it again. If a time limit ended it, raise the limit." };
    process.on(name, () => controller.abort(new Failure(`Cancelled by ${name}.`, details)));
  }
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {
  });
  return controller;
}
async function untilCancelled(work, signal) {
  const cancelled = new Promise((resolve4) => signal.addEventListener("abort", resolve4));
  if (!signal.aborted) await Promise.race([work, cancelled]);
  if (!signal.aborted) return;
  const unwound = work.catch(() => {
  });
  await stopAllChildren();
  await Promise.race([unwound, sleep2(1.5 * SECOND)]);
  throw signal.reason;
}

// src/cann/adopt-or-install.ts
async function planCann(job, asked, known) {
  const version3 = await readVersion(asked);
  const asking = known ?? readInventory();
  const onMachine = findCanns(asked.root, asked.home);
  const inventory = await asking;
  const chip = asked.chip ?? inventory.chip;
  if (inventory.chip !== void 0 && inventory.chip !== chip) {
    job.warning(`chip is ${chip}, but this machine's cards are ${inventory.chip}: this CANN will not run on them.`);
  }
  const wanted = { version: version3, chip, hasCard: inventory.devices.length > 0, nnal: asked.nnal };
  const request = { ...asked, chip, driver: inventory.driverVersion };
  const { root, install, store } = request;
  if (root !== void 0 && cannsIn(root).length === 0)
    job.warning(`cann-root ${root} holds no CANN for this architecture.`);
  const isOurs = ({ entry, prefix, version: version4, chips }) => entry !== void 0 && chips.some((chip2) => cannEntry(store, version4, chip2).folder === prefix);
  const found = onMachine.filter((cann) => install !== "always" || isOurs(cann));
  const fitting = found.find((cann) => misfit(cann, { ...wanted, nnal: wanted.nnal && !isOurs(cann) }) === void 0);
  for (const cann of onMachine) {
    const verdict = found.includes(cann) ? misfit(cann, wanted) ?? "fits" : "is passed over, as install is always";
    job.debug(`CANN ${cann.version} at ${cann.tree}, found through ${cann.foundThrough}, ${verdict}.`);
  }
  const describe = (cann) => `CANN ${cann.version} at ${cann.tree} ${misfit(cann, wanted)}`;
  const ofImage = fitting === void 0 && inContainer() && found.find(({ entry }) => entry === void 0);
  if (ofImage) {
    const { wrongImage } = await import("./cann-install-into-store.lazy.mjs");
    const version4 = wanted.version?.matches(ofImage.version) === false ? request.version : parseCannVersion(ofImage.version);
    throw wrongImage({ ...request, version: version4, chip: wanted.chip ?? ofImage.chips[0] }, describe(ofImage));
  }
  const adopts = fitting !== void 0 && !isOurs(fitting);
  const misfits = found.map(describe);
  return { request, inventory, fitting, adopts, version: fitting?.version ?? version3?.exact, misfits };
}
async function adoptOrInstallCann(job, plan) {
  const { request, inventory, fitting, version: exact, misfits } = plan;
  const { install, store } = request;
  if (fitting && plan.adopts) return adopt(job, request, fitting);
  if (fitting === void 0) for (const line of misfits) job.info(`${line}.`);
  const chip = request.chip ?? fitting?.chips[0];
  if (chip === void 0) throw install === "never" ? nothingFits(request, misfits) : unknownChip(inventory);
  const version3 = exact ?? (await import("./cann-install-into-store.lazy.mjs")).chooseVersion({ ...request, chip });
  const why = request.version ? `cann-version is ${request.version}` : "no cann-version was given";
  job.debug(`Chose CANN ${version3} for ${chip} in the store ${store}: nothing else on the machine fits, and ${why}.`);
  const stored = await takeStored(job, request, version3, chip);
  if (stored) return stored;
  if (install === "never") throw nothingFits(request, misfits);
  return (await import("./cann-install-into-store.lazy.mjs")).installIntoStore(job, { ...request, version: version3, chip });
}
async function readVersion({ version: version3, stackFile }) {
  if (version3 === void 0) return void 0;
  const request = exactCannRequest(version3) ?? (await import("./stack-versions-cann-request.lazy.mjs")).parseCannRequest(version3);
  if (!request.isLatest) return request;
  const { cannRequest, tablesWith } = await import("./stack-tables-index.lazy.mjs");
  return cannRequest(tablesWith(stackFile), request.text);
}
function misfit(cann, { version: version3, chip, hasCard, nnal }) {
  if (version3 && !version3.matches(cann.version))
    return `is not the ${version3.exact ?? version3.text} that was asked for`;
  if (chip && cann.chips.length > 0 && !cann.chips.includes(chip))
    return `has operators for ${cann.chips.join(", ")}, not for ${chip}`;
  if (hasCard && !cann.hasOperators) return "has no operators (the ops or kernels package)";
  return nnal && cann.nnal === void 0 ? "has no NNAL" : void 0;
}
async function adopt(job, { dryRun, nnal, chip }, cann) {
  const version3 = parseCannVersion(cann.version) ?? cann.version;
  if (!dryRun) await keepInStore(job, cann);
  if (!cann.hasOperators)
    job.warning(`CANN ${version3} has no operators: it can compile, but not run anything on an NPU.`);
  const nnalVersion = nnal === false ? void 0 : parseCannVersion(cann.nnal?.version ?? "");
  if (nnalVersion !== void 0 && nnalVersion !== version3) {
    job.warning(
      `NNAL is ${nnalVersion} beside CANN ${version3}. If ATB reports an undefined symbol, install NNAL ${version3}.`
    );
  }
  return { origin: "found", version: version3, chip: chip ?? chipOfCann(cann), tree: cann.tree, cann };
}
async function takeStored(job, request, version3, chip) {
  const entry = cannEntry(request.store, version3, chip);
  if (entry.details() === void 0) return void 0;
  if (!request.dryRun) await keepInStore(job, { entry });
  const cann = storedCann(entry);
  const needsNnal = request.nnal ?? request.install !== "never";
  if (cann === void 0 || needsNnal && cann.nnal === void 0) return void 0;
  requireSameFiles(request.checksums, entry);
  job.debug(`The store already has CANN ${version3} for ${chip}, in ${entry.folder}.`);
  return { origin: "store", version: version3, chip, tree: cann.tree, cann };
}
function nothingFits({ version: version3, nnal, store }, misfits) {
  const wanted = `CANN${version3 ? ` ${version3}` : ""}${nnal ? " with NNAL" : ""}`;
  const searched = `Searched: cann-root, ASCEND_HOME_PATH, $CONDA_PREFIX/Ascend, /usr/local/Ascend, ~/Ascend and the store ${store}.`;
  return new Failure(
    [`No ${wanted} that fits is installed, and install is never.`, ...misfits.map((line) => `${line}.`), searched].join(
      "\n"
    ),
    {
      cause: "cann-env-not-loaded",
      fix: "Set cann-root to CANN's prefix, use an image that has it, or allow `install: auto`."
    }
  );
}
function unknownChip({ problem, devices }) {
  const why = problem?.message ?? `npu-smi calls the card ${devices[0]?.name}, which is not known here.`;
  const fix = `On a machine without a card, give the input \`chip\`, such as 910b or a3. ${problem?.details.fix ?? ""}`.trim();
  return new Failure(`CANN has to be installed for a chip, and none was given or detected. ${why}`, {
    ...problem?.details,
    fix
  });
}

// src/commands/setup-cann.ts
var CANN_MINUTES = 120;
var CANN_INPUTS = {
  ...shared("cann-version", "chip", "cann-root"),
  install: withDefault(
    choice(
      "`auto` installs CANN unless one that fits is there, and fails in a container whose image has another. `always` uses the store whatever else is there. Installing accepts Huawei's EULA.",
      ["auto", "always", "never"]
    ),
    "auto"
  ),
  nnal: {
    ...toggle(
      "NNAL, which holds ATB: `true` requires it, `false` leaves it out. By default a new install includes it, and a CANN that is already there may lack it."
    ),
    defaultText: void 0,
    absent: void 0
  },
  ...shared("cann-mirror"),
  sha256: list(
    "Digests that the `.run` files must have, one a line: `toolkit=DIGEST`, `ops=DIGEST`, `nnal=DIGEST`, or the output of `sha256sum`.",
    (line) => line
  ),
  pythonpath: toggle("Export CANN's `PYTHONPATH`. Turn it off if CANN's packages shadow yours.", true),
  ...shared("store", "store-limit", "strict", "dry-run")
};
var CANN_OUTPUTS = {
  "cann-version": "The version in use, in Huawei's spelling.",
  "cann-home": "Its `ASCEND_HOME_PATH`.",
  chip: "The chip family: as given, else the card's, else that of CANN's operators."
};
var setupCann = defineCommand({
  name: "setup-cann",
  role: "set-up",
  summary: "Find or install Huawei's CANN, and export its environment to later steps.",
  example: "--cann-version 9.1.0 --env-file ascend.env",
  usualFlags: ["cann-version", "chip", "install", "cann-mirror", "cann-root", "store", "dry-run", "env-file"],
  inputs: {
    ...CANN_INPUTS,
    stubs: toggle("Put CANN's `devlib` on the library paths, to link on a machine without a driver."),
    ...timeoutMinutes("waiting, downloading and installing", CANN_MINUTES)
  },
  outputs: {
    ...CANN_OUTPUTS,
    origin: "`found` on the machine, already in the `store`, or `installed` by this step."
  },
  async run(context) {
    const { inputs, job, publish } = context;
    const request = { ...cannRequestOf(context, inputs["timeout-minutes"]), otherVersions: versionsOfJob(context) };
    const { origin } = await setUpCann(context, await planCann(job, request), { stubs: inputs.stubs, isAlone: true });
    publish({ origin });
  },
  post: repairHostRecord
});
function cannRequestOf({ inputs, stackFile }, minutes) {
  return {
    ...inputs,
    version: inputs["cann-version"],
    root: inputs["cann-root"],
    mirrors: inputs["cann-mirror"],
    checksums: parseChecksums(inputs.sha256),
    store: storeFolder(inputs.store),
    storeLimit: inputs["store-limit"],
    dryRun: inputs["dry-run"],
    timeoutMs: minutes * MINUTE,
    stackFile
  };
}
async function setUpCann({ inputs, job, publishStack }, plan, { stubs = false, isAlone = false } = {}) {
  const { dryRun, root, home: earlierHome } = plan.request;
  if (!dryRun) await repairHostRecord();
  const { origin, version: version3, chip, tree, cann } = await adoptOrInstallCann(job, plan);
  const earlier = isAlone ? void 0 : stateOfCann(job, cann);
  const kept = earlier?.isFromSetupCann ? earlier.loading : void 0;
  const loading = {
    pythonpath: inputs.pythonpath && kept?.pythonpath,
    nnal: inputs.nnal ?? kept?.nnal,
    stubs: stubs || void 0
  };
  const loadedHome = job.host === "cli" ? process.env.ASCEND_HOME_PATH : void 0;
  const home = cann && await exportCann(job, cann, { ...loading, stubs, abi: abiOfTorchOnPath() });
  if (home && !dryRun) {
    const { ATB_HOME_PATH, LD_LIBRARY_PATH, PATH } = process.env;
    const [exported, isFromSetupCann] = [{ ATB_HOME_PATH, LD_LIBRARY_PATH, PATH }, isAlone || home === earlierHome];
    updateState(job, () => ({ cann: { home, chip, isFromSetupCann, loading, root, loadedHome, exported } }));
  }
  publishStack({ "cann-version": version3, "cann-home": home ?? tree, chip });
  const hasCard = plan.inventory.devices.length > 0;
  if (home) job.info(`Using CANN ${version3}${chip ? ` for ${chip}` : ""} at ${home}.`);
  if (home && stubs && stubFolders(home).length === 0)
    job.warning(`stubs is on, but ${home} has no devlib: linking against the driver will fail.`);
  else if (hasCard && stubs)
    job.warning("stubs is on although this machine has a card: a program may load a stub and find no device.");
  if (!hasCard) job.summary("No NPU was found here, so no device was tested.");
  return { origin, cann };
}

// src/commands/index.ts
var COMMANDS = /* @__PURE__ */ new Map([
  ["setup-cann", async () => setupCann],
  ["setup-torch-npu", async () => (await import("./commands-setup-torch-npu.lazy.mjs")).setupTorchNpu],
  ["build-vllm-ascend", async () => (await import("./commands-build-vllm-ascend.lazy.mjs")).buildVllmAscend],
  ["build-apex", async () => (await import("./commands-build-apex.lazy.mjs")).buildApex],
  ["setup-packages", async () => (await import("./commands-setup-packages.lazy.mjs")).setupPackages],
  ["setup-framework", async () => (await import("./commands-setup-framework.lazy.mjs")).setupFramework],
  ["smoke-test", async () => (await import("./commands-smoke-test.lazy.mjs")).smokeTest],
  ["run", async () => (await import("./commands-run.lazy.mjs")).run],
  ["doctor", async () => (await import("./commands-doctor.lazy.mjs")).doctor],
  ["reserve-npu", async () => (await import("./commands-reserve-npu.lazy.mjs")).reserveNpu],
  ["diagnose", async () => (await import("./commands-diagnose.lazy.mjs")).diagnose],
  ["matrix", async () => (await import("./commands-matrix.lazy.mjs")).matrix],
  ["report", async () => (await import("./commands-report.lazy.mjs")).report],
  ["reproduce", async () => (await import("./commands-reproduce.lazy.mjs")).reproduce],
  ["bisect", async () => (await import("./commands-bisect.lazy.mjs")).bisect],
  ["resolve", async () => (await import("./commands-resolve.lazy.mjs")).resolve],
  ["up", async () => (await import("./commands-up.lazy.mjs")).up],
  ["prune", async () => (await import("./commands-prune.lazy.mjs")).prune]
]);

export {
  parseSmiMap,
  parseSmiList,
  isSameDie,
  readInventory,
  detectChip,
  detectSoc,
  PARTS,
  PART_TITLES,
  digestsFor,
  requireRelevant,
  requireSameFiles,
  frameworks_exports,
  FRAMEWORKS,
  frameworkTable,
  WITH_PLUGIN,
  GRADES,
  isSound,
  TORCH_PAIR,
  PAIR_INPUTS,
  TORCH_LIBRARIES,
  COMPANIONS,
  TORCH_FAMILY,
  describeStack,
  require_mod,
  didYouMean,
  Unacceptable,
  parsed,
  text,
  path,
  absolutePath,
  choice,
  toggle,
  integer,
  positiveNumber,
  size,
  list,
  withDefault,
  variableName,
  describeInput,
  DEFAULT_TORCH_INDEX,
  DEFAULT_ASCEND_INDEX,
  isGlob,
  STORE_LIMIT,
  STACK_FILE_INPUTS,
  shared,
  timeoutMinutes,
  defineCommand,
  RUNNER_INPUTS,
  allInputs,
  allOutputs,
  versionsOfJob,
  JOB_FOLDER_VARIABLE,
  shellJobRoots,
  isDefaultJobFolder,
  debugFolder,
  reportFolder,
  inertLine,
  exitWhenFlushed,
  BLAMES,
  PEER_WENT_AWAY,
  CAUSES,
  classify,
  maskKnownFormats,
  COMMAND_PROMPT,
  bundlePath,
  payloadPath,
  childNotesFolder,
  startChild,
  runChild,
  runOrFail,
  childFailure,
  describeEnding,
  RunningJob,
  version2 as version,
  maskSecrets,
  escapeMarkdown,
  markdownTable,
  formattedTable,
  codeBlock,
  collapsed,
  keepDiskBounded,
  ensureHome,
  runCommand,
  earlyFailure,
  checkGiven,
  planCann,
  CANN_MINUTES,
  CANN_INPUTS,
  CANN_OUTPUTS,
  setupCann,
  cannRequestOf,
  setUpCann,
  COMMANDS
};
