import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  abiOfTorchOnPath,
  keepInStore,
  loadEnvironment
} from "./cann-activate.mjs";
import {
  shared,
  storeLimit,
  timeoutMinutes
} from "./commands-inputs-shared.mjs";
import {
  readInventory
} from "./npu-inventory.mjs";
import {
  Unacceptable,
  absolutePath,
  choice,
  defineCommand,
  list,
  runnerMaySet,
  toggle,
  withDefault
} from "./commands-definition.mjs";
import {
  parseChecksums,
  requireSameFiles
} from "./cann-checksums.mjs";
import {
  cannEntry,
  installationsIn,
  repairHostRecord,
  searchMachine,
  storedCann
} from "./cann-installation.mjs";
import {
  storeFolder
} from "./system-store.mjs";
import {
  FRAMEWORKS
} from "./stack-stack.mjs";
import {
  inContainer
} from "./system-machine.mjs";
import {
  MINUTE
} from "./system-units.mjs";
import {
  parseCannRequest,
  parseCannVersion
} from "./stack-cann-version.mjs";
import {
  Failure
} from "./system-failure.mjs";

// src/commands/setup-cann.ts
import { fileURLToPath } from "node:url";

// src/cann/provide.ts
async function provideCann(job, request) {
  const version = await readVersion(request);
  const inventory = await readInventory();
  const chip = request.chip ?? inventory.chip;
  if (inventory.chip !== void 0 && inventory.chip !== chip) {
    job.warning(`chip is ${chip}, but this machine's cards are ${inventory.chip}: this CANN will not run on them.`);
  }
  const wanted = { version, chip, hasCard: inventory.devices.length > 0, nnal: request.nnal };
  return { ...await choose(job, request, wanted, inventory), hasCard: wanted.hasCard };
}
async function choose(job, request, wanted, inventory) {
  const { root, install, store } = request;
  if (root !== void 0 && installationsIn(root).length === 0)
    job.warning(`cann-root ${root} holds no CANN for this architecture.`);
  const isOurs = ({ prefix, version: version2, chips }) => chips.some((chip2) => cannEntry(store, version2, chip2).folder === prefix);
  const found = searchMachine({ root }).filter((cann) => install !== "always" || isOurs(cann));
  const lacksOnlyNnal = (cann) => isOurs(cann) && misfit(cann, { ...wanted, nnal: false }) === void 0;
  const fitting = found.find((cann) => misfit(cann, wanted) === void 0 || lacksOnlyNnal(cann));
  if (fitting && !isOurs(fitting)) return adopt(job, request, fitting, wanted);
  const describe = (cann) => `CANN ${cann.version} at ${cann.tree} ${misfit(cann, wanted)}`;
  const misfits = found.map(describe);
  const ofImage = fitting === void 0 && inContainer() && found.find(({ entry }) => entry === void 0);
  if (ofImage) {
    const { wrongImage } = await import("./cann-from-store.lazy.mjs");
    const version2 = wanted.version?.matches(ofImage.version) === false ? request.version : parseCannVersion(ofImage.version);
    throw wrongImage({ ...request, version: version2, chip: wanted.chip ?? ofImage.chips[0] }, describe(ofImage));
  }
  if (fitting === void 0) for (const line of misfits) job.info(`${line}.`);
  const chip = wanted.chip ?? fitting?.chips[0];
  if (chip === void 0) throw install === "never" ? nothingFits(request, misfits) : unknownChip(inventory);
  const exact = fitting?.version ?? wanted.version?.exact;
  const stored = exact === void 0 ? void 0 : await takeStored(job, request, exact, chip);
  if (stored) return stored;
  const { chooseVersion, installIntoStore } = await import("./cann-from-store.lazy.mjs");
  const version = exact ?? chooseVersion({ ...request, chip });
  const chosen = exact === void 0 ? await takeStored(job, request, version, chip) : void 0;
  if (chosen) return chosen;
  if (install === "never") throw nothingFits(request, misfits);
  return installIntoStore(job, { ...request, version, chip });
}
async function readVersion({ version, stackFile }) {
  const request = version === void 0 ? void 0 : parseCannRequest(version);
  if (!request?.isLatest) return request;
  const { cannRequest, tablesWith } = await import("./stack-tables.lazy.mjs");
  return cannRequest(tablesWith(stackFile), request.text);
}
function misfit(cann, { version, chip, hasCard, nnal }) {
  if (version && !version.matches(cann.version))
    return `is not the ${version.exact ?? version.text} that was asked for`;
  if (chip && cann.chips.length > 0 && !cann.chips.includes(chip))
    return `has operators for ${cann.chips.join(", ")}, not for ${chip}`;
  if (hasCard && !cann.hasOperators) return "has no operators (the ops or kernels package)";
  return nnal && cann.nnal === void 0 ? "has no NNAL" : void 0;
}
async function adopt(job, { dryRun }, cann, wanted) {
  const version = parseCannVersion(cann.version) ?? cann.version;
  if (!dryRun) await keepInStore(job, cann);
  if (!cann.hasOperators)
    job.warning(`CANN ${version} has no operators: it can compile, but not run anything on an NPU.`);
  const nnalVersion = wanted.nnal === false ? void 0 : parseCannVersion(cann.nnal?.version ?? "");
  if (nnalVersion !== void 0 && nnalVersion !== version) {
    job.warning(
      `NNAL is ${nnalVersion} beside CANN ${version}. If ATB reports an undefined symbol, install NNAL ${version}.`
    );
  }
  const chip = wanted.chip ?? (cann.chips.length === 1 ? cann.chips[0] : void 0);
  return { origin: "found", version, chip, tree: cann.tree, cann };
}
async function takeStored(job, request, version, chip) {
  const entry = cannEntry(request.store, version, chip);
  if (entry.details() === void 0) return void 0;
  if (!request.dryRun) await keepInStore(job, { entry });
  const cann = storedCann(entry);
  const needsNnal = request.nnal ?? request.install !== "never";
  if (cann === void 0 || needsNnal && cann.nnal === void 0) return void 0;
  requireSameFiles(request.checksums, entry);
  return { origin: "store", version, chip, tree: cann.tree, cann };
}
function nothingFits({ version, nnal, store }, misfits) {
  const wanted = `CANN${version ? ` ${version}` : ""}${nnal ? " with NNAL" : ""}`;
  const searched = `Searched: cann-root, ASCEND_HOME_PATH, /usr/local/Ascend, ~/Ascend and the store ${store}.`;
  return new Failure(
    [`No ${wanted} that fits is installed, and install is never.`, ...misfits.map((line) => `${line}.`), searched].join(
      "\n"
    ),
    {
      cause: "cann-env-not-loaded",
      blame: "environment",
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
var setupCann = defineCommand({
  name: "setup-cann",
  summary: "Find or install Huawei's CANN, and export its environment to later steps.",
  inputs: {
    ...shared("cann-version", "chip"),
    ...shared("cann-root"),
    install: withDefault(
      choice(
        "`auto` installs unless a CANN that fits is there, but refuses to shadow a container image's own. `always` uses the store whatever else is there. Installing accepts Huawei's EULA.",
        ["auto", "always", "never"]
      ),
      "auto"
    ),
    nnal: {
      ...toggle(
        "NNAL, which holds ATB: `true` requires it, `false` leaves it out. Unset, an install includes it and an adopted CANN may lack it."
      ),
      defaultText: void 0,
      absent: void 0
    },
    "cann-mirror": runnerMaySet(
      list(
        "Base URLs or folders that hold the `.run` files, flat or in Huawei's layout. They are tried in order, instead of Huawei's server.",
        parseMirror,
        /[\n,]|\s(?=https?:)/
      )
    ),
    sha256: list(
      "Digests that the `.run` files must have, one a line: `toolkit=DIGEST`, `ops=DIGEST`, `nnal=DIGEST`, or the output of `sha256sum`.",
      (line) => line
    ),
    stubs: toggle("Put CANN's `devlib` on the library paths, to link on a machine without a driver."),
    pythonpath: toggle("Export CANN's `PYTHONPATH`. Turn it off if CANN's packages shadow yours.", true),
    ...shared("store"),
    ...storeLimit("100GiB"),
    ...timeoutMinutes("waiting, downloading and installing", 120),
    ...shared("strict", "dry-run")
  },
  outputs: {
    "cann-version": "The version in use, in Huawei's spelling.",
    "cann-home": "Its `ASCEND_HOME_PATH`.",
    chip: "The chip family: as given, else the card's, else that of CANN's operators.",
    origin: "`found` on the machine, already in the `store`, or `installed` by this step."
  },
  async run({ inputs, job, publish, stackFile, leg }) {
    const checksums = parseChecksums(inputs.sha256);
    if (!inputs["dry-run"]) await repairHostRecord();
    const { origin, version, chip, tree, cann, hasCard } = await provideCann(job, {
      version: inputs["cann-version"],
      chip: inputs.chip,
      root: inputs["cann-root"],
      install: inputs.install,
      nnal: inputs.nnal,
      mirrors: inputs["cann-mirror"],
      checksums,
      store: storeFolder(inputs.store),
      storeLimit: inputs["store-limit"],
      strict: inputs.strict,
      dryRun: inputs["dry-run"],
      timeoutMs: inputs["timeout-minutes"] * MINUTE,
      neighbours: otherVersions({ stackFile, leg }),
      stackFile
    });
    const options = { stubs: inputs.stubs, pythonpath: inputs.pythonpath, abi: abiOfTorchOnPath() };
    const home = cann && await loadEnvironment(job, inputs.nnal === false ? { ...cann, nnal: void 0 } : cann, options);
    publish({ "cann-version": version, "cann-home": home ?? tree, chip, origin });
    if (home) job.info(`Using CANN ${version}${chip ? ` for ${chip}` : ""} at ${home}.`);
    if (hasCard && inputs.stubs)
      job.warning("stubs is on although this machine has a card: a program may load a stub and find no device.");
    if (!hasCard) job.summary("No NPU was found here, so no device was tested.");
  },
  post: repairHostRecord
});
function parseMirror(value, baseFolder) {
  if (/\.run$/i.test(value)) throw new Unacceptable("Give the folder or base URL that holds the files, not one file.");
  if (!value.includes("://")) return absolutePath(value, baseFolder);
  if (/^file:\/\/\//i.test(value)) return fileURLToPath(value);
  if (/^https?:/i.test(value) && URL.canParse(value)) return value.replace(/\/+$/, "");
  throw new Unacceptable("Use an http or https URL, or a folder.");
}
function otherVersions({ stackFile, leg }) {
  const value = (name) => leg?.[name]?.toString() || stackFile?.values.get(name);
  const names = ["torch", "torch-npu", "python", "vllm-ascend", "framework"].map((name) => `${name}-version`);
  return {
    ...Object.fromEntries(names.map((name) => [name, value(name)])),
    framework: FRAMEWORKS.find((name) => name === value("framework")?.toLowerCase().replace("_", "-"))
  };
}

export {
  setupCann
};
