import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  SMI_DEADLINE_SECONDS,
  askSmi
} from "./npu-smi.mjs";
import {
  Failure
} from "./system-failure.mjs";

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
function socOfName(chipName, npuName) {
  const name = bareName(chipName);
  switch (chipOfName(chipName)) {
    case "910b":
      return name.includes("a2g3") ? "ascend910b1" : `ascend${name}`;
    case "310p":
      return `ascend${name}`;
    case "a3":
    case "950":
      return npuName ? `ascend${name}_${npuName.toLowerCase()}` : void 0;
    default:
      return void 0;
  }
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
function parseSmiBoard(text) {
  const fields = new Map(fieldsOf(text));
  return { chipName: fields.get("Chip Name"), npuName: fields.get("NPU Name") };
}
function parseSmiList(text) {
  const cards = [];
  let npuId;
  for (const [key, value] of fieldsOf(text)) {
    if (!/^\d+$/.test(value)) continue;
    if (key === "NPU ID") npuId = Number(value);
    if (key === "Chip Count" && npuId !== void 0) cards.push({ npuId, chipCount: Number(value) });
  }
  return cards;
}
function fieldsOf(text) {
  return text.split("\n").flatMap((line) => {
    const colon = line.indexOf(":");
    return colon < 0 ? [] : [[line.slice(0, colon).trim(), line.slice(colon + 1).trim()]];
  });
}

// src/npu/smi-table.ts
function parseSmiTable(text) {
  const rows = text.split("\n").flatMap((line) => line.trimStart().startsWith("|") ? [cellsOf(line)] : []);
  const processStart = rows.findIndex((row) => row.some((cell) => /^(Process id|No running processes)/i.test(cell)));
  const hasProcessTable = processStart >= 0;
  const processes = hasProcessTable ? rows.slice(processStart).flatMap(readProcess) : [];
  const devices = readDevices(hasProcessTable ? rows.slice(0, processStart) : rows).map((device) => ({
    ...device,
    processes: hasProcessTable ? processes.filter((process) => isSameDie(process, device)).length : null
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

// src/npu/inventory.ts
async function readInventory() {
  const answer = await askSmi([]);
  const table = parseSmiTable(answer === void 0 || answer.timedOut ? "" : answer.text);
  const problem = table.devices.length > 0 ? void 0 : whyNoDevices(answer, table.errorCode);
  return { ...table, chip: chipOfDevices(table.devices), problem };
}
async function detectChip() {
  return (await readInventory()).chip;
}
async function detectSoc() {
  const [device] = (await readInventory()).devices;
  if (device === void 0) return void 0;
  const chip = chipOfName(device.name);
  if (chip !== "a3" && chip !== "950") return socOfName(device.name);
  const die = chip === "a3" ? ["-c", String(device.chipId)] : [];
  const answer = await askSmi(["-t", "board", "-i", String(device.npuId), ...die]);
  const board = parseSmiBoard(answer?.text ?? "");
  return socOfName(board.chipName ?? device.name, board.npuName);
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

export {
  chipOfName,
  chipOfDevices,
  parseSmiMap,
  parseSmiList,
  isSameDie,
  readInventory,
  detectChip,
  detectSoc
};
