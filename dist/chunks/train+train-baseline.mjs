import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  DEFAULT_MARGINS,
  NOTIFY_NODES,
  NUMERICS,
  STEP_INPUTS,
  STEP_SUBJECT,
  TRACE_NAME,
  combineInputs,
  combineLabels,
  describeMargin,
  differingInputs,
  distance,
  formatTrace,
  frameworkInput,
  fullRecords,
  groupBy,
  inCluster,
  isOff,
  refuseUnreadInputs,
  shortHash,
  sum,
  sumOfEach,
  withoutConstants
} from "./train-baseline+train-nodes.mjs";
import {
  shellLine
} from "./train-shell-line.mjs";
import {
  loadRecipe
} from "./frameworks-registry.mjs";
import {
  choosePorts
} from "./npu-lease-ports.mjs";
import {
  alsoForTorchrun,
  rendezvousVariables
} from "./train-torchrun.mjs";
import {
  addPthFile,
  giveOrder,
  installWitness,
  maskFilesIn,
  reproductionsFolder
} from "./system-text+train-witness.mjs";
import {
  NodeFailure,
  staysOnThisMachine,
  topologyOf
} from "./train-nodes.mjs";
import {
  currentLease,
  isHcclPort,
  leaseVariables,
  requireNpu,
  warnOfHealth
} from "./npu.mjs";
import {
  requirePackages
} from "./train-required.mjs";
import {
  allowedWarning,
  failUnlessAllowed,
  isAllowed
} from "./train+train-witness.mjs";
import {
  checkDrift,
  checkLegVersions,
  findPython,
  withPython
} from "./pip-installers+torch.mjs";
import {
  listSome
} from "./git.mjs";
import {
  saveByteCode
} from "./python+python-reuse.mjs";
import {
  installedPackages,
  recordPackages
} from "./python.mjs";
import {
  tablesWith
} from "./stack-tables.mjs";
import {
  FRAMEWORKS,
  PEER_WENT_AWAY,
  childFailure,
  classify,
  defineCommand,
  escapeMarkdown,
  markdownTable,
  payloadPath,
  shared,
  startChild,
  text
} from "./core.mjs";
import {
  oomKills,
  withCannAsSetUp
} from "./cann+system-job.mjs";
import {
  Failure,
  MIB,
  MINUTE,
  SECOND,
  catchesSignal,
  environmentState,
  findCanns,
  formatBytes,
  ifPossible,
  isTimeout,
  isWithin,
  jobCann,
  listFolder,
  messageOf,
  readJsonIfPresent,
  readProcess,
  readTextIfPresent,
  realPathIfPresent,
  writeAtomically
} from "./system-store+system-text.mjs";

// src/train/command.ts
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
var WATCH_LINE = '[ -z "$BASH_VERSION" ] || . "$ASCEND_CI_WITNESS_SOURCE/watch_shell.sh"; ';
function watchShells(proofFolder, ownBashEnv) {
  const bashEnv = join(proofFolder, "bash-env");
  writeFileSync(bashEnv, readFileSync(payloadPath("train/witness/watch_shell.sh")));
  return {
    ASCEND_CI_WITNESS_SOURCE: payloadPath("train/witness"),
    ASCEND_CI_KEPT_EXIT_CODE: join(proofFolder, "kept-exit-code"),
    BASH_ENV: ownBashEnv || bashEnv
  };
}
var userCommand = {
  title: "the command",
  takes: ["command"],
  defaultTimeoutMinutes: 30,
  async plan(request) {
    return {
      isUsersScript: true,
      stopsWhenProven: request.inputs.until !== "exit",
      // A lease says what a script may use, not what it must.
      expects: { devices: (request.inputs["device-count"] ?? 1) * request.topology.nodes },
      async run(session) {
        const rendezvous = await rendezvousVariables(request, session);
        const place = {
          ...request.topology.nodes > 1 ? rendezvous : { MASTER_PORT: rendezvous.MASTER_PORT },
          ...(request.inputs["device-count"] || request.deviceCount > 1 && !process.env.NPROC_PER_NODE) && {
            NPROC_PER_NODE: String(request.deviceCount)
          }
        };
        const { command = "", until } = request.inputs;
        const { BASH_ENV } = request.job.env;
        const watching = until === void 0 && watchShells(session.proofFolder, BASH_ENV);
        await session.launch({
          label: "The command",
          ...shellLine(watching && BASH_ENV ? WATCH_LINE + command : command),
          env: {
            ...watching,
            ...alsoForTorchrun(place),
            ASCEND_CI_TEST_RUNNER: void 0
          }
        });
        return {};
      }
    };
  }
};

// src/train/smoke.ts
import { join as join6 } from "node:path";

// src/train/kernels/explain.ts
import { relative } from "node:path";

// src/train/kernels/coverage.ts
var PHASES = { forward: "forward pass", backward: "backward pass", optimizer: "optimizer's step" };
var SKIP_REASONS = {
  random: "random",
  uninitialised: "uninitialised",
  collective: "collective",
  "no-cpu": "no CPU kernel",
  uncovered: "no reference for these arguments",
  ambiguous: "several results are right",
  size: "over the memory budget",
  time: "over the time budget"
};
function coverageOf(proofs) {
  const ranks = proofs.flatMap((proof) => proof.kernels ?? []);
  const most = (figure2) => Math.max(0, ...ranks.map((facts) => figure2(facts) ?? 0));
  const merged = (tally) => ({
    calls: most((facts) => tally(facts)?.calls),
    operators: [...new Set(ranks.flatMap((facts) => tally(facts)?.operators ?? []))].sort()
  });
  const checked = Object.keys(PHASES).map(
    (phase) => [phase, most((facts) => facts.checked[phase])]
  );
  return {
    checked,
    total: checked.reduce((sum2, [, calls]) => sum2 + calls, 0),
    operators: most((facts) => facts.operators),
    seconds: most((facts) => facts.seconds),
    rounding: merged((facts) => facts.rounding),
    skipped: Object.entries(SKIP_REASONS).map(([reason, label]) => ({ reason, label, ...merged((facts) => facts.skipped[reason]) })).filter(({ calls }) => calls > 0)
  };
}
function kernelMetrics(proofs) {
  if (!proofs.some((proof) => proof.kernels)) return void 0;
  const { checked, skipped, rounding, operators } = coverageOf(proofs);
  return {
    checked: Object.fromEntries(checked),
    operators,
    "within-rounding": rounding.calls,
    skipped: Object.fromEntries(skipped.map(({ reason, calls }) => [reason, calls]))
  };
}
function describeCoverage(proofs) {
  const { checked, total, operators, seconds, rounding, skipped } = coverageOf(proofs);
  const all = skipped.reduce((sum2, { calls }) => sum2 + calls, total);
  const parts = checked.map(([phase, calls]) => `${calls} ${phase}`).join(", ");
  const headline2 = `Kernels: ${total} of ${all} distinct calls were compared with the CPU (${parts}; ${operators} operators; ${seconds.toFixed(1)} s).`;
  const rows = [
    ...rounding.calls > 0 ? [{ ...rounding, label: "Agree only within rounding" }] : [],
    ...skipped.map((each) => ({ ...each, label: `Skipped, ${each.label}` }))
  ].map(({ label, calls, operators: names }) => [
    label,
    String(calls),
    names.join(", ").replace(/\b(aten|npu)::/g, "")
  ]);
  const missed = checked.flatMap(([phase, calls]) => calls > 0 ? [] : PHASES[phase]);
  return {
    text: [headline2, ...rows.map(([label, calls, names]) => `  ${label}: ${calls} (${names})`)].join("\n"),
    markdown: [
      escapeMarkdown(headline2),
      ...rows.length > 0 ? [markdownTable(["", "Calls", "Operators"], rows)] : []
    ].join("\n\n"),
    ...missed.length > 0 && {
      gap: `check-kernels compared nothing in the ${missed.join(" or the ")}. It sees only torch operators that run on the NPU, from when the first optimizer is made.`
    }
  };
}

// src/train/kernels/explain.ts
function shortLine(line) {
  return isWithin(line, process.cwd()) ? relative(".", line) : line.replace(/^.*-packages\//, "");
}
function explainWrongKernel(wrong, { host }) {
  const where = wrong.lines.map(shortLine).join(", in ");
  const origin = where && (wrong.phase === "backward" ? `, for ${where}` : `, at ${where}`);
  const ifItFails = wrong.hasRealInputs ? "That folder is private and is not in `reproduction`: made-up inputs did not show the fault, so it holds the call's real weights or data." : "If it fails too, send that folder to Huawei: its inputs are made up.";
  const next = wrong.reproduction ? `Run \`python ${wrong.reproduction}/reproduce.py\` on ${host}. ${ifItFails}` : `No reproduction could be saved: ${wrong.notSaved}.`;
  return [
    `got a wrong result from ${wrong.operator} in the ${PHASES[wrong.phase]}${origin}: ${wrong.error}. The call was (${wrong.arguments})`,
    `${next} Another CANN or torch_npu may have the right kernel. If the difference is harmless, set \`allow: wrong-kernel\`.`
  ];
}

// src/train/witness/explain-finding.ts
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
function explainFinding(finding, proof, device) {
  const [what, fix] = wordsFor(finding, proof, device);
  const tail = finding.kind === "witness-error" ? finding.detail : void 0;
  return new Failure(`Rank ${proof.rank} on ${proof.host} ${what}.`, { cause: finding.cause, fix, tail });
}
function wordsFor({ kind, step, detail }, proof, device) {
  const steps = counted(step, "optimizer step");
  switch (kind) {
    case "wrong-device":
      return [
        `trained on the wrong device: its parameters are on ${proof.step?.devices.join(", ")}, not on the ${device.toUpperCase()}`,
        device === "npu" ? 'Move the model to the NPU. A script that picks "cuda if available, else cpu", and a framework that cannot import torch_npu, fall back to the CPU without a word.' : "Keep the model on the CPU for a rehearsal, or leave out `device: cpu`."
      ];
    case "non-finite-gradients":
      return [
        `had non-finite gradients (NaN or infinity) in step ${step}`,
        "Look for the first NaN with torch.autograd.set_detect_anomaly(True). If the same step is finite on the CPU, suspect a kernel or the data type."
      ];
    case "skipped":
      return [
        `had non-finite gradients (NaN or infinity), so its update was skipped; ${steps} seen`,
        "A gradient scaler may skip a few early steps, but not all. Check the loss for NaN, or train in bfloat16 or float32."
      ];
    case "non-finite-weights":
      return [
        `had non-finite weights (NaN or infinity) after step ${step}, although its gradients were finite`,
        proof.step?.dtypes.includes("float16") ? "Keep the weights in float32 or bfloat16: Adam's epsilon is zero in float16." : "Check the learning rate, the optimizer and the initial weights."
      ];
    case "non-finite-loss":
      return [
        `had a loss of NaN or infinity in step ${step}`,
        "Check for a batch whose labels are all masked, for a logarithm of 0 or a division by it, and for code that replaces NaN gradients."
      ];
    case "frozen":
      return [
        `had no gradient to apply: its optimizer holds no trainable weight; ${steps} seen`,
        "Check requires_grad, and which parameters the optimizer is given."
      ];
    case "zero-gradients":
      return [
        `had no gradient to apply: all were zero or missing; ${steps} seen`,
        "Check that backward() runs before step() and zero_grad() after it, and that the optimizer holds the parameters that the loss depends on. In GRPO and its like, equal rewards for all samples of a prompt give no gradient."
      ];
    case "no-weight-change":
      return [
        `changed no weight${proof.provenSteps ? " in its last step" : ""}, although it had gradients; ${steps} seen`,
        "Check that the learning rate rises above zero, and is large enough to show in the type of the weights."
      ];
    case "model-unchanged":
      return [
        `changed its optimizer's weights, but never the model's; ${steps} seen`,
        "The optimizer holds copies, such as float32 master weights. Copy them back in place after each step, with parameter.data.copy_(master)."
      ];
    case "wrong-kernel":
      return explainWrongKernel(proof.kernels?.wrong.find((each) => each.operator === detail), proof);
    case "weights-swapped-out":
      return [
        "keeps its optimizer's weights swapped out between steps, so nothing is proven",
        "Turn that swapping off for this step, such as MindSpeed's --swap-optimizer."
      ];
    case "witness-error":
      return [
        "could not be inspected by the step witness, so nothing is proven",
        "If the error shown comes from the device, run doctor. Otherwise report it to ascend/setup-cann, naming the optimizer."
      ];
  }
}

// src/train/baseline/margins.ts
var PRECISIONS = ["float32", "float16", "bfloat16"];
var ROUNDING = {
  float32: { loss: 1e-5, gradient: 1e-4, gradientOnceApart: 0.01, update: 0.02 },
  float16: { loss: 3e-4, gradient: 3e-3, gradientOnceApart: 0.02, update: 0.03 },
  bfloat16: { loss: 1e-3, gradient: 0.01, gradientOnceApart: 0.05, update: 0.05 }
};
var ROUNDED_LOSS_FACTOR = 10;
var GROWTH = 5;
var AMPLIFIED = { firstStep: 4, growth: 20 };
var SPREAD_FACTOR = 5;
var SPREAD_STEPS_AHEAD = 5;
var SCATTER_FACTOR = 3;
function isSameChip(one, other) {
  return one.device === other.device && one.chip === other.chip;
}
function stackChanges(trace, baseline) {
  const factsOf = ({ device, chip, stack }) => ({
    device: chip ?? device,
    ...stack,
    // Python's patch releases do not touch arithmetic.
    python: stack.python?.split(".", 2).join(".")
  });
  const [now, then] = [factsOf(trace), factsOf(baseline)];
  return Object.keys({ ...now, ...then }).filter((name) => now[name] !== then[name]).map((name) => `${name} ${then[name] ?? "none"} to ${now[name] ?? "none"}`);
}
function hasOtherDropout(trace, baseline) {
  const [ours, theirs] = [trace, baseline].map(({ steps }) => steps.find(({ random }) => random)?.passes);
  return !!ours && !!theirs && (ours !== theirs || trace.ranks !== baseline.ranks);
}
function scatterFrom(trace, baseline) {
  if (hasOtherDropout(trace, baseline)) return "other dropout";
  const hasOtherStatistics = trace["batch-norm"] && baseline["batch-norm"] && trace.ranks !== baseline.ranks;
  return hasOtherStatistics ? "batch normalisation over each rank's share" : void 0;
}
function reasonForWideMargins(trace, baseline) {
  if (!baseline.precision) return "an earlier release wrote the baseline";
  const changes = stackChanges(trace, baseline);
  if (changes.length > 0) return `the chip or the stack has changed (${changes.join(", ")})`;
  if (trace.ranks !== baseline.ranks) return `the baseline had ${counted(baseline.ranks, "rank")}`;
  return hasOtherDropout(trace, baseline) ? "the batch is split in another way" : void 0;
}
function precisionOf({ precision = "float32", chip }) {
  return precision === "float32" && (chip === "910" || chip === "310p") ? "float16" : precision;
}
function scaleOf(step, figure2) {
  const terms = figure2 === "loss" ? Math.min(1, step["unclipped-norm"] ?? step["gradient-norm"] ?? 1) : 0;
  return Math.max(Math.abs(step[figure2] ?? 0), terms);
}
var shortened = (value) => Number(value.toPrecision(2));
function marginOf(share, step, figure2) {
  const amount = figure2 === "loss" ? Math.max(DEFAULT_MARGINS.loss.amount, share * scaleOf(step, figure2)) : 0;
  const isAtFloor = amount > 1.001 * share * Math.abs(step[figure2] ?? 0);
  return { share: shortened(share), amount: isAtFloor ? shortened(amount) : 0 };
}
function roundingMargin(precision, step, figure2, isLossRounded = false) {
  return marginOf(leastShare(precision, figure2, isLossRounded, false), step, figure2);
}
function leastShare(precision, figure2, isLossRounded, areApart) {
  const { loss, gradient, gradientOnceApart, update } = ROUNDING[precision];
  if (figure2 === "loss") return isLossRounded ? ROUNDED_LOSS_FACTOR * loss : loss;
  return figure2 === "update-norm" ? update : areApart ? gradientOnceApart : gradient;
}
var Drift = class {
  constructor(baseline) {
    this.baseline = baseline;
  }
  baseline;
  /** For each figure, the largest shares by which the run was above and below the baseline. */
  extremes = new Map(NUMERICS.map((figure2) => [figure2, { above: 0, below: 0 }]));
  note(ours, theirs, figure2) {
    const share = ((ours[figure2] ?? 0) - (theirs[figure2] ?? 0)) / (scaleOf(theirs, figure2) || 1);
    const { above = 0, below = 0 } = this.extremes.get(figure2) ?? {};
    this.extremes.set(figure2, { above: Math.max(above, share), below: Math.max(below, -share) });
  }
  largest(...figures) {
    return Math.max(...figures.flatMap((figure2) => Object.values(this.extremes.get(figure2) ?? {})));
  }
  margin(step, figure2) {
    const { baseline } = this;
    const least = leastShare(precisionOf(baseline), figure2, !!baseline["rounded-loss"], this.largest(...NUMERICS) > 0);
    const ofGradient = this.largest("unclipped-norm", "gradient-norm");
    const grown = GROWTH * Math.max(this.largest("loss", figure2), figure2 === "loss" ? ofGradient / 2 : ofGradient);
    const { above = 0, below = 0 } = this.extremes.get(figure2) ?? {};
    const most = Math.max(DEFAULT_MARGINS[figure2].share, 2 * GROWTH * Math.min(above, below));
    return marginOf(Math.min(Math.max(least, grown), most), step, figure2);
  }
};
function hasGrownGradually(trace, baseline, step) {
  const largestUpTo = (last) => {
    const drift = new Drift(baseline);
    for (const [index, theirs] of baseline.steps.slice(0, last).entries()) {
      const ours = trace.steps[index] ?? {};
      for (const figure2 of NUMERICS)
        if (ours[figure2] !== void 0 && theirs[figure2] !== void 0) drift.note(ours, theirs, figure2);
    }
    return drift.largest(...NUMERICS);
  };
  return step >= AMPLIFIED.firstStep && largestUpTo(step) < AMPLIFIED.growth * largestUpTo(step - 1);
}
function scatterOf(steps, figure2) {
  const free = figure2 === "gradient-norm" && steps[0]?.["unclipped-norm"] ? "unclipped-norm" : figure2;
  const moves = steps.flatMap((step, index) => {
    const earlier = steps[index - 1];
    if (step[free] === void 0 || earlier?.[free] === void 0) return [];
    return Math.abs(step[free] - earlier[free]) / (Math.max(scaleOf(step, free), scaleOf(earlier, free)) || 1);
  });
  return sum(moves) / (moves.length || 1);
}
function noiseMargins(trace, baseline, figure2) {
  const { steps } = baseline;
  const ofSplit = scatterFrom(trace, baseline) ? SCATTER_FACTOR * scatterOf(steps, figure2) : 0;
  const spreads = steps.map((step) => (step.spread?.[figure2] ?? 0) / (scaleOf(step, figure2) || 1));
  return steps.map((step, index) => {
    const share = SPREAD_FACTOR * Math.max(...spreads.slice(0, index + 1 + SPREAD_STEPS_AHEAD));
    return marginOf(Math.max(share, ofSplit), step, figure2);
  });
}

// src/train/baseline/compare.ts
function allowance({ share, amount }, expected) {
  return Math.max(share * Math.abs(expected), amount);
}
function typicalSeconds(steps) {
  const seconds = steps.slice(steps.length > 1 ? 1 : 0).flatMap((step) => step.seconds ?? []);
  return seconds.sort((a, b) => a - b)[Math.floor(seconds.length / 2)];
}
function newFallbacks(trace, baseline) {
  return trace["cpu-fallbacks"].filter((operator) => !baseline["cpu-fallbacks"].includes(operator));
}
function isWithin2(margin, expected, found = Number.POSITIVE_INFINITY) {
  return Math.abs(found - expected) <= allowance(margin, expected);
}
function isSameButForRounding(ours, theirs, precision, isLossRounded = false) {
  const norm = ours["unclipped-norm"] && theirs["unclipped-norm"] ? "unclipped-norm" : "gradient-norm";
  const results = ["loss", norm].flatMap((figure2) => {
    const [expected, margin] = [theirs[figure2], roundingMargin(precision, theirs, figure2, isLossRounded)];
    return expected === void 0 ? [] : isWithin2(margin, expected, ours[figure2]);
  });
  return results.length > 0 && results.every(Boolean);
}
function givenMargin(tolerance, figure2, expected) {
  const margin = tolerance[figure2] ?? (figure2 === "unclipped-norm" ? tolerance["gradient-norm"] : void 0);
  const { amount } = DEFAULT_MARGINS[figure2];
  return margin?.share && Math.abs(expected) < amount ? { ...margin, amount } : margin;
}
function compared(figure2, step, expected, found, margin) {
  return { figure: figure2, step, expected, found, margin, status: isWithin2(margin, expected, found) ? "agrees" : "fails" };
}
function compareSteps(trace, baseline, tolerance, isWide) {
  const noises = new Map(NUMERICS.map((figure2) => [figure2, noiseMargins(trace, baseline, figure2)]));
  const drift = new Drift(baseline);
  return trace.steps.flatMap((ours, index) => {
    const [theirs, step] = [baseline.steps[index], index + 1];
    if (!theirs) return [];
    const numerics = NUMERICS.flatMap((figure2) => {
      const [expected, found] = [theirs[figure2], ours[figure2]];
      if (expected === void 0 || found === void 0 && figure2 === "unclipped-norm") return [];
      const usual = isWide ? DEFAULT_MARGINS[figure2] : drift.margin(theirs, figure2);
      const noise = noises.get(figure2)?.[index] ?? usual;
      const widest = allowance(noise, expected) > allowance(usual, expected) ? noise : usual;
      return { ...compared(figure2, step, expected, found, givenMargin(tolerance, figure2, expected) ?? widest), figure: figure2 };
    });
    for (const { figure: figure2, status, found } of numerics)
      if (status === "agrees" && found !== void 0) drift.note(ours, theirs, figure2);
    if (theirs.tensors === void 0 || step >= (baseline.unrepeatable?.tensors ?? step + 1)) return numerics;
    return [
      ...numerics,
      compared("tensors", step, theirs.tensors, ours.tensors, tolerance.tensors ?? DEFAULT_MARGINS.tensors)
    ];
  });
}
function compareCosts(trace, baseline, tolerance) {
  const [ours, theirs] = [trace.steps.slice(0, baseline.steps.length), baseline.steps.slice(0, trace.steps.length)];
  const cost = (figure2, found, expected) => {
    if (found === void 0 || expected === void 0 || !isSameChip(trace, baseline) || trace.ranks !== baseline.ranks)
      return [];
    const margin = tolerance[figure2] ?? DEFAULT_MARGINS[figure2];
    const isWorse = found - expected > allowance(margin, expected);
    return [{ figure: figure2, expected, found, margin, status: !isWorse ? "agrees" : tolerance[figure2] ? "fails" : "warns" }];
  };
  const knownFallbacks = baseline["cpu-fallbacks"].length;
  return [
    ...cost("time", typicalSeconds(ours), typicalSeconds(theirs)),
    ...cost("memory", ours.at(-1)?.["peak-memory-bytes"], theirs.at(-1)?.["peak-memory-bytes"]),
    ...cost("cpu-fallbacks", knownFallbacks + newFallbacks(trace, baseline).length, knownFallbacks)
  ];
}

// src/train/baseline/layer-changes.ts
var TITLES = { p: "dropout", eps: "`eps`", momentum: "`momentum`" };
function layerSettingChanges({ trace, baseline }) {
  return Object.entries(trace["layer-settings"] ?? {}).flatMap(([name, values]) => {
    const [now, then] = [values, baseline["layer-settings"]?.[name]].map((each) => each?.join(" or "));
    if (!then || now === then) return [];
    const text2 = `The layers' ${TITLES[name] ?? name} is ${now}, not ${then}.`;
    return { subject: "settings", step: 1, text: text2, effect: name === "momentum" ? "fails" : "explains" };
  });
}
function batchStatisticsChange({ trace, baseline }) {
  const [now = 1, then = 1] = [trace, baseline].map(({ steps }) => steps[0]?.passes);
  if (!trace["batch-norm"] || !baseline["batch-norm"] || trace.ranks !== baseline.ranks || now === then) return [];
  const text2 = `A batch is split into ${counted(now, "part")}, not ${then}, and batch normalisation takes its statistics from each part.`;
  return [{ subject: "split", step: 1, text: text2, effect: "explains" }];
}
function findLayerChanges(runs) {
  return [...layerSettingChanges(runs), ...batchStatisticsChange(runs)];
}

// src/train/baseline/pair-tensors.ts
var byValues = ({ shape, start }) => `${shape} ${start}`;
var byName = ({ name }) => name;
var bySettings = ({ group = 0 }, { groups }) => JSON.stringify(groups[group - 1]?.settings ?? {});
var byEnding = ({ name }) => name.split(".").slice(-2).join();
var byShape = ({ shape }) => `${shape}`;
var PASSES = [
  [byValues, bySettings, byName],
  [byValues, bySettings, byEnding],
  [byValues, bySettings],
  [byValues, byName],
  [byValues, byEnding],
  [byValues],
  [byName]
];
function pairTensors(trace, baseline) {
  const pairs = [];
  const [added, removed] = [new Set(trace.tensors), new Set(baseline.tensors)];
  const isSameModel = trace["starting-weights"] === baseline["starting-weights"];
  for (const pass of [...PASSES, ...isSameModel ? [[byShape]] : []]) {
    const keyOf = (tensor, owner) => pass.map((part) => part(tensor, owner)).join("\n");
    const candidates = groupBy([...removed].reverse(), (tensor) => keyOf(tensor, baseline));
    for (const ours of added) {
      const theirs = candidates.get(keyOf(ours, trace))?.pop();
      if (!theirs) continue;
      pairs.push({ ours, theirs });
      added.delete(ours);
      removed.delete(theirs);
    }
  }
  const places = new Map(trace.tensors.map((tensor, place) => [tensor, place]));
  pairs.sort((a, b) => (places.get(a.ours) ?? 0) - (places.get(b.ours) ?? 0));
  return { pairs, added: [...added], removed: [...removed] };
}

// src/train/baseline/render.ts
var STEPS_SHOWN = 5;
var TITLES2 = {
  loss: "loss",
  "unclipped-norm": "gradient norm before clipping",
  "gradient-norm": "gradient norm",
  "update-norm": "update norm",
  tensors: "count of trained tensors",
  settings: "settings",
  inputs: "inputs",
  "eval-mode": "eval mode",
  time: "step time",
  memory: "peak memory",
  "cpu-fallbacks": "count of CPU fall-backs"
};
function shownValues({ figure: figure2, expected, found }) {
  const digits = found !== expected && Math.abs((found ?? 0) / expected - 1) < 1e-3 ? 9 : 5;
  const shown = (value) => figure2 === "memory" ? formatBytes(value) : `${Number(value.toPrecision(digits))}${figure2 === "time" ? " s" : ""}`;
  return [shown(expected), found === void 0 ? "missing or not finite" : shown(found)];
}
function change({ expected, found }) {
  if (found === void 0 || expected === 0) return "";
  const percent = 100 * (found - expected) / Math.abs(expected);
  return `${percent > 0 ? "+" : ""}${Number(percent.toPrecision(3))}%`;
}
function shownMargin({ figure: figure2, margin, expected }) {
  const text2 = describeMargin(margin, expected);
  return figure2 === "time" && Number(text2) ? `${text2} s` : text2;
}
function describeDifference(comparison, other = "the baseline's") {
  const { figure: figure2, step } = comparison;
  const [expected, found] = shownValues(comparison);
  const size = [change(comparison), `margin: ${shownMargin(comparison)}`].filter(Boolean).join("; ");
  return `${step ? `In step ${step} the` : "The"} ${TITLES2[figure2]} is ${found}, and ${other} is ${expected} (${size}).`;
}
function comparisonTable(comparisons) {
  const from = Math.max(1, (comparisons.find(({ status }) => status === "fails")?.step ?? 0) - 1);
  const rows = comparisons.filter(({ step = from }) => step >= from && step < from + STEPS_SHOWN).map((each) => [
    String(each.step ?? "all"),
    TITLES2[each.figure],
    ...shownValues(each),
    change(each),
    each.status === "shown" ? "" : shownMargin(each),
    { agrees: "agrees", warns: "worse", fails: "DIFFERS", shown: "not compared" }[each.status]
  ]);
  return markdownTable(["Step", "Figure", "Baseline", "This run", "Change", "Margin", "Result"], rows);
}
function comparisonPlot(comparisons, figure2) {
  const points = comparisons.filter((each) => each.figure === figure2);
  const plain = new Intl.NumberFormat("en", { useGrouping: false, maximumSignificantDigits: 6 });
  const series = (values) => `[${values.map((value) => plain.format(value ?? 0)).join(", ")}]`;
  const [expected, found] = [points.map((point) => point.expected), points.map((point) => point.found)];
  const body = points.length > 1 ? [
    `title "The ${TITLES2[figure2]}: the baseline in grey, this run in red"`,
    `x-axis "Step" ${series(points.map((point) => point.step))}`,
    `line ${series(expected)}`,
    `line ${series(found)}`
  ] : [`title "The ${TITLES2[figure2]}"`, 'x-axis ["Baseline", "This run"]', `bar ${series([...expected, ...found])}`];
  const colours = '%%{init: {"themeVariables": {"xyChart": {"plotColorPalette": "#8c959f, #cf222e"}}}}%%';
  return ["```mermaid", colours, "xychart-beta", ...body.map((line) => `  ${line}`), "```"].join("\n");
}

// src/train/baseline/change.ts
var NAMES_SHOWN = 3;

// src/train/baseline/settings.ts
var SCHEDULED = /* @__PURE__ */ new Set(["lr", "betas", "momentum", "weight_decay"]);
var isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
function rounded(value) {
  if (Array.isArray(value)) return value.map(rounded);
  return typeof value === "number" ? Number(value.toPrecision(9)) : value;
}
function settingsOf(groups) {
  const entries = groups.flatMap(
    ({ settings }, index) => Object.entries(settings).filter(([name]) => name !== "decoupled_weight_decay" || settings.weight_decay).map(([name, value]) => [index ? `${name} (${index + 1})` : name, rounded(value)])
  );
  return Object.fromEntries(entries);
}
function historyOf(keys, steps) {
  const held = steps.map(({ groups }) => keys.flatMap((key) => groups.get(key) ?? []));
  const first = held.find(({ length }) => length > 0) ?? [];
  let current = settingsOf(first);
  const all = held.map((groups) => {
    current = Object.assign({}, current, settingsOf(groups));
    return current;
  });
  const isState = (name) => !SCHEDULED.has(name.split(" ")[0] ?? "") && all.some((each) => each[name] !== void 0 && !isSame(each[name], current[name]));
  const names = Object.keys(current).filter((name) => !isState(name));
  const kept = (settings) => names.flatMap((name) => name in settings ? [[name, settings[name]]] : []);
  return { optimizer: first[0]?.optimizer ?? "", steps: all.map((settings) => Object.fromEntries(kept(settings))) };
}
function changesAt(histories, index) {
  const changed = histories.flatMap(
    ({ steps }, group) => Object.entries(steps[index] ?? {}).filter(([name, value]) => index > 0 && !isSame(value, steps[index - 1]?.[name])).map(([name, value]) => ({ name, value, group: group + 1 }))
  );
  const entries = [...groupBy(changed, ({ name }) => name)].map(([name, all]) => {
    const isForAll = all.length === histories.length && all.every(({ value }) => isSame(value, all[0]?.value));
    return [name, isForAll ? all[0]?.value : Object.fromEntries(all.map(({ group, value }) => [group, value]))];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : void 0;
}
function trainedSteps(steps) {
  const spans = /* @__PURE__ */ new Map();
  for (const [index, { trained }] of steps.entries())
    for (const names of trained) spans.set(names, [spans.get(names)?.[0] ?? index + 1, index + 1]);
  const byName2 = /* @__PURE__ */ new Map();
  for (const [names, [first, last]] of spans) {
    for (const name of names) {
      const [from, to] = byName2.get(name) ?? [first, last];
      byName2.set(name, [Math.min(from, first), Math.max(to, last)]);
    }
  }
  return byName2;
}
function recordSettings(tensors, steps) {
  const trained = trainedSteps(steps);
  const members = [...new Map(steps.flatMap(({ groups }) => [...groups]))].flatMap(
    ([key, group]) => group.tensors.map((name) => ({ name, key }))
  );
  const keysOf = groupBy(members, ({ name }) => name);
  const histories = [];
  const [byKeys, byHistory] = [/* @__PURE__ */ new Map(), /* @__PURE__ */ new Map()];
  const groupOf = (name) => {
    const keys = keysOf.get(name)?.map(({ key }) => key) ?? [];
    if (!byKeys.has(keys.join())) {
      const history = historyOf(keys, steps);
      const text2 = JSON.stringify(history);
      byHistory.set(text2, byHistory.get(text2) ?? histories.push(history));
      byKeys.set(keys.join(), byHistory.get(text2) ?? 0);
    }
    return byKeys.get(keys.join());
  };
  const rows = tensors.map(({ name, shape, start }) => {
    const span = trained.get(name);
    const isThroughout = span?.[0] === 1 && span[1] === steps.length;
    return { name, shape: [...shape], group: span && groupOf(name), trained: isThroughout ? void 0 : span, start };
  });
  return {
    groups: histories.map(({ optimizer, steps: [settings = {}] }) => ({ optimizer, settings })),
    tensors: rows,
    changes: steps.map((_, index) => changesAt(histories, index))
  };
}
function settingsByStep({ groups, steps }) {
  let current = groups.map(({ settings }) => settings);
  return steps.map(({ settings: changes = {} }) => {
    current = current.map((settings, index) => {
      const own = Object.entries(changes).flatMap(([name, change2]) => {
        const value = change2 && typeof change2 === "object" && !Array.isArray(change2) ? change2[index + 1] : change2;
        return value === void 0 ? [] : [[name, value]];
      });
      return { ...settings, ...Object.fromEntries(own) };
    });
    return current;
  });
}

// src/train/baseline/tensor-changes.ts
var SETTING_ROUNDING = 1e-6;
var NO_RATE = 1e-15;
function named(tensors) {
  const names = listSome(
    tensors.map(({ name }) => `\`${name}\``),
    NAMES_SHOWN
  );
  return tensors.length === 1 ? names : `${tensors.length} tensors (${names})`;
}
var be = (tensors) => tensors.length === 1 ? "is" : "are";
var oursOf = (pairs) => pairs.map(({ ours }) => ours);
function describeTensors({ pairs, added, removed }) {
  const reshaped = pairs.filter(({ ours: ours2, theirs: theirs2 }) => `${ours2.shape}` !== `${theirs2.shape}`);
  const redrawn = pairs.filter(
    ({ ours: ours2, theirs: theirs2 }) => `${ours2.shape}` === `${theirs2.shape}` && ours2.start !== theirs2.start
  );
  const [{ ours, theirs } = {}] = reshaped;
  return [
    added.length > 0 && `${named(added)} ${be(added)} new`,
    removed.length > 0 && `${named(removed)} ${be(removed)} gone`,
    reshaped.length > 0 && `the shape of ${named(oursOf(reshaped))} has changed, ${reshaped.length > 1 ? "the first " : ""}from [${theirs?.shape.join(", ")}] to [${ours?.shape.join(", ")}]`,
    redrawn.length > 0 && `${named(oursOf(redrawn))} ${redrawn.length === 1 ? "starts" : "start"} with other values`
  ].filter((clause) => clause !== false);
}
function isRepacked({ tensors: { added, removed }, haveSameWeights }) {
  return haveSameWeights && [...added, ...removed].some(({ group }) => group);
}
function trainedChanges(runs) {
  const { trace, baseline, tensors } = runs;
  if (isRepacked(runs)) return [];
  const steps = Math.min(trace.steps.length, baseline.steps.length);
  const spanOf = ({ group, trained }) => group === void 0 ? [steps + 1, steps] : trained ?? [1, steps];
  const found = tensors.pairs.flatMap((pair) => {
    const [[from, to], [thenFrom, thenTo]] = [spanOf(pair.ours), spanOf(pair.theirs)];
    if (from !== thenFrom && Math.min(from, thenFrom) <= steps)
      return { ...pair, step: Math.min(from, thenFrom), isLost: from > thenFrom };
    const step = Math.min(to, thenTo) + 1;
    const countDiffers = trace.steps[step - 1]?.tensors !== baseline.steps[step - 1]?.tensors;
    return to !== thenTo && step <= steps && countDiffers ? { ...pair, step, isLost: to < thenTo } : [];
  });
  return [...groupBy(found, ({ step, isLost }) => `${step} ${isLost}`).values()].map((alike) => {
    const [{ step = 1, isLost = true } = {}] = alike;
    const what = isLost ? "no longer trained" : "now trained too";
    return {
      subject: "tensors",
      step,
      effect: "fails",
      text: `From step ${step}, ${named(oursOf(alike))} ${be(alike)} ${what}.`
    };
  });
}
function isSameSetting(one, other, least) {
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((value, index) => isSameSetting(value, other[index], least));
  if (typeof one !== "number" || typeof other !== "number") return one === other;
  return Math.abs(one - other) <= Math.max(SETTING_ROUNDING * Math.abs(other), least);
}
function shownSetting(value) {
  if (Array.isArray(value)) return `(${value.map(shownSetting).join(", ")})`;
  if (typeof value === "number") return String(Number(value.toPrecision(7)));
  return { true: "True", false: "False", null: "None" }[String(value)] ?? String(value);
}
function oneOfEachGroup({ groups, tensors }) {
  const setting = ({ group = 0 }, name) => Number(groups[group - 1]?.settings[name] ?? 0);
  return groups.flatMap((_, index) => tensors.find(({ group }) => group === index + 1) ?? []).sort((a, b) => setting(a, "weight_decay") - setting(b, "weight_decay") || setting(a, "lr") - setting(b, "lr"));
}
function pairsByGroups({ trace, baseline, tensors }) {
  const trained = tensors.pairs.filter(({ ours, theirs }) => ours.group && theirs.group);
  if (trained.length === 0 && trace.groups.length === baseline.groups.length) {
    const others = oneOfEachGroup(baseline);
    trained.push(...oneOfEachGroup(trace).map((ours, index) => ({ ours, theirs: others[index] ?? ours })));
  }
  return [...groupBy(trained, ({ ours, theirs }) => `${ours.group} ${theirs.group}`).values()].map((alike) => ({
    alike,
    ours: (alike[0]?.ours.group ?? 0) - 1,
    theirs: (alike[0]?.theirs.group ?? 0) - 1
  }));
}
function settingChanges(runs) {
  const [now, then] = [settingsByStep(runs.trace), settingsByStep(runs.baseline)];
  const steps = now.slice(0, then.length).map((_, index) => index + 1);
  const found = pairsByGroups(runs).flatMap(
    ({ alike, ours, theirs }) => Object.keys(now.at(-1)?.[ours] ?? {}).flatMap((name) => {
      const valuesIn = (step2) => [now[step2 - 1]?.[ours]?.[name], then[step2 - 1]?.[theirs]?.[name]];
      const step = steps.find((each) => {
        const [one, other] = valuesIn(each);
        return one !== void 0 && other !== void 0 && !isSameSetting(one, other, name === "lr" ? NO_RATE : 0);
      });
      if (!step) return [];
      const [value, expected] = valuesIn(step).map(shownSetting);
      return { step, alike, clause: `From step ${step}, \`${name}\` is ${value}, not ${expected}` };
    })
  );
  return [...groupBy(found, ({ clause }) => clause)].map(([clause, same]) => {
    const tensors = oursOf(same.flatMap(({ alike }) => alike));
    return {
      subject: "settings",
      step: same[0]?.step ?? 1,
      effect: "fails",
      text: `${clause}, for ${named(tensors)}.`
    };
  });
}
function optimizerChange(runs) {
  const [now, then] = pairsByGroups(runs).map(({ ours, theirs }) => [runs.trace.groups[ours]?.optimizer, runs.baseline.groups[theirs]?.optimizer]).find(([one, other]) => one !== other) ?? [];
  return now ? [{ subject: "optimizer", step: 1, effect: "explains", text: `The optimizer is ${now}, not ${then}.` }] : [];
}
function findTensorChanges(runs) {
  return [trainedChanges, settingChanges, optimizerChange].flatMap((find) => find(runs));
}

// src/train/baseline/starting-weights.ts
var SHARE_ROUNDED_OTHERWISE = 0.02;
function isRoundedOtherwise(trace, baseline, { pairs, added, removed }) {
  const redrawn = pairs.filter(({ ours: ours2, theirs: theirs2 }) => ours2.start !== theirs2.start);
  const areFew = redrawn.length > 0 && redrawn.length <= 1 + SHARE_ROUNDED_OTHERWISE * pairs.length;
  const haveSameShapes = pairs.every(({ ours: ours2, theirs: theirs2 }) => `${ours2.shape}` === `${theirs2.shape}`);
  const [[ours], [theirs]] = [trace.steps, baseline.steps];
  if (!areFew || !haveSameShapes || added.length + removed.length > 0 || !ours || !theirs) return false;
  return [trace, baseline].some((each) => isSameButForRounding(ours, theirs, precisionOf(each), each["rounded-loss"]));
}
function compareStarts(trace, baseline, tensors) {
  const clauses = baseline.format === 1 ? "" : describeTensors(tensors).join("; ");
  const haveSameShards = trace.sharded && baseline.tensors.some(({ start }) => start) && !clauses;
  if (haveSameShards || trace["starting-weights"] === baseline["starting-weights"]) return { changes: [] };
  if (isRoundedOtherwise(trace, baseline, tensors)) {
    const text2 = `${clauses}. Step 1 agrees, so that is taken for the rounding of another processor.`;
    return { changes: [{ subject: "weights", step: 1, effect: "warns", text: text2 }] };
  }
  const seeds = trace.seed === baseline.seed ? "" : ` (seed: ${trace.seed ?? "none"} here, ${baseline.seed ?? "none"} there)`;
  return { obstacle: `They did not start from the same weights${seeds}${clauses && `: ${clauses}`}.`, changes: [] };
}

// src/train/baseline/step-changes.ts
var INPUT_DRIFT = { exact: 1e-4, rough: 5e-3, factor: 10 };
var LEAST_CHANGE_BY_CLIPPING = 0.01;
var RANKS_SHOWN = 8;
function stepPairs({ trace, baseline }) {
  return trace.steps.flatMap((ours, index) => {
    const theirs = baseline.steps[index];
    return theirs ? { step: index + 1, ours, theirs } : [];
  });
}
function describeWeightsAfter(step) {
  if (step === void 0) return ", nor from those of any earlier step";
  return step === 0 ? ", but from those before step 1" : `, but from those after step ${step}`;
}
function resumeChanges(runs) {
  const resumed = stepPairs(runs).filter(({ ours }) => ours.resumes);
  return resumed.flatMap(({ step, ours: { resumes: now }, theirs: { resumes: then } }, index) => {
    const [who, other] = index === 0 ? ["the second process", "the first"] : ["a later process", "the one before"];
    const hasOtherWeights = now?.after !== step - 1 && (!then || now?.after !== then.after);
    const hasLostState2 = now?.["lost-optimizer-state"] && !then?.["lost-optimizer-state"];
    const what = hasOtherWeights ? `does not start from the weights that ${other} ended with${describeWeightsAfter(now?.after)}` : hasLostState2 && "resumes without its optimizer's state";
    return what ? { subject: "resume", step, effect: "fails", text: `In step ${step} ${who} ${what}.` } : [];
  });
}
function sameInputsChange({ trace, baseline }) {
  const [[ranks] = [], wereSeen] = [trace["same-inputs"], baseline.steps.some(({ inputs }) => inputs)];
  if (!ranks || !wereSeen || baseline["same-inputs"] || trace.ranks !== baseline.ranks) return [];
  const who = trace.ranks === 2 ? "both ranks get" : `ranks ${listSome(ranks.map(String), RANKS_SHOWN)} get`;
  return [{ subject: "inputs", step: 1, effect: "fails", text: `From step 1, ${who} the same data.` }];
}
function inputChange(runs) {
  const { baseline, trace, haveSameWeights } = runs;
  const precision = precisionOf(baseline);
  const least = precision === "float32" && isSameChip(trace, baseline) ? INPUT_DRIFT.exact : INPUT_DRIFT.rough;
  const drift = new Drift(baseline);
  let hadAgreed = false;
  for (const { step, ours, theirs } of stepPairs(runs)) {
    const moved = haveSameWeights ? drift.largest("loss", "gradient-norm") : 0;
    for (const figure2 of ["loss", "gradient-norm"]) drift.note(ours, theirs, figure2);
    if (!ours.inputs || !theirs.inputs) continue;
    const counts = differingInputs(ours.inputs, theirs.inputs, Math.max(least, INPUT_DRIFT.factor * moved));
    hadAgreed ||= !counts;
    if (!counts) continue;
    if (isSameButForRounding(ours, theirs, hadAgreed ? "float32" : precision, !hadAgreed && baseline["rounded-loss"]))
      return [];
    const ratio = counts[0] / counts[1];
    const size = Number.isFinite(ratio) && Math.abs(ratio - 1) > 0.25 ? ` (${Number(ratio.toPrecision(2))} times as many values)` : "";
    const origin = baseline.steps.findIndex(({ inputs }) => inputs && inputs === ours.inputs) + 1;
    const text2 = `Step ${step} has other inputs${origin > 0 ? `: those of step ${origin}` : size}.`;
    const isCertain = haveSameWeights || hadAgreed && !ours.inputs.includes(",");
    return [{ subject: "inputs", step, text: text2, effect: isCertain ? "fails" : "warns" }];
  }
  return [];
}
function labelChange(runs) {
  const first = stepPairs(runs).find(
    ({ ours: ours2, theirs: theirs2 }) => ours2.labels && theirs2.labels && ours2.labels !== theirs2.labels
  );
  if (!first || runs.trace.ranks !== runs.baseline.ranks) return [];
  const { step, ours, theirs } = first;
  if (ours.inputs && theirs.inputs && differingInputs(ours.inputs, theirs.inputs, INPUT_DRIFT.rough)) return [];
  return [
    { subject: "labels", step, effect: "explains", text: `Step ${step} has other inputs to its loss: the labels.` }
  ];
}
function evalModeChange(runs) {
  const none = { count: 0, names: [] };
  let [now, then] = [none, none];
  const differing = stepPairs(runs).flatMap((pair) => {
    [now, then] = [pair.ours["eval-mode"] ?? now, pair.theirs["eval-mode"] ?? then];
    return now.count !== then.count && now.names.join() !== then.names.join() ? { ...pair, now, then } : [];
  });
  const [first] = differing;
  if (!first || runs.baseline.format === 1) return [];
  const isMore = first.now.count > first.then.count;
  const [more, fewer] = isMore ? [first.now, first.then] : [first.then, first.now];
  const names = more.names.filter((name) => !fewer.names.includes(name)).map((name) => `\`${name}\``);
  const modules = `${counted(more.count - fewer.count, "module")} (in ${listSome(names, NAMES_SHOWN) || "the model"})`;
  const verb = more.count - fewer.count === 1 ? "is" : "are";
  const text2 = `From step ${first.step}, ${modules} ${verb} ${isMore ? "" : "no longer "}trained in eval mode.`;
  const hasEffect = differing.some(({ ours, theirs }) => !isSameButForRounding(ours, theirs, "float32"));
  return [{ subject: "eval-mode", step: first.step, text: text2, effect: hasEffect ? "fails" : "warns" }];
}
function describeClipping({ "unclipped-norm": before = 0, "gradient-norm": after = 0 }) {
  if (Math.abs(after / before - 1) < 1e-5) return "not clipped";
  return `${after < before ? "clipped" : "scaled"} to a norm of ${Number(after.toPrecision(3))}`;
}
function clippingChange(runs) {
  const first = stepPairs(runs).find(({ ours, theirs }) => {
    const [before = 0, after = 0] = ["unclipped-norm", "gradient-norm"].map(
      (norm) => Math.abs((ours[norm] ?? Number.NaN) / (theirs[norm] ?? Number.NaN) - 1)
    );
    return after > 10 * before + LEAST_CHANGE_BY_CLIPPING && describeClipping(ours) !== describeClipping(theirs);
  });
  if (!first) return [];
  const how = `the gradients are ${describeClipping(first.ours)}, and were ${describeClipping(first.theirs)}`;
  const text2 = `In step ${first.step} the clipping differs: ${how}.`;
  return [{ subject: "clipping", step: first.step, text: text2, effect: "explains" }];
}
function precisionChange({ trace, baseline }) {
  if (!baseline.precision || trace.precision === baseline.precision) return [];
  const text2 = `It computes in ${trace.precision}, not in ${baseline.precision}.`;
  return [{ subject: "precision", step: 1, text: text2, effect: "explains" }];
}
function randomChange(runs) {
  const first = stepPairs(runs).find(
    ({ ours, theirs }) => ours.inputs && theirs.inputs && ours.random !== theirs.random
  );
  if (!first) return [];
  const how = !first.theirs.random ? "now draws" : first.ours.random ? "draws other" : "no longer draws";
  const text2 = `In step ${first.step} the model ${how} random numbers, as for dropout.`;
  return [{ subject: "random", step: first.step, text: text2, effect: "explains" }];
}
function findStepChanges(runs) {
  const finders = [
    resumeChanges,
    sameInputsChange,
    inputChange,
    labelChange,
    evalModeChange,
    precisionChange,
    randomChange,
    clippingChange
  ];
  return finders.flatMap((find) => find(runs));
}

// src/train/baseline/compare-runs.ts
var CHANGES_TOLD = 3;
var CAME_APART = "The runs came apart gradually. The cause is a small change to the loss or the gradients, or only rounding that training has amplified, as after another split or order of the batch or a fused optimizer.";
function describeMargins(trace, baseline, tolerance, whyWide) {
  const isGiven = (figure2) => tolerance[figure2] || figure2 === "unclipped-norm" && tolerance["gradient-norm"];
  if (NUMERICS.every(isGiven)) return "The margins are those of `tolerance`.";
  const kind = whyWide ? `the wide ones, since ${whyWide}` : `those of rounding in ${precisionOf(baseline)}`;
  const spread = baseline.steps.some(({ spread: spread2 }) => spread2) ? ", or wider where the baseline's own two runs differed" : "";
  const cause = scatterFrom(trace, baseline);
  const scatter = cause ? `, or wider where ${cause} calls for it` : "";
  return `The margins are ${kind}${scatter}${spread}${NUMERICS.some(isGiven) ? ", but for those of `tolerance`" : ""}.`;
}
function describeOutgrown(comparisons, tolerance) {
  const first = comparisons.find(
    ({ figure: figure2, margin }) => !tolerance[figure2] && figure2 !== "unclipped-norm" && margin.share > DEFAULT_MARGINS[figure2].share
  );
  return first ? ` From step ${first.step} the noise is so large that only a gross change would show in the ${TITLES2[first.figure]}.` : "";
}
function partAtFault({ figure: figure2, step = 0 }, { steps, groups }, baseline) {
  const hasSeenAll = groups.length > 0 && steps[step - 1]?.inputs && baseline.steps[step - 1]?.inputs;
  const loss = (steps[step - 1]?.passes ?? 1) > 1 ? "the loss, or how micro-batches are weighted and gradients zeroed" : "or the loss and its weighting";
  const parts = {
    loss: `the forward pass, the order of those values, the labels, ${loss}${step > 1 ? ", or at the update before it" : ""}`,
    "unclipped-norm": "the backward pass, or how micro-batches are weighted and gradients zeroed",
    "gradient-norm": "the clipping, or how gradients are summed and averaged",
    "update-norm": "the optimizer's code or its state"
  };
  return hasSeenAll && parts[figure2] ? [`The settings and the values in the inputs are the same, so look at ${parts[figure2]}.`] : [];
}
function isGradual({ figure: figure2, step = 0, found }, trace, baseline) {
  return found !== void 0 && NUMERICS.some((name) => name === figure2) && hasGrownGradually(trace, baseline, step);
}
function findChanges(trace, baseline, tolerance, isResharded) {
  const tensors = pairTensors(trace, baseline);
  const start = isResharded ? { changes: [] } : compareStarts(trace, baseline, tensors);
  const runs = { trace, baseline, tensors, haveSameWeights: !start.obstacle };
  const changes = [...start.changes, ...findStepChanges(runs), ...findTensorChanges(runs), ...findLayerChanges(runs)].filter(({ subject }) => !isOff(tolerance, subject)).filter(({ subject, step }) => step < (baseline.unrepeatable?.[subject] ?? step + 1)).sort((a, b) => a.step - b.step);
  const ranks = trace.ranks !== baseline.ranks && `It has ${counted(trace.ranks, "rank")}, and the baseline had ${baseline.ranks}`;
  if (ranks && baseline.format === 1) return { changes, obstacle: `${ranks}.` };
  if (start.obstacle) return { changes, obstacle: start.obstacle };
  const otherBatch = ranks && changes.find(({ subject, step }) => subject === "inputs" && step === 1);
  if (!otherBatch) return { changes };
  const obstacle = `${ranks}, which did not share the same batches among them. ${otherBatch.text}`;
  return { changes: changes.filter((change2) => change2 !== otherBatch), obstacle };
}
function tellDifferences(changes, figure2, describe) {
  const failing = changes.filter(({ effect }) => effect === "fails");
  const textsOf = (told) => told.slice(0, CHANGES_TOLD).map(({ text: text2 }) => text2);
  const earliest = failing.filter(({ step }) => step === failing[0]?.step);
  if (!figure2) return textsOf(earliest);
  const leadingUp = changes.filter(({ effect, step }) => effect !== "warns" && step <= (figure2.step ?? 0));
  const causes = leadingUp.filter(({ subject }) => subject !== "random" || leadingUp.length === 1);
  return [
    ...textsOf(causes),
    ...describe(causes.length > 0),
    ...textsOf(earliest.filter((change2) => !causes.includes(change2)))
  ];
}
function compareRuns(trace, baseline, tolerance, kind) {
  const isResharded = trace.ranks !== baseline.ranks && (trace.sharded === true || baseline.sharded === true);
  const { changes, obstacle } = findChanges(trace, baseline, tolerance, isResharded);
  const whyWide = kind && trace.device === "npu" ? "it ran on a card" : reasonForWideMargins(trace, baseline);
  const isCompared = ({ figure: figure3 }) => !obstacle && (!isResharded || figure3 === "loss");
  const comparisons = [
    ...compareSteps(trace, baseline, tolerance, whyWide !== void 0),
    ...kind ? [] : compareCosts(trace, baseline, tolerance)
  ].map((each) => isCompared(each) ? each : { ...each, status: "shown" });
  const describe = (each) => describeDifference(each, kind && "the earlier one's") + (each.figure === "cpu-fallbacks" ? ` New: ${newFallbacks(trace, baseline).join(", ")}.` : "");
  const figure2 = comparisons.find(({ status }) => status === "fails");
  const suspects = (first) => isGradual(first, trace, baseline) ? [CAME_APART] : partAtFault(first, trace, baseline);
  const describeFigure = (hasCause) => figure2 ? [describe(figure2), ...hasCause || whyWide ? [] : suspects(figure2)] : [];
  const margins = describeMargins(trace, baseline, tolerance, whyWide) + describeOutgrown(comparisons, tolerance);
  const leftOut = " The ranks hold other shards, so the starting weights and the norms were not compared.";
  const differences = tellDifferences(changes, figure2, describeFigure);
  return {
    obstacle,
    comparisons,
    changes,
    differences,
    mayBeRounding: differences.at(-1) === CAME_APART,
    warnings: [
      ...changes.filter(({ effect }) => effect === "warns").map(({ text: text2 }) => text2),
      ...comparisons.filter(({ status }) => status === "warns").map(describe)
    ],
    basis: obstacle ? "The figures were not compared." : margins + (isResharded ? leftOut : "")
  };
}

// src/train/baseline/check.ts
var ACCEPT = "If the change is meant, accept it: run again with `update-baseline`, and commit the file.";
function notComparable(obstacle, trace, baseline) {
  const hasSameTensors = trace.tensors.length === baseline.tensors.length || baseline.format === 1;
  const mayBeUnseeded = hasSameTensors && (trace.seed === void 0 || trace.seed !== baseline.seed);
  const advice = [
    trace.ranks !== baseline.ranks && "Run both on as many devices, or with the same whole batch.",
    mayBeUnseeded && "Give both runs the same `seed`, or seed the script.",
    !isSameChip(trace, baseline) && "Weights that are drawn on the device differ between the CPU and an NPU."
  ];
  return new Failure(`This run's figures cannot be compared with the baseline's. ${obstacle}`, {
    cause: "baseline-not-comparable",
    fix: [...advice, ACCEPT].filter(Boolean).join(" ")
  });
}
function mismatch(result, trace, baseline, mayBeRounding) {
  const seeds = trace.seed === baseline.seed ? [] : [`seed ${baseline.seed ?? "none"} to ${trace.seed ?? "none"}`];
  const changes = [...stackChanges(trace, baseline), ...seeds];
  const also = changes.length > 0 ? ` Also changed since the baseline: ${changes.join(", ")}.` : "";
  const because = also ? "The stack has changed too." : mayBeRounding && "Rounding alone can cause this.";
  return new Failure(`The run differs from its baseline. ${result}${also}`, {
    cause: "baseline-mismatch",
    fix: `${ACCEPT} That also measures how far two runs of the same code differ, and widens the margins to fit.`,
    ...because && { override: { blame: "unknown", because } }
  });
}
function endedEarly(trace, baseline) {
  const [taken, expected] = [trace["ended-after"], baseline["ended-after"] ?? baseline.steps.length];
  const wasAskedForFewer = (trace["steps-asked"] ?? expected) < (baseline["steps-asked"] ?? expected);
  if (taken === void 0 || taken >= expected || wasAskedForFewer) return [];
  const who = baseline["ended-after"] ? "Both ran to their end, and this one" : "It ran to its end, and";
  return [`${who} took ${taken} of ${expected} steps.`];
}
function tellWhatWasLeftOut(job, trace, baseline, tolerance, proven) {
  const [ours, theirs] = [trace.steps.length, baseline.steps.length];
  const [taken, expected] = [
    trace["ended-after"] ?? Math.max(ours, ours < theirs ? 0 : proven),
    baseline["ended-after"] ?? theirs
  ];
  if (ours < theirs && endedEarly(trace, baseline).length === 0)
    job.warning(
      `Only ${ours} of the baseline's ${theirs} steps were taken and compared. Leave out \`steps\` to compare all.`
    );
  if (taken > expected && baseline["ended-after"])
    job.warning(`The run went on past its baseline, which ended after ${counted(expected, "step")}: it took ${taken}.`);
  else if (taken > expected)
    job.notice(
      `The run went on past its baseline, which has ${counted(expected, "step")}. The rest were not compared.`
    );
  else if (ours >= theirs && taken > theirs)
    job.notice(
      `Steps ${theirs + 1} to ${taken} were not compared: the baseline holds only the first ${theirs}. Record it with \`steps\` to hold up to 1,000.`
    );
  const hasInputs = ({ steps }) => steps.some(({ inputs }) => inputs);
  if (hasInputs(baseline) && !hasInputs(trace) && !isOff(tolerance, "inputs"))
    job.notice("The inputs were not compared: no module's arguments could be seen in this run.");
  if (!isSameChip(trace, baseline) && (tolerance.time || tolerance.memory || tolerance["cpu-fallbacks"]))
    job.notice("Time, memory and CPU fall-backs were not compared: the baseline is from another chip.");
}
function checkBaseline({ job, allow }, trace, baseline, tolerance = {}, provenSteps = 0) {
  const { obstacle, comparisons, warnings, basis, ...found } = compareRuns(trace, baseline, tolerance);
  for (const warning of warnings) job.warning(warning);
  tellWhatWasLeftOut(job, trace, baseline, tolerance, provenSteps);
  const difference = [...found.differences, ...endedEarly(trace, baseline)].join(" ");
  const steps = counted(Math.min(trace.steps.length, baseline.steps.length), "step");
  const result = [obstacle, difference].filter(Boolean).join(" ");
  const headline2 = result || `The run agrees with its baseline over ${steps}.`;
  const table = comparisonTable(comparisons);
  const first = comparisons.find(({ status }) => status === "fails");
  const plot = first && comparisonPlot(comparisons, first.figure);
  job.summary([`**${escapeMarkdown(headline2)}**`, escapeMarkdown(basis), table, plot].filter(Boolean).join("\n\n"));
  job.info(result ? `${table}
${basis}` : `${headline2} ${basis}`);
  if (obstacle)
    failUnlessAllowed(
      { job, allow },
      notComparable(allow.includes("baseline-not-comparable") ? obstacle : result, trace, baseline)
    );
  const mayBeRounding = found.mayBeRounding && endedEarly(trace, baseline).length === 0;
  if (difference) failUnlessAllowed({ job, allow }, mismatch(difference, trace, baseline, mayBeRounding));
}

// src/train/witness/launches.ts
function processGroupsAmong(ranks) {
  const groups = /* @__PURE__ */ new Map();
  const processes = /* @__PURE__ */ new Map();
  for (const proof of [...ranks].sort((a, b) => a.startedAt - b.startedAt)) {
    const place = `${proof.rank} of ${proof.worldSize}`;
    processes.set(place, (processes.get(place) ?? 0) + 1);
    const group = `${proof.worldSize} ${processes.get(place)}`;
    groups.set(group, [...groups.get(group) ?? [], proof]);
  }
  return [...groups.values()].map((group) => group.sort((a, b) => a.rank - b.rank));
}
function hasEndedBefore(earlier, later) {
  const pairs = later.flatMap(
    (one) => earlier.flatMap((other) => one.node === other.node ? other.writtenAt < one.startedAt : [])
  );
  return pairs.length > 0 && pairs.every(Boolean);
}
function launchesAmong(ranks) {
  const launches = [];
  for (const group of processGroupsAmong(ranks)) {
    const last = launches.at(-1);
    if (last && !hasEndedBefore(last, group)) last.push(...group);
    else launches.push(group);
  }
  return launches;
}

// src/train/baseline/launch.ts
var DIGITS = 9;
var mean = (values) => sum(values) / values.length;
var rounded2 = (value, digits = DIGITS) => Number.isFinite(value) ? Number(value.toPrecision(digits)) : void 0;
var isEqual = (one, other) => Math.abs(one - other) <= 1e-4 * one;
function figuresOf(parts) {
  const [ranks, records] = [parts.flat(), parts.flat(2)];
  const norms = (name) => parts.map((part) => part.map((step) => Math.hypot(...step.map((record) => record[name] ?? Number.NaN))));
  const whole = (byPart) => rounded2(Math.hypot(...byPart.map(mean)));
  const losses = ranks.map((step) => step.flatMap(({ loss }) => loss ?? [])).filter(({ length }) => length > 0);
  const areAveraged = norms("unclippedNorm").every((part) => part.every((norm) => isEqual(norm, part[0] ?? 0)));
  const randoms = records.flatMap(({ random }) => random ?? []);
  const modes = records.flatMap(({ evalModules }) => evalModules ?? []);
  const mostInEval = modes.find(({ count }) => modes.every((other) => other.count <= count));
  return {
    loss: rounded2(mean(losses.map(sum))),
    "unclipped-norm": areAveraged ? whole(norms("unclippedNorm")) : void 0,
    "gradient-norm": whole(norms("gradientNorm")),
    "update-norm": whole(norms("updateNorm")),
    tensors: rounded2(sum(parts.map((part) => mean(part.map((step) => sum(step.map(({ tensors }) => tensors))))))),
    labels: combineLabels(records.flatMap(({ labels }) => labels ?? [])),
    "eval-mode": mostInEval && { count: mostInEval.count, names: [...mostInEval.names] },
    random: randoms.length > 0 ? shortHash(randoms.join()) : void 0,
    passes: sum(ranks[0]?.map(({ passes = 0 }) => passes) ?? []) || void 0,
    seconds: rounded2(Math.max(...records.map(({ seconds }) => seconds)), 3),
    "peak-memory-bytes": Math.max(...records.map(({ peakMemory }) => peakMemory))
  };
}
var inputsOf = (step) => step?.flatMap(({ inputs = [] }) => inputs) ?? [];
var tensorKeys = /* @__PURE__ */ new WeakMap();
function groupsOf(records) {
  const entries = records.flatMap(
    ({ groups, optimizer, kind = "" }) => groups.map((group) => {
      if (!tensorKeys.has(group.tensors)) tensorKeys.set(group.tensors, shortHash(group.tensors.join(), 16));
      return [`${optimizer} ${tensorKeys.get(group.tensors)}`, { ...group, optimizer: kind }];
    })
  );
  return new Map(entries);
}
function combineStep(parts) {
  const records = parts.flatMap(([first = []]) => first);
  const weights = [...groupBy(records, ({ optimizer }) => optimizer)].flatMap(([optimizer, shards]) => {
    const side = (name) => sumOfEach(shards.flatMap(({ weights: weights2 }) => weights2 ? [weights2[name]] : []));
    return side("after").length > 0 ? [[optimizer, { before: side("before"), after: side("after") }]] : [];
  });
  return {
    figures: figuresOf(parts),
    inputs: combineInputs(parts.flat().map(inputsOf)),
    groups: groupsOf(records),
    trained: records.map(({ trained }) => trained),
    weights: new Map(weights)
  };
}
function tensorsOf(ranks) {
  const all = ranks.flatMap(({ trace = [] }) => trace.flatMap(({ newTensors = [] }) => newTensors));
  return [...groupBy(all, ({ name }) => name)].map(([name, shards]) => {
    const starts = [...new Set(shards.flatMap(({ start }) => start ?? []))].sort();
    const shape = shards.find(({ start }) => start)?.shape ?? shards[0]?.shape ?? [];
    return { name, shape, start: starts.length > 0 ? shortHash(starts.join()) : void 0 };
  });
}
function stepsOf({ trace }, format) {
  const taken = /* @__PURE__ */ new Map();
  const nthOf = ({ optimizer }) => taken.set(optimizer, (taken.get(optimizer) ?? 0) + 1).get(optimizer);
  return [...groupBy(fullRecords(trace), format === 1 ? nthOf : ({ step }) => step).values()];
}
function wholeSteps(steps) {
  const isCut = steps.length > 1 && (steps.at(-1)?.length ?? 0) < (steps.at(-2)?.length ?? 0);
  return steps.length - (isCut ? 1 : 0);
}
function measureLaunch(proofs, format = 2) {
  const ranks = proofs.map((proof) => ({ proof, steps: stepsOf(proof, format) }));
  const wasStopped = proofs.some((proof) => proof.stoppedAt);
  const lengths = ranks.map(({ steps }) => wasStopped && format > 1 ? wholeSteps(steps) : steps.length);
  const length = ranks.length && Math.min(...lengths);
  const partOf = ({ proof, steps }) => {
    const last = steps.slice(0, length).findLast((step) => step.some(({ weights }) => weights)) ?? [];
    if (!proof.ranksMayDiffer && last.some(({ start }) => start)) return last.map(({ start }) => start).join();
    return format === 1 || last.length === 0 ? proof : JSON.stringify(last.map(({ weights }) => weights));
  };
  const parts = [...groupBy(ranks, partOf).values()];
  const fed = ranks.filter(({ steps }) => steps.some((step) => inputsOf(step).length > 0));
  const byInputs = groupBy(fed, ({ steps }) => JSON.stringify(steps.slice(0, length).map(inputsOf)));
  const starts = [...new Set(proofs.map((proof) => proof.startingWeights))].sort();
  return {
    ranks: proofs.length,
    isSharded: parts.length > 1,
    startingWeights: shortHash(starts.join(), 16),
    tensors: tensorsOf(proofs),
    steps: Array.from(
      { length },
      (_, index) => combineStep(parts.map((part) => part.map(({ steps }) => steps[index] ?? [])))
    ),
    stepsTaken: proofs.some(({ latest }) => latest?.length) ? Math.min(...proofs.map(({ stepsTaken = 0 }) => stepsTaken)) : length,
    hasEnded: !wasStopped && proofs.every(({ latest, hasExited }) => hasExited || !latest?.length),
    stateSteps: proofs[0]?.trace?.find(({ kind }) => kind)?.stateSteps,
    keepsState: proofs[0]?.trace?.find(({ kind }) => kind)?.keepsState === true,
    sameInputs: [...byInputs.values()].map((alike) => [...new Set(alike.map(({ proof }) => proof.rank))]).filter((alike) => alike.length > 1)
  };
}

// src/train/baseline/measurements.ts
var MODULES_NAMED = 8;
function linesOf(steps, settings) {
  const inputs = withoutConstants(steps.map((step) => step.inputs));
  return steps.map(({ figures, resumes }, index) => {
    const { labels, "eval-mode": mode, random, passes, seconds, "peak-memory-bytes": memory, ...numerics } = figures;
    const earlier = steps[index - 1]?.figures["eval-mode"] ?? { count: 0, names: [] };
    const isNewMode = mode && (mode.count !== earlier.count || mode.names.join() !== earlier.names.join());
    return {
      ...numerics,
      settings: settings[index],
      inputs: inputs[index],
      labels,
      "eval-mode": isNewMode ? { ...mode, names: mode.names.slice(0, MODULES_NAMED) } : void 0,
      random,
      passes,
      resumes,
      seconds,
      "peak-memory-bytes": memory
    };
  });
}
function measurementsOf(first, allTensors, steps) {
  const { groups, tensors, changes } = recordSettings(allTensors, steps);
  return {
    format: 2,
    ranks: first.ranks,
    sharded: first.isSharded || void 0,
    "same-inputs": first.sameInputs.length > 0 ? [...first.sameInputs] : void 0,
    "starting-weights": first.startingWeights,
    groups,
    tensors,
    steps: linesOf(steps, changes)
  };
}

// src/train/baseline/resumes.ts
var NEAR = 0.05;
var OPTIMIZERS_MATCHED = 8;
var MOST_STEPS_JOINED = 1e3;
function weightsByStep(steps) {
  const optimizers = [...new Set(steps.flatMap(({ weights }) => [...weights.keys()]))].slice(0, OPTIMIZERS_MATCHED);
  return optimizers.map((optimizer) => {
    const own = steps.map(({ weights }) => weights.get(optimizer));
    const taken = own.flatMap((step) => step ?? []);
    let count = 0;
    return [void 0, ...own].map((step) => {
      count += step ? 1 : 0;
      const [last, next] = [taken[count - 1], taken[count]];
      const moves = [last, next].flatMap((step2) => step2 ? distance(step2.before, step2.after) : []);
      return { after: last?.after, next: next?.before, margin: NEAR * Math.min(...moves) };
    });
  });
}
function stepsWithWeightsOf(later, steps) {
  const earlier = weightsByStep(steps);
  const starts = weightsByStep(later.steps).flatMap(([first]) => first?.next ? [first.next] : []);
  const isAt = (taken) => (start) => earlier.some((states) => {
    const { after, next, margin = 0 } = states[taken] ?? {};
    return [after, next].some((weights) => weights && distance(weights, start) <= margin);
  });
  return [...Array(steps.length + 1).keys()].filter((taken) => starts.length > 0 && starts.every(isAt(taken)));
}
function changesWeightsBetweenSteps(steps) {
  return weightsByStep(steps).some(
    (states) => states.some(({ after, next, margin }) => after && next && distance(after, next) > margin)
  );
}
function haveSameInputs(one, other) {
  const [ours, theirs] = [one?.inputs.join(" "), other?.inputs.join(" ")];
  return !!ours && !!theirs && !differingInputs(ours, theirs, 0);
}
var shapesOf = ({ tensors }) => String(tensors.map(({ shape }) => shape.join("x")).sort());
var stepRange = (first, last) => first === last ? `step ${last}` : `steps ${first} to ${last}`;
var ORDINALS = ["first", "second", "third"];
var hasLostState = ({ stateSteps, keepsState }) => stateSteps === 0 && keepsState || void 0;
function marked(steps, resumes) {
  return steps.map((step, index) => index === 0 ? { ...step, resumes } : step);
}
var JoinedRun = class {
  constructor(launches, findDifference) {
    this.launches = launches;
    this.findDifference = findDifference;
    this.steps = launches[0]?.steps ?? [];
    for (const [index, later] of launches.entries()) {
      const earlier = launches[index - 1];
      if (!earlier) continue;
      const who = ORDINALS[index] ? `The ${ORDINALS[index]} process` : `Process ${index + 1}`;
      if (earlier.stepsTaken > earlier.steps.length || this.steps.length > MOST_STEPS_JOINED) {
        this.notes.push(`${who} was not checked as a resume: it follows more steps than a trace holds.`);
        break;
      }
      this.join(earlier, { later, who, other: index === 1 ? "the first" : "the one before" });
    }
  }
  launches;
  findDifference;
  steps;
  /** Steps that a later launch took again, and that count once. */
  repeated = 0;
  notes = [];
  warnings = [];
  failure;
  append(steps, resumes) {
    this.steps = [...this.steps, ...marked(steps, resumes)];
  }
  join(earlier, turn) {
    const [{ later, who }, taken] = [turn, this.steps.length];
    const isResharded = earlier.ranks !== later.ranks && (earlier.isSharded || later.isSharded);
    const matches = isResharded ? [] : stepsWithWeightsOf(later, this.steps);
    const stateAt = later.stateSteps && later.stateSteps - (this.launches[0]?.stateSteps ?? 0);
    const after = matches.find((step) => step === stateAt) ?? matches.at(-1);
    if (after === taken) this.continueWith(turn);
    else if (after !== void 0) this.repeatWith(turn, after, after === stateAt || this.rereadsData(later, after));
    else if (!isResharded && shapesOf(earlier) !== shapesOf(later)) this.append(later.steps, {});
    else if (isResharded || changesWeightsBetweenSteps(this.steps)) {
      const why = isResharded ? "it shards them in another way" : "the script changes them between steps";
      this.notes.push(`${who} is taken to continue after step ${taken}. Its weights were not checked: ${why}.`);
      this.append(later.steps, { after: taken, "lost-optimizer-state": hasLostState(later) });
    } else this.restartWith(turn, void 0);
  }
  /**
   * SGD's momentum counts no steps. A launch that has some and reads the data of a step before its checkpoint has
   * resumed, and lost its place. One with stale weights would go on to new data, and fine-tuning has no state.
   */
  rereadsData({ stateSteps, keepsState, steps: [first] }, after) {
    const hasUncountedState = stateSteps === void 0 && keepsState;
    const alike = this.steps.flatMap((step, index) => haveSameInputs(step, first) ? index : []);
    return hasUncountedState && alike.length === 1 && alike.every((index) => index < after);
  }
  continueWith({ later, who }) {
    const [after, [first], [oldest, ...rest]] = [this.steps.length, later.steps, this.steps];
    this.notes.push(`${who} continues from the weights after step ${after}.`);
    if (hasLostState(later)) this.warnings.push(`${who} continues after step ${after} without its optimizer's state.`);
    if (rest.length > 0 && haveSameInputs(first, oldest) && !rest.some((step) => haveSameInputs(step, oldest))) {
      const doubt = "Unless an epoch ended there, it has lost its place in the data.";
      this.warnings.push(`${who} continues after step ${after} with the inputs of step 1. ${doubt}`);
    }
    this.append(later.steps, { after, "lost-optimizer-state": hasLostState(later) });
  }
  repeatWith(turn, after, isResume) {
    const { later, who } = turn;
    const count = Math.min(later.steps.length, this.steps.length - after);
    const isStateLost = after > 0 && hasLostState(later);
    const again = marked(later.steps.slice(0, count), { after, "lost-optimizer-state": isStateLost });
    const difference = this.findDifference(this.steps.slice(0, after + count), [
      ...this.steps.slice(0, after),
      ...again
    ]);
    const [[first], original] = [again, this.steps[after]];
    const hasSameInputs = haveSameInputs(first, original);
    if (difference && (after === 0 || !(isResume || hasSameInputs))) {
      this.restartWith(turn, after);
      return;
    }
    const repeats = `${who} repeated ${stepRange(after + 1, after + count)} from ${after > 0 ? "a checkpoint" : "the start"}`;
    const message = `${repeats}, with other results. ${difference}`;
    const fix = "Save and restore all that a step depends on: the optimizer, the scheduler, and the place in the data.";
    const isUnknown = first?.figures.random !== void 0 && original?.inputs.length === 0;
    const hasOtherDropout2 = !isStateLost && (hasSameInputs ? first?.figures.random !== original?.figures.random : isUnknown);
    const ignoresCheckpoint = after === 0 && count < later.steps.length;
    if (ignoresCheckpoint) this.warnings.push(`${repeats}, and did not resume.`);
    else if (!difference) this.notes.push(`${repeats}, and ${count > 1 ? "they agree" : "it agrees"}.`);
    else if (hasOtherDropout2) this.warnings.push(message);
    else this.failure ??= new Failure(message, { cause: "resume-differs", fix });
    this.repeated += count;
    this.append(later.steps.slice(count), { after: ignoresCheckpoint ? 0 : after + count });
  }
  restartWith({ later, who, other }, after) {
    const weights = `the weights that ${other} ended with${describeWeightsAfter(after)}`;
    this.warnings.push(`${who} does not start from ${weights}. Its steps count from ${this.steps.length + 1}.`);
    this.append(later.steps, { after });
  }
};

// src/train/baseline/measure-run.ts
var FEWEST_STEPS_KEPT = 100;
var MOST_TOLD = 5;
function sameInputsWarning(ranks, { sameInputs }) {
  const areAllAlike = sameInputs[0]?.length === ranks.length;
  const isDataParallel = ranks.every((proof) => !proof.ranksMayDiffer || proof.shardsData && areAllAlike);
  if (sameInputs.length === 0 || !isDataParallel) return [];
  const sets = sameInputs.map((set) => set.join(", ").replace(/, (?=\d+$)/, " and ")).join("; so do ranks ");
  return [`Ranks ${sets} train on identical inputs in every step. Give each its own share of the data.`];
}
function measureRun(ranks, device, stepsKept = 0, isScript = true) {
  const groups = launchesAmong(ranks);
  const launches = groups.map((group) => measureLaunch(group));
  const [first = measureLaunch([])] = launches;
  const byName2 = groupBy(
    launches.flatMap((launch) => launch.tensors),
    ({ name }) => name
  );
  const tensors = [...byName2.values()].flatMap((alike) => alike.slice(0, 1));
  const precision = PRECISIONS.findLast((name) => ranks.some((proof) => proof.precision === name));
  const traceOf2 = (steps) => ({
    ...measurementsOf(first, tensors, steps),
    precision,
    "rounded-loss": ranks.some((proof) => proof.isLossRounded) || void 0,
    "batch-norm": ranks.some((proof) => proof.hasBatchNorm) || void 0,
    // Another split into stages gives the first rank other layers.
    "layer-settings": first.isSharded ? void 0 : groups[0]?.[0]?.layerSettings
  });
  const joined = new JoinedRun(launches, (steps, again) => {
    const around = { device, stack: {}, "cpu-fallbacks": [] };
    const { differences } = compareRuns(
      { ...traceOf2(again), ...around },
      { ...traceOf2(steps), ...around },
      {},
      "repeat"
    );
    return differences.join(" ") || void 0;
  });
  const provenByLaunch = groups.map((group) => Math.min(...group.map((proof) => proof.provenSteps)));
  const stepsTaken = sum(launches.map((launch) => launch.stepsTaken)) - joined.repeated;
  const isSuite = ranks.some((proof) => proof.testRunner);
  const sameInputs = groups.flatMap((group, index) => sameInputsWarning(group, launches[index] ?? first));
  return {
    measurements: {
      ...traceOf2(joined.steps.slice(0, Math.max(stepsKept, FEWEST_STEPS_KEPT))),
      "ended-after": launches.at(-1)?.hasEnded ? stepsTaken : void 0
    },
    ranks: Math.max(0, ...launches.map((launch) => launch.ranks)),
    provenSteps: Math.max(sum(provenByLaunch) - joined.repeated, ...provenByLaunch),
    notes: isSuite ? [] : joined.notes.slice(0, MOST_TOLD),
    warnings: isSuite ? [] : [...joined.warnings.slice(0, MOST_TOLD), ...isScript ? new Set(sameInputs) : []],
    failure: isSuite ? void 0 : joined.failure
  };
}
function measureAsInFormat1(ranks, baseline) {
  if (ranks.length !== baseline.ranks) return {};
  const launch = measureLaunch(ranks, 1);
  const { steps } = measurementsOf(
    launch,
    [],
    launch.steps.slice(0, Math.max(baseline.steps.length, FEWEST_STEPS_KEPT))
  );
  const endedAfter = launch.hasEnded ? launch.stepsTaken : void 0;
  return { ranks: launch.ranks, "starting-weights": launch.startingWeights, "ended-after": endedAfter, steps };
}

// src/train/baseline/update.ts
import { existsSync } from "node:fs";
var CHANGES_LISTED = 12;
function withSpread(first, second) {
  const { seconds, "peak-memory-bytes": memory, ...step } = first;
  const spread = {};
  for (const figure2 of NUMERICS) {
    const [one, other] = [first[figure2], second[figure2]];
    if (one === void 0 || other === void 0) step[figure2] = void 0;
    else if (one !== other) spread[figure2] = Number(Math.abs(one - other).toPrecision(2));
  }
  return { ...step, ...Object.keys(spread).length > 0 && { spread }, seconds, "peak-memory-bytes": memory };
}
function baselineOf(first, second) {
  const { obstacle, changes, comparisons } = compareRuns(second, first, {}, "repeat");
  if (obstacle) {
    throw new Failure(`Two runs of the command cannot be compared, so no baseline was written. ${obstacle}`, {
      cause: "baseline-not-comparable",
      fix: "Set `seed`, or seed the script. If it resumed from a checkpoint that the first run left, have the command remove that first."
    });
  }
  const steps = first.steps.flatMap(
    (step, index) => second.steps[index] ? withSpread(step, second.steps[index]) : []
  );
  const count = comparisons.find(({ figure: figure2, status }) => figure2 === "tensors" && status === "fails");
  const unrepeatable = count?.step ? { tensors: count.step } : {};
  const warnings = [];
  for (const { subject, step, text: text2, effect } of changes) {
    if (step >= (unrepeatable[subject] ?? step + 1)) continue;
    unrepeatable[subject] = step;
    const outcome = effect === "explains" ? "" : " Such a difference will not fail a later run.";
    warnings.push(`The second run did not repeat the first. ${text2}${outcome}`);
  }
  const endsAlike = first["ended-after"] === second["ended-after"];
  const baseline = {
    ...first,
    "ended-after": endsAlike ? first["ended-after"] : void 0,
    unrepeatable: Object.keys(unrepeatable).length > 0 ? unrepeatable : void 0,
    steps
  };
  return { baseline, warnings };
}
function describeSpread({ steps }) {
  const spreads = NUMERICS.map((figure2) => ({
    figure: figure2,
    share: Math.max(...steps.map((step) => (step.spread?.[figure2] ?? 0) / (scaleOf(step, figure2) || 1)))
  })).filter(({ share }) => share > 0);
  const parts = spreads.map(({ figure: figure2, share }) => `${Number((100 * share).toPrecision(2))}% in the ${TITLES2[figure2]}`);
  return {
    text: parts.length > 0 ? `Its two runs differ by up to ${parts.join(", ")}, which widens the margins.` : "Its two runs agree exactly.",
    isLarge: spreads.some(({ figure: figure2, share }) => share > DEFAULT_MARGINS[figure2].share)
  };
}
function changesFrom(old, baseline, tolerance) {
  const { obstacle, changes, differences, comparisons } = compareRuns(baseline, old, tolerance);
  const [now, then] = [baseline, old].map((trace) => trace["ended-after"] ?? trace.steps.length);
  const stack = stackChanges(baseline, old);
  const lines = [
    obstacle,
    ...differences,
    ...changes.filter(({ effect }) => effect !== "explains").map(({ text: text2 }) => text2),
    now !== then && `It takes ${counted(now ?? 0, "step")}, not ${then}.`,
    stack.length > 0 && `The stack: ${stack.join(", ")}.`
  ].filter((line) => typeof line === "string");
  const table = obstacle || differences.length > 0 ? comparisonTable(comparisons) : void 0;
  return { lines: [...new Set(lines)].slice(0, CHANGES_LISTED), table };
}
function updateBaseline(job, file, runs, tolerance = {}) {
  const { baseline, warnings } = baselineOf(...runs);
  const unread = existsSync(file.path) ? "The old one could not be read." : "";
  try {
    writeAtomically(realPathIfPresent(file.path) ?? file.path, formatTrace(baseline));
  } catch (error) {
    throw new Failure(`The baseline could not be written: ${messageOf(error)}.`, {
      cause: "bad-input",
      fix: "Name a file that this job may write."
    });
  }
  const spread = describeSpread(baseline);
  for (const warning of warnings) job.warning(warning);
  if (spread.isLarge)
    job.warning(
      "The two runs are so far apart that the figures will catch little. Set `seed`, or seed all that the script draws."
    );
  const { lines, table } = file.trace ? changesFrom(file.trace, baseline, tolerance) : { lines: [], table: void 0 };
  const old = !file.trace ? unread : lines.length > 0 ? "Changed from the old one:" : "It agrees with the old one.";
  const headline2 = `Wrote the baseline ${file.given}, of ${counted(baseline.steps.length, "step")}. ${spread.text} ${old}`.trim();
  const bullets = (shown) => lines.map((line) => `- ${shown(line)}`).join("\n");
  job.info([headline2, bullets(String), table].filter(Boolean).join("\n"));
  job.summary([`**${escapeMarkdown(headline2)}**`, bullets(escapeMarkdown), table].filter(Boolean).join("\n\n"));
}

// src/train/baseline/write-trace.ts
import { join as join2 } from "node:path";
var STACK_PACKAGE = /^(torch|torch-npu|triton-ascend|apex|vllm(-ascend)?|transformers|accelerate|deepspeed|peft|trl|(pytorch-)?lightning|colossalai|verl|mindspeed.*|megatron-core|llamafactory|ms-swift)$/;
function traceOf(request, measured, fallbacks) {
  const { job, python, device, chip, seed } = request;
  const { format, precision, "rounded-loss": isLossRounded, groups, tensors, steps, ...measurements } = measured;
  const packages = [...installedPackages(python)].filter(([name]) => STACK_PACKAGE.test(name));
  const cann = device === "npu" ? findCanns(void 0, job.env.ASCEND_HOME_PATH)[0]?.version : void 0;
  const versions = Object.fromEntries(packages.map(([name, { version }]) => [name, version]).sort());
  const isSeededAlike = request.seedsRanksAlike && seed !== void 0 && measured.ranks > 1;
  return {
    format,
    device,
    chip: device === "npu" ? chip : void 0,
    precision,
    "rounded-loss": isLossRounded,
    seed,
    "seeds-ranks-alike": isSeededAlike || void 0,
    ...measurements,
    "steps-asked": request.inputs.command ? void 0 : request.steps,
    stack: { python: python.version, ...cann && { cann }, ...versions },
    "cpu-fallbacks": [...fallbacks],
    groups,
    tensors,
    steps
  };
}
function writeTrace(folder, trace) {
  const path = join2(folder, TRACE_NAME);
  writeAtomically(path, formatTrace(trace));
  return path;
}

// src/train/kernels/report.ts
import { existsSync as existsSync2 } from "node:fs";
function publishReproduction(request, publish) {
  if (existsSync2(reproductionsFolder(request))) publish({ reproduction: reproductionsFolder(request) });
}
function reportKernels(request, ranks, publish) {
  const { job } = request;
  if (!request.checksKernels) {
    job.warning("check-kernels does nothing in a CPU rehearsal: no NPU kernel ran.");
    return;
  }
  publishReproduction(request, publish);
  const { text: text2, markdown, gap } = describeCoverage(ranks);
  if (gap) job.warning(gap);
  job.info(text2);
  job.summary(markdown);
}

// src/train/machine.ts
async function requireCards(count, asked) {
  const { inventory, devices } = await requireNpu(count);
  if (asked !== void 0 && inventory.chip !== void 0 && asked !== inventory.chip) {
    throw new Failure(`chip is ${asked}, but this runner's cards are ${inventory.chip}.`, {
      cause: "wrong-runner",
      fix: `Send the job to a runner with ${asked} cards, or leave chip out.`
    });
  }
  return { chip: inventory.chip ?? asked, devices, inventory };
}
async function prepareNpus(job, count, isAlone, { chip: asked, cann }) {
  const { chip, devices } = await requireCards(count, asked);
  const [first] = devices;
  warnOfHealth(job, devices.slice(0, count));
  const mayChoose = first && isAlone && !Object.keys(process.env).some(isHcclPort);
  const block = mayChoose ? leaseVariables({ deviceIds: [], masterPort: await choosePorts(first, []), id: "" }) : {};
  const ports = Object.fromEntries(Object.entries(block).filter(([name]) => name.startsWith("HCCL_")));
  return { chip, ports, job: cann ? await withCannAsSetUp(job, cann, { stubs: false }) : job };
}

// src/train/prove.ts
import { networkInterfaces } from "node:os";
import { setTimeout as sleep3 } from "node:timers/promises";

// src/train/deaths.ts
import { statSync } from "node:fs";
import { constants } from "node:os";
import { join as join5 } from "node:path";

// src/train/witness/proof.ts
import { appendFileSync, closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join as join3 } from "node:path";
var journals = /* @__PURE__ */ new Map();
function readJournal(path) {
  const { bytes = 0, proof } = journals.get(path) ?? {};
  const added = ifPossible(() => readFrom(path, bytes)) ?? Buffer.alloc(0);
  const length = added.lastIndexOf("\n") + 1;
  if (length === 0) return proof;
  const lines = added.toString("utf8", 0, length - 1).split("\n");
  const proofs = lines.flatMap((line) => ifPossible(() => JSON.parse(line)) ?? []);
  const [last, trace] = [proofs.at(-1) ?? proof, [proof, ...proofs].flatMap((each) => each?.trace ?? [])];
  if (last) journals.set(path, { bytes: bytes + length, proof: { ...last, trace } });
  return journals.get(path)?.proof;
}
function readFrom(path, start) {
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(fstatSync(file).size - start);
    return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, start));
  } finally {
    closeSync(file);
  }
}
function readProofs(folder) {
  return listFolder(folder).flatMap((name) => name.endsWith(".jsonl") && readJournal(join3(folder, name)) || []);
}
function addEnding(path, ending) {
  const proof = readJournal(`${path}.jsonl`);
  if (proof)
    ifPossible(() => appendFileSync(`${path}.jsonl`, `
${JSON.stringify({ ...proof, ...ending, trace: [] })}
`));
}

// src/train/witness/python-stacks.ts
import { join as join4 } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
var CALLS_SHOWN = 4;
var STACKS_SHOWN = 3;
var WITNESS_CALL = /\/ascend_ci_(?:witness\/|imports\.py)/;
var LIBRARY_CALL = /\/(?:(?:site|dist)-packages|lib(?:64)?\/python3[\d.]*|torch|torch_npu)\/|"<frozen /;
var DUMP_HEADING = "Stack (most recent call first):";
var POLL_MS = 100;
var ANSWER_MS = 2 * SECOND;
function describeStack(dump = "") {
  const calls = dump.split("\n").filter((line) => line.startsWith("  File ") && !WITNESS_CALL.test(line));
  const own = calls.filter((line) => !LIBRARY_CALL.test(line));
  const inner = calls.slice(0, own[0] ? calls.indexOf(own[0]) : void 0).slice(0, CALLS_SHOWN);
  const parts = [own.slice(0, CALLS_SHOWN), inner].map((part) => part.join("\n"));
  return parts.filter(Boolean).join("\n and within that, in:\n");
}
async function askForStacks(folder, child) {
  const pids = child.pids();
  const asked = readProofs(folder).filter((proof) => pids.includes(proof.pid) && catchesSignal(proof.pid, "SIGPWR"));
  for (const { pid } of asked) ifPossible(() => process.kill(pid, "SIGPWR"));
  const deadline = performance.now() + ANSWER_MS;
  const read = () => asked.map((proof) => readDump(folder, proof, "answer"));
  for (let isWritten = asked.length === 0; !isWritten && performance.now() < deadline; ) {
    const before = read();
    await sleep(POLL_MS);
    isWritten = read().every((dump, index) => dump && dump === before[index]);
  }
}
function describeStacks(folder) {
  const ranksAt = /* @__PURE__ */ new Map();
  for (const proof of readProofs(folder).sort((a, b) => a.rank - b.rank)) {
    const stack = describeStack(
      readDump(folder, proof, "answer") || readDump(folder, proof, "stack")?.split(DUMP_HEADING).at(-1)
    );
    if (stack) ranksAt.set(stack, [...ranksAt.get(stack) ?? [], proof.rank]);
  }
  const described = [...ranksAt].map(([stack, ranks]) => {
    const who = ranks.length === 1 ? `Rank ${ranks[0]} was` : `Ranks ${ranks.join(", ")} were`;
    return `${who} here (innermost call first):
${stack}`;
  });
  return described.slice(0, STACKS_SHOWN).join("\n") || void 0;
}
function readDump(folder, { host, pid }, suffix) {
  return readTextIfPresent(join4(folder, `${host}-${pid}.${suffix}`));
}

// src/train/deaths.ts
var FATAL_SIGNALS = {
  SIGABRT: "Aborted",
  SIGBUS: "Bus error",
  SIGFPE: "Floating[- ]point exception",
  SIGILL: "Illegal instruction",
  SIGKILL: "Killed",
  SIGSEGV: "Segmentation fault"
};
var MENTIONS = Object.entries(FATAL_SIGNALS).map(([name, words]) => {
  const number = constants.signals[name];
  const form = new RegExp(`\\b(?:${name}|${words}|(?:exit|return) ?code\\W+-${number})\\b`);
  return { name, number, form };
});
var MOST_LINES_KEPT = 200;
function signalIn(line = "") {
  return MENTIONS.find(({ form }) => form.test(line))?.name;
}
function isDeath(error) {
  return error instanceof Failure && ["rank-died", "host-out-of-memory"].includes(error.details.cause ?? "");
}
var Deaths = class {
  constructor(folder) {
    this.folder = folder;
    this.earlier = listFolder(folder);
  }
  folder;
  /** By the path of the process's files, without their suffix. */
  processes = /* @__PURE__ */ new Map();
  earlier;
  oomKillsBefore = oomKills() ?? 0;
  launchersLines = [];
  noteLine(line) {
    if ((line.includes("SIGTERM") || signalIn(line)) && this.launchersLines.push(line) > MOST_LINES_KEPT)
      this.launchersLines.shift();
  }
  /** Notes which processes are gone, also in their proofs. */
  look() {
    for (const name of listFolder(this.folder)) {
      const path = join5(this.folder, name.replace(/\.lifetime$/, ""));
      const known = this.processes.get(path);
      if (!name.endsWith(".lifetime") || known?.isGone || this.earlier.includes(name)) continue;
      const read = () => readJsonIfPresent(`${path}.lifetime`);
      const [now, before] = [Date.now() / SECOND, read()];
      if (!before) continue;
      if (readProcess(before.pid)) {
        this.processes.set(path, { lifetime: before, aliveAt: now, isGone: false });
        continue;
      }
      const lifetime = read() ?? before;
      this.processes.set(path, { lifetime, aliveAt: known?.aliveAt ?? lifetime.beganAt, isGone: true });
      addEnding(path, { isGone: true, crash: lifetime.exception ?? signalIn(faultOf(path)) });
    }
  }
  /** The failure of the command, with the rank that brought it about. */
  explain(failure, outcome, isOnOneNode) {
    const [crash] = this.lifetimes().filter(({ exception, worldSize }) => exception && worldSize > 1).sort((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0));
    const [death] = this.deaths(outcome);
    if (death && (death.signal || crash || outcome.endedBy) && !this.followsAnother(death))
      return this.deathFailure(failure, death);
    const where = isOnOneNode ? "" : " on this node";
    const first = crash ? ` Rank ${crash.rank} failed first${where}, with ${crash.exception}.` : "";
    const later = death?.signal ? ` Rank ${death.rank} died of ${death.signal} after another had ended.` : "";
    return first || later ? new Failure(failure.message + (first || later), failure.details) : failure;
  }
  /** For a command that succeeded all the same. */
  warning(outcome) {
    const death = this.deaths(outcome).find((each) => this.isUnintended(each));
    return death && `Rank ${death.rank} died of ${death.signal}, but the command exited with code 0.`;
  }
  lifetimes() {
    return [...this.processes.values()].map(({ lifetime }) => lifetime);
  }
  /** The earliest first. Those that a launcher ended with SIGTERM are none. */
  deaths({ signal, exitCode }) {
    const ofCommand = MENTIONS.find(({ name, number }) => name === signal || exitCode === 128 + number)?.name;
    const ofAnyRank = ofCommand ?? this.launchersLines.map(signalIn).find(Boolean);
    const dumped = [...this.processes.keys()].map((path) => signalIn(faultOf(path)));
    const deaths = [...this.processes].flatMap(([path, { lifetime, aliveAt, isGone }]) => {
      if (!isGone || lifetime.endedAt) return [];
      const fault = faultOf(path);
      if (fault) {
        const at = statSync(`${path}.fault`).mtimeMs / SECOND;
        return [{ ...lifetime, at, signal: signalIn(fault), stack: describeStack(fault) }];
      }
      const lines = this.launchersLines.filter((line) => new RegExp(`\\b${lifetime.pid}\\b`).test(line));
      if (readTextIfPresent(`${path}.stack`) || lines[0] && !signalIn(lines[0])) return [];
      if (!lines[0] && ofAnyRank && dumped.includes(ofAnyRank)) return [];
      const signal2 = signalIn(lines[0]) ?? ofAnyRank ?? (this.hasOomKill() ? "SIGKILL" : void 0);
      return [{ ...lifetime, at: aliveAt, signal: signal2 }];
    });
    const wasReplaced = ({ rank, at }) => this.lifetimes().some((each) => each.rank === rank && each.beganAt > at);
    return deaths.filter((death) => this.isUnintended(death) || !wasReplaced(death)).sort((a, b) => a.at - b.at);
  }
  /** A back end may abort a rank whose peer has left. */
  followsAnother({ worldSize, beganAt, at }) {
    const peers = this.lifetimes().filter((other) => other.worldSize === worldSize && worldSize > 1);
    return peers.some(({ endedAt = at }) => beganAt < endedAt && endedAt < at);
  }
  hasOomKill() {
    return (oomKills() ?? 0) > this.oomKillsBefore;
  }
  isOom({ signal }) {
    return signal === "SIGKILL" && this.hasOomKill();
  }
  isUnintended(death) {
    return death.signal === "SIGKILL" ? this.isOom(death) : death.signal !== void 0;
  }
  deathFailure({ message, details }, death) {
    const { rank, signal, stack } = death;
    const how = signal ? `died of ${signal}` : "died outside Python: it was killed, or native code called exit()";
    if (this.isOom(death)) {
      return new Failure(`${message} Rank ${rank} ${how}: the kernel killed it for lack of memory.`, {
        ...details,
        cause: "host-out-of-memory",
        fix: "Give the job more memory, or have each rank hold less on the host."
      });
    }
    const where = stack ? `
It was here (innermost call first):
${stack}` : "";
    return new Failure(`${message} Rank ${rank} ${how}.${where}`, {
      ...details,
      cause: "rank-died",
      fix: signal && signal !== "SIGKILL" ? "Read that rank's last lines in the log. On an NPU, `ASCEND_LAUNCH_BLOCKING=1` makes the crash come in the operator that causes it." : "Read that rank's last lines in the log. A process is most often killed for lack of memory, which `dmesg` shows."
    });
  }
};
function faultOf(path) {
  return readTextIfPresent(`${path}.fault`) || void 0;
}

// src/train/launcher.ts
import { setTimeout as sleep2 } from "node:timers/promises";
var CPU_FALLBACK = /operator '?(\w+::[\w.]+).{0,200} on the NPU backend/;
var POLL_MS2 = 100;
var Launcher = class {
  constructor(request, watchdog, env, proofFolder) {
    this.request = request;
    this.watchdog = watchdog;
    this.env = env;
    this.proofFolder = proofFolder;
  }
  request;
  watchdog;
  env;
  proofFolder;
  fallbacks = /* @__PURE__ */ new Set();
  /** With `stop`, the child is ended once its ranks have unwound. */
  async launch(launch, stop) {
    const { signal } = this.watchdog;
    signal.throwIfAborted();
    const { job, topology } = this.request;
    const isOnOneNode = topology.nodes === 1;
    const deaths = new Deaths(this.proofFolder);
    let isEnding = false;
    const child = startChild(job, {
      ...launch,
      env: { ...this.env, ...launch.env },
      // The watchdog's deadline comes first, and has the better explanation.
      timeoutMs: this.watchdog.minutesLeft * MINUTE + 10 * SECOND,
      // A launcher answers our signal with a traceback that would read as a crash.
      get quiet() {
        return isEnding || launch.quiet;
      },
      onLine: (line) => {
        const operator = CPU_FALLBACK.exec(line)?.[1];
        if (operator) this.fallbacks.add(operator);
        if (!isEnding) deaths.noteLine(line);
        launch.onLine?.(line);
      }
    });
    const lookForDeaths = () => isEnding || deaths.look();
    const looking = setInterval(lookForDeaths, POLL_MS2);
    const end = async () => {
      await sleep2(100);
      lookForDeaths();
      isEnding = true;
      if (isTimeout(signal.reason)) await askForStacks(this.proofFolder, child);
      await child.stop();
    };
    signal.addEventListener("abort", end);
    stop?.unwound.then(end, () => {
    });
    const outcome = await child.finished;
    signal.removeEventListener("abort", end);
    clearInterval(looking);
    lookForDeaths();
    const explain = (failure) => deaths.explain(failure, outcome, isOnOneNode);
    if (signal.aborted) throw this.withEvidence(signal.reason, outcome, explain);
    if (stop?.isRequested()) return checkStoppedRun(outcome, readProofs(this.proofFolder), isOnOneNode, explain);
    const fix = launch.fix ?? "Find the first error in its log; later ones often follow from it.";
    if (!outcome.ok) throw explain(childFailure(outcome, { fix }));
    const warning = deaths.warning(outcome);
    if (warning) job.warning(warning);
  }
  withEvidence(reason, { tail, logFile }, explain) {
    if (reason instanceof NodeFailure) {
      const own = explain(new Failure("The training failed.", { ...reason.details, cause: void 0, logFile, tail }));
      return isDeath(own) ? own : reason;
    }
    if (!isTimeout(reason)) return reason;
    const stacks = describeStacks(this.proofFolder);
    return explain(new Failure(reason.message, { ...reason.details, logFile, tail: stacks ?? tail }));
  }
};
function checkStoppedRun(outcome, proofs, isOnOneNode, explain) {
  const fix = "Its clean-up, such as a `finally` block, is at fault: see the log. If that needs the whole run, set `until: exit`.";
  const failed = proofs.find((proof) => proof.errorWhileStopping);
  if (failed) {
    const message = `${outcome.label} proved its steps, but rank ${failed.rank} then failed with ${failed.errorWhileStopping}.`;
    throw new Failure(message, { fix, tail: outcome.tail, logFile: outcome.logFile });
  }
  const allStopped = isOnOneNode && proofs.every((proof) => proof.seenSteps === 0 || proof.stoppedAt || proof.isGone);
  if (allStopped && !outcome.ok && outcome.endedBy === void 0) throw explain(childFailure(outcome, { fix }));
}

// src/train/witness/judge.ts
var TOO_FEW_STEPS_FIX = "If the training is that short, lower `steps` or let it run for longer. Otherwise check in the log why it ended.";
function ranksAmong(proofs) {
  return proofs.filter((proof) => proof.seenSteps > 0).sort((a, b) => a.rank - b.rank || a.node - b.node);
}
function findFault(proofs, device) {
  const faulty = proofs.find((proof) => proof.fault?.kind === "wrong-kernel") ?? proofs.find((proof) => proof.fault !== void 0);
  return faulty?.fault && explainFinding(faulty.fault, faulty, device);
}
function proofFailure(message, fix, cause = "missing-ranks") {
  return new Failure(message, { cause, fix });
}
function devicesUsed(ranks, device) {
  if (device === "cpu") return ranks.length;
  return new Set(ranks.flatMap(({ node, step }) => step?.cards.map((card) => `${node} ${card}`) ?? [])).size;
}
function findMissingProof(proofs, expected) {
  const fault = findFault(proofs, expected.device);
  if (fault) return fault;
  const ranks = ranksAmong(proofs);
  if (ranks.length === 0) {
    const hasOptimizer = proofs.length > 0;
    const why = hasOptimizer ? "an optimizer was made, but its step() never ran to the end" : "no process made a torch optimizer";
    const fix = hasOptimizer ? "Check that the data is not empty, that it is enough for gradient accumulation, and that the script did not resume a finished run." : "Check that the command trains, with a torch.optim.Optimizer or a subclass, and that it hands this step's environment on to Python.";
    return proofFailure(`No training step was taken: ${why}.`, fix, "no-step");
  }
  const launches = launchesAmong(ranks);
  const short = launches.length > 1 ? findShortRun(ranks, launches, expected) : findShortRank(ranks, expected);
  const absent = launches.map(findAbsentRanks).find(Boolean);
  const lacking = launches.map((launch) => findTooFewDevices(launch, expected));
  return short ?? absent ?? (lacking.every(Boolean) ? lacking[0] : void 0);
}
function findShortRun(ranks, launches, expected) {
  const idle = launches.map((launch) => findShortRank(launch, { ...expected, steps: 1 })).find(Boolean);
  const warmUp = Math.min(...(launches[0] ?? []).map((proof) => proof.zeroRateSteps));
  const { provenSteps } = measureRun(ranks, expected.device);
  if (idle || provenSteps + warmUp >= expected.steps) return idle;
  const message = `${launches.length} processes in turn proved only ${provenSteps} of ${expected.steps} steps. A step that is repeated counts once.`;
  return proofFailure(message, TOO_FEW_STEPS_FIX, "too-few-steps");
}
function findShortRank(ranks, expected) {
  const behind = ranks.find((proof) => proof.provenSteps + proof.zeroRateSteps < expected.steps);
  if (behind?.lastFinding && !behind.isFrozen) return explainFinding(behind.lastFinding, behind, expected.device);
  if (behind) {
    const idle = behind.seenSteps - behind.provenSteps;
    const why = behind.zeroRateSteps ? `; ${describeZeroRate(behind)}` : idle ? `; ${idle} more changed nothing` : "";
    return proofFailure(
      `Rank ${behind.rank} on ${behind.host} proved only ${behind.provenSteps} of ${counted(expected.steps, "step")}${why}.`,
      TOO_FEW_STEPS_FIX,
      "too-few-steps"
    );
  }
  if (ranks[0]?.lastFinding && ranks.every((proof) => proof.isFrozen))
    return explainFinding(ranks[0].lastFinding, ranks[0], expected.device);
  return void 0;
}
function findAbsentRanks(ranks) {
  const worldSize = Math.max(...ranks.map((proof) => proof.worldSize));
  const present = new Set(ranks.filter((proof) => proof.worldSize === worldSize).map((proof) => proof.rank));
  const absent = Array.from({ length: worldSize }, (_, rank) => rank).filter((rank) => !present.has(rank));
  if (absent.length > 0) {
    return proofFailure(
      `No step was proven by ${absent.length === 1 ? "rank" : "ranks"} ${absent.join(", ")} of ${worldSize}.`,
      "Read the log of those ranks. If they run on other machines, run this step there too, with `nodes`, `node-rank` and `master-address`."
    );
  }
  return void 0;
}
function findTooFewDevices(ranks, expected) {
  const [devices, nodes] = [devicesUsed(ranks, expected.device), new Set(ranks.map((proof) => proof.node)).size];
  if (devices >= expected.devices && nodes >= expected.nodes) return void 0;
  if (devices < ranks.length && nodes >= expected.nodes) {
    return proofFailure(
      `${ranks.length} ranks shared ${counted(devices, "card")}, but ${expected.devices} were asked for.`,
      'Give each rank its own: call torch.npu.set_device(int(os.environ["LOCAL_RANK"])) before the model is moved.'
    );
  }
  return proofFailure(
    `The training used ${counted(devices, "device")} on ${counted(nodes, "node")}, but ${expected.devices} on ${expected.nodes} were asked for.`,
    "Start one rank for each device, with torchrun for example, or lower `device-count`."
  );
}
function describeZeroRate({ zeroRateSteps }) {
  return `the first ${zeroRateSteps === 1 ? "step" : `${zeroRateSteps} steps`} had a learning rate of 0, as in a warm-up`;
}
function findFinalFault(ranks, device) {
  const faulty = ranks.find((proof) => proof.faultIfOver);
  return faulty?.faultIfOver && explainFinding(faulty.faultIfOver, faulty, device);
}

// src/train/witness/replicas.ts
var ROUNDING2 = 1e-3;
function weightsOf({ trace = [], latest = [] }) {
  const records = fullRecords([...trace, ...latest]).flatMap(
    ({ step, start, weights }) => start && weights ? { step, start, ...weights } : []
  );
  return new Map(
    [...groupBy(records, ({ step }) => step)].map(([step, parts]) => [
      step,
      {
        start: parts.map(({ start }) => start).join(),
        before: sumOfEach(parts.map(({ before }) => before)),
        after: sumOfEach(parts.map(({ after }) => after)),
        moved: Math.hypot(...parts.map(({ moved }) => moved))
      }
    ])
  );
}
function differ(one, other, side) {
  if (!one || !other || one.start !== other.start) return false;
  return distance(one[side], other[side]) > ROUNDING2 * Math.max(one.moved, other.moved) && one.moved + other.moved > 0;
}
function findDifferingReplicas(ranks) {
  for (const group of processGroupsAmong(ranks)) {
    if (group.length === 1 || group.some((proof) => proof.ranksMayDiffer)) continue;
    const replicas = group.map((proof) => ({ rank: proof.rank, weights: weightsOf(proof) }));
    const steps = [...replicas[0]?.weights.keys() ?? []].filter((step) => replicas.every(({ weights }) => weights.has(step))).sort((a, b) => a - b);
    const last = steps.at(-1) ?? 0;
    for (const other of replicas) {
      const one = replicas.find(({ weights }) => weights.get(last)?.start === other.weights.get(last)?.start);
      const differsAfter = (step) => differ(one?.weights.get(step), other.weights.get(step), "after");
      const wereAveraged = (step) => differsAfter(step - 1) && !differ(one?.weights.get(step), other.weights.get(step), "before");
      if (!one || !differsAfter(last) || steps.some(wereAveraged)) continue;
      return new Failure(
        `Ranks ${one.rank} and ${other.rank} began with the same weights, but have different ones after step ${last}; they first differed after step ${steps.find(differsAfter)}.`,
        {
          cause: "replicas-differ",
          fix: "Their gradients are not averaged, or not all of them. Check that the forward pass goes through the DistributedDataParallel wrapper, and that no_sync() ends before the step. If the ranks are meant to differ, set `allow: replicas-differ`."
        }
      );
    }
  }
  return void 0;
}

// src/train/stop.ts
var GRACE_MS = 30 * SECOND;
var UNWIND_MS = 20 * SECOND;
var SLOW_RANK_MS = 120 * SECOND;
var GATHER_MS = [SECOND / 2, 2 * SECOND, 8 * SECOND];
var STEPS_AWAITING_AVERAGE = 50;
var StopDecider = class {
  constructor(request, watchdog, expected) {
    this.request = request;
    this.watchdog = watchdog;
    this.expected = expected;
    this.keepsGoing = this.hasGrace;
  }
  request;
  watchdog;
  expected;
  keepsGoing;
  runsToEnd = false;
  releasedSteps = /* @__PURE__ */ new Set();
  /** The launch whose ranks are all done, by its place among the launches. */
  proven;
  endOfAllGrace;
  gathering = { attempt: 0, since: Number.POSITIVE_INFINITY };
  get firstOrder() {
    return this.hasGrace ? "keep-going" : "pause";
  }
  get hasGrace() {
    return this.request.inputs.until === void 0;
  }
  nextOrder(proofs) {
    const launches = launchesAmong(ranksAmong(proofs));
    const ranks = launches.at(-1) ?? [];
    const allDone = ranks.length > 0 && ranks.every((proof) => proof.done && !proof.testRunner);
    if (!allDone) this.proven = void 0;
    else if (this.proven?.launch !== launches.length) this.proven = { launch: launches.length, at: performance.now() };
    const keepsGoing = this.runsToEnd || this.isInGrace();
    if (keepsGoing !== this.keepsGoing) {
      this.keepsGoing = keepsGoing;
      return keepsGoing ? "keep-going" : "pause";
    }
    const running = ranks.filter((proof) => !proof.isGone);
    const paused = running.filter(
      ({ pausedAfter, seenSteps }) => pausedAfter === seenSteps && !this.releasedSteps.has(seenSteps)
    );
    if (keepsGoing || paused.length === 0) return void 0;
    const reason = proofs.map(({ crash, failureOfLine }) => crash ? `A process failed with ${crash}` : failureOfLine).find(Boolean);
    if (reason) {
      this.runsToEnd = true;
      this.request.job.warning(`${reason}, so the command is not stopped: its exit code decides.`);
      return void 0;
    }
    if (!allDone) return this.release(ranks.filter((proof) => !proof.done));
    return paused.length < running.length && this.gathering.attempt < GATHER_MS.length ? this.gather(paused) : this.conclude(proofs, ranks);
  }
  /** Each launch has its own, as in a loop over scripts. Together they leave half of the time that was left. */
  isInGrace() {
    if (this.proven) this.endOfAllGrace ??= this.proven.at + this.watchdog.minutesLeft * MINUTE / 2;
    const ends = [this.proven && this.proven.at + GRACE_MS, this.endOfAllGrace];
    return this.hasGrace && ends.every((end) => end === void 0 || performance.now() < end);
  }
  release(ranks) {
    const goOnAfter = ranks.map((proof) => proof.seenSteps).filter((step) => !this.releasedSteps.has(step));
    for (const step of goOnAfter) this.releasedSteps.add(step);
    return goOnAfter.length > 0 ? { goOnAfter } : void 0;
  }
  /** A rank that just missed the order to pause waits for the others in its next step. Clean-ups may need them all. */
  gather(paused) {
    const { attempt, since } = this.gathering;
    this.gathering.since = Math.min(since, performance.now());
    if (performance.now() - since < (GATHER_MS[attempt] ?? 0)) return void 0;
    this.gathering = { attempt: attempt + 1, since: Number.POSITIVE_INFINITY };
    return attempt + 1 < GATHER_MS.length ? this.release(paused) : void 0;
  }
  conclude(proofs, ranks) {
    const { allow, steps } = this.request;
    this.gathering.since = Number.POSITIVE_INFINITY;
    const missing = findMissingProof(proofs, this.expected);
    if (missing) {
      const allAreHere = ranks.every((proof) => ranks.length >= Math.max(proof.worldSize, this.expected.devices));
      if (allAreHere || performance.now() - (this.proven?.at ?? 0) > SLOW_RANK_MS) this.watchdog.fail(missing);
      return void 0;
    }
    const differing = findDifferingReplicas(ranks);
    if (!differing || isAllowed(allow, differing)) return "stop";
    if (ranks.some((proof) => proof.seenSteps < steps + STEPS_AWAITING_AVERAGE)) return this.release(ranks);
    this.watchdog.fail(differing);
    return void 0;
  }
};
function stopWhenProven(request, witness, cluster, watchdog, expected) {
  const decider = new StopDecider(request, watchdog, expected);
  const decide = async () => {
    let next;
    await watchdog.until(() => {
      next = decider.nextOrder(cluster.proofs());
      return next !== void 0;
    });
    return next;
  };
  let order = decider.firstOrder;
  giveOrder(witness, order);
  const unwound = (async () => {
    for (let count = 1; order !== "stop"; count++) {
      order = await cluster.agree(`order-${count}`, decide);
      giveOrder(witness, order);
    }
    const deadline = performance.now() + UNWIND_MS;
    const hasUnwound = () => readProofs(witness.proofFolder).every((proof) => proof.seenSteps === 0 || proof.left || !readProcess(proof.pid));
    await watchdog.until(() => hasUnwound() || performance.now() > deadline);
  })();
  unwound.catch(() => {
  });
  return { isRequested: () => order === "stop", unwound };
}

// src/train/witness/memory-growth.ts
var WARM_UP_STEPS = 2;
var FEWEST_STEPS = 8;
var LEAST_BYTES_A_STEP = MIB / 16;
var LEAST_BYTES = { npu: MIB, cpu: 8 * MIB };
var LONGEST_LAG = 4;
var STEADY = 0.7;
var STEADY_PAST_TRACE = 0.9;
function samplesOf({ trace = [] }) {
  return [...groupBy(trace, ({ step }) => step)].slice(WARM_UP_STEPS).map(([step, records]) => ({
    step,
    bytes: records[0]?.memory ?? 0,
    inputs: sum(records.flatMap(({ inputs = [] }) => inputs.map(({ count }) => count)))
  }));
}
var bytesAStep = (from, to) => (to.bytes - from.bytes) / (to.step - from.step);
function growthOf(proof, device) {
  const samples = samplesOf(proof);
  const [first, middle, last] = [samples[0], samples[samples.length >> 1], samples.at(-1)];
  if (!first || !middle || !last || samples.length < FEWEST_STEPS) return void 0;
  const lag = Math.min(LONGEST_LAG, Math.floor(samples.length / FEWEST_STEPS));
  const pairs = samples.slice(lag).map((later, index) => [samples[index] ?? later, later]);
  const rising = pairs.slice(pairs.findLastIndex((pair) => bytesAStep(...pair) < LEAST_BYTES_A_STEP) + 1);
  const from = rising[0]?.[0];
  if (!from || rising.length < Math.max(FEWEST_STEPS - 1, pairs.length / 3)) return void 0;
  const followsBatches = rising.filter(([one, later]) => later.inputs > one.inputs).length > 0.75 * rising.length;
  const { lateMemory } = proof;
  const levelsOff = samples.slice(-3).every(({ bytes }) => bytes === last.bytes) || bytesAStep(middle, last) < STEADY * bytesAStep(first, middle) || lateMemory && bytesAStep(last, lateMemory) < STEADY_PAST_TRACE * bytesAStep(from, last);
  if (followsBatches || levelsOff || last.bytes - from.bytes < LEAST_BYTES[device]) return void 0;
  return [from, lateMemory ?? last];
}
function findMemoryGrowth(ranks, device) {
  for (const proof of ranks) {
    const [from, to] = !proof.testRunner && growthOf(proof, device) || [];
    if (!from || !to) continue;
    const memory = device === "npu" ? "The memory on the NPU" : "The resident memory";
    const extent = `from ${formatBytes(from.bytes)} after step ${from.step} to ${formatBytes(to.bytes)} after step ${to.step}`;
    return new Failure(
      `${memory} of rank ${proof.rank} grows in every step, by about ${formatBytes(Math.round(bytesAStep(from, to)))}: ${extent}.`,
      {
        cause: "memory-grows",
        fix: "Look for tensors that are kept from step to step, such as outputs in a list or a loss that is summed without item(). If a buffer is meant to be filling still, set `allow: memory-grows`."
      }
    );
  }
  return void 0;
}
function judgeMemoryGrowth(ranks, device) {
  const unexplained = ranks.filter((proof) => device === "npu" && !proof.fillsBuffer);
  const leak = findMemoryGrowth(unexplained, device);
  if (leak) return { leak };
  const growth = findMemoryGrowth(ranks, device);
  const why = device === "npu" ? "It goes into a deque with a `maxlen`, so it is taken for a buffer that is still filling." : "On an NPU, such growth fails as memory-grows.";
  return { warning: growth && `${growth.message} ${why}` };
}

// src/train/witness/warnings.ts
var TENSORS_SHOWN = 6;
function findWarnings(ranks, device, steps) {
  const warnings = /* @__PURE__ */ new Map();
  for (const proof of [...ranks].reverse()) {
    for (const finding of proof.allowed) {
      if (finding.kind !== "frozen" || !proof.isFrozen || ranks.every(({ isFrozen }) => isFrozen))
        warnings.set(finding.kind + finding.detail, allowedWarning(explainFinding(finding, proof, device)));
    }
    for (const { optimizer, steps: taken, tensors } of proof.idleOptimizers ?? []) {
      const what = taken ? `changed no weight in ${counted(taken, "step")}` : "never took a step";
      const holds = tensors.length > 0 ? ` It holds ${listSome(tensors, TENSORS_SHOWN)}.` : "";
      warnings.set(
        optimizer + holds,
        `The optimizer ${optimizer} ${what}.${holds} Look for a detach(), or a missing step().`
      );
    }
    if (proof.provenSteps < steps)
      warnings.set(
        "rate",
        `Only ${proof.provenSteps} of ${steps} steps changed the weights: ${describeZeroRate(proof)}.`
      );
    if (proof.stepsWithoutBackward)
      warnings.set(
        "backward",
        `No backward pass was seen before ${counted(proof.stepsWithoutBackward, "optimizer step")}. The gradients and the optimizer's weights were checked there, but not the loss, nor that the model itself changed.`
      );
    if (proof.stalledAfter)
      warnings.set(
        "stall",
        `The weights stopped changing after step ${proof.stalledAfter}. Unless the training had converged, check its learning rate and gradients.`
      );
    if (proof.errorFromStop)
      warnings.set(
        "stop",
        `Being stopped made the script end with ${proof.errorFromStop}. \`until: exit\` lets it finish.`
      );
  }
  const names = [...new Set(ranks.flatMap((proof) => proof.withoutGradient ?? []))];
  const withoutGradient = `${counted(names.length, "trainable tensor")} never got a gradient: ${listSome(names, TENSORS_SHOWN)}. Look for a detach(), or freeze what is not meant to learn.`;
  return [...warnings.values(), ...names.length > 0 ? [withoutGradient] : []];
}

// src/train/prove.ts
var POLL_MS3 = 100;
var ROOT_CAUSE_MS = 2 * SECOND;
async function prove({ request, plan, ports }, cluster, watchdog) {
  const { device, steps, topology } = request;
  const expected = {
    device,
    steps,
    devices: request.deviceCount * topology.nodes,
    nodes: topology.nodes,
    ...plan.expects
  };
  const witness = installWitness(request, plan.stopsWhenProven === true);
  const removePthFile = plan.isUsersScript ? addPthFile(witness, request.python) : void 0;
  const env = { ...ports, ...commonVariables(request, cluster), ...witness.env };
  const launcher = new Launcher(request, watchdog, env, witness.proofFolder);
  const observe = observer(witness, cluster, watchdog, expected);
  const polling = setInterval(observe, POLL_MS3);
  watchdog.timeoutFailure = (limit) => timeoutFailure(limit, cluster, expected, plan.isUsersScript);
  const stop = plan.stopsWhenProven ? stopWhenProven(request, witness, cluster, watchdog, expected) : void 0;
  try {
    const result = await plan.run({
      cluster,
      env,
      proofFolder: witness.proofFolder,
      signal: watchdog.signal,
      launch: (launch) => launcher.launch(launch, stop)
    });
    observe();
    watchdog.signal.throwIfAborted();
    const fallbacks = await cluster.finish([...launcher.fallbacks]);
    return await cluster.agree("verdict", () => ({
      ...result,
      ...judge(cluster.proofs(), request, expected),
      fallbacks: fallbacks.sort()
    }));
  } catch (error) {
    observe();
    const mayBeVictim = cluster.isHead ? !isDeath(error) : PEER_WENT_AWAY.test(messageOf(error));
    if (topology.nodes > 1 && mayBeVictim && !watchdog.signal.aborted) await sleep3(ROOT_CAUSE_MS);
    throw rootCause(error, watchdog.signal.reason, findFault(cluster.proofs(), device));
  } finally {
    clearInterval(polling);
    removePthFile?.();
  }
}
function judge(proofs, request, expected) {
  const { device, allow, steps, comparedSteps = steps } = request;
  const ranks = ranksAmong(proofs);
  const missing = findMissingProof(proofs, expected) ?? findFinalFault(ranks, device);
  if (missing) throw missing;
  const { warnings, failure, ...run } = measureRun(ranks, device, comparedSteps, !!request.inputs.command);
  const { leak, warning: growth } = judgeMemoryGrowth(ranks, device);
  const allowable = [findDifferingReplicas(ranks), failure, leak].filter((each) => each !== void 0);
  for (const each of allowable) if (!isAllowed(allow, each)) throw each;
  return {
    // The figures of each step of each rank are too many to send to every node.
    ranks: ranks.map(({ trace: _, latest: __, ...proof }) => proof),
    run,
    warnings: [
      ...allowable.map(allowedWarning),
      ...warnings,
      ...growth ? [growth] : [],
      ...findWarnings(ranks, device, run.provenSteps < steps ? steps : 0)
    ]
  };
}
function rootCause(own, elsewhere, fault) {
  if (fault) return fault;
  if (!(elsewhere instanceof NodeFailure) || elsewhere === own || isDeath(own)) return own;
  if (elsewhere.details.cause === "node-lost" || isDeath(elsewhere)) return elsewhere;
  return new Failure(`${elsewhere.message} On this node: ${messageOf(own)}`, elsewhere.details);
}
function commonVariables({ job, device }, { address, topology }) {
  const network = Object.entries(networkInterfaces()).find(([, all]) => all?.some((one) => one.address === address));
  return {
    PYTHONUNBUFFERED: "1",
    // Left to itself gloo takes the address of the host's name, which is often loopback, or unknown.
    GLOO_SOCKET_IFNAME: job.env.GLOO_SOCKET_IFNAME ?? (topology.nodes > 1 ? network?.[0] : void 0),
    // `import torch` would load an installed torch_npu, and fail for want of CANN.
    ...device === "cpu" && { TORCH_DEVICE_BACKEND_AUTOLOAD: "0" }
  };
}
function observer(witness, cluster, watchdog, { device }) {
  let reported = [];
  return () => {
    const proofs = readProofs(witness.proofFolder);
    if (proofs.some((proof, index) => proof !== reported[index])) cluster.report(proofs);
    reported = proofs;
    const fault = findFault(cluster.proofs(), device);
    if (fault) watchdog.fail(fault);
    watchdog.checkDeadline();
  };
}
function timeoutFailure(limit, cluster, expected, isCommand) {
  const proofs = cluster.proofs();
  const missing = findMissingProof(proofs, expected);
  const isIdle = ranksAmong(proofs).some((proof) => proof.provenSteps < expected.steps && proof.lastFinding);
  if (missing && isIdle) return new Failure(`${missing.message} The limit of ${limit} then ran out.`, missing.details);
  if (!missing && isCommand) {
    return new Failure(`The smoke test timed out after ${limit}. The command had proven its steps, but did not end.`, {
      cause: "timeout",
      fix: "The log shows where it waited. If it was only slow, raise timeout-minutes; `until: proof` leaves out all that follows the steps."
    });
  }
  const state = missing && cluster.isHead ? missing.message : "The training had not ended.";
  return new Failure(`The smoke test timed out after ${limit}. ${state}`, {
    cause: "timeout",
    fix: "The log shows where it waited; a rank that waits in a collective is waiting for another. If it was only slow, raise timeout-minutes."
  });
}

// src/train/smoke.ts
function readLayout(inputs) {
  const topology = topologyOf(inputs);
  return {
    topology,
    deviceCount: inputs["device-count"] ?? currentLease()?.deviceIds.length ?? topology.deviceCount ?? 1
  };
}
async function runSmokeTest(job, trainer, inputs, environment, publish) {
  const prepared = await planStep(job, trainer, inputs, environment);
  publish(prepared.plan.outputs ?? {});
  if (inputs["dry-run"]) return void 0;
  const { baseline, tolerance } = inputs;
  if (!baseline || !inputs["update-baseline"]) {
    return train(prepared, trainer, inputs, publish, (trace, cluster, provenSteps) => {
      if (!baseline?.trace) return;
      const measured = baseline.trace.format === 1 && measureAsInFormat1(ranksAmong(cluster.proofs()), baseline.trace);
      checkBaseline(prepared.request, { ...trace, ...measured }, baseline.trace, tolerance, provenSteps);
    });
  }
  const traces = [];
  await train(prepared, trainer, inputs, publish, (trace) => traces.push(trace));
  job.info("Training once more, to see how exactly it repeats.");
  const again = await planStep(job, trainer, inputs, environment, "-again");
  return train(
    again,
    trainer,
    inputs,
    publish,
    (trace) => updateBaseline(job, baseline, [traces[0] ?? trace, trace], tolerance)
  );
}
function stepsFor({ steps, baseline, command }) {
  if (steps !== void 0 || !baseline?.trace) return { steps: steps ?? 1 };
  const { length } = baseline.trace.steps;
  return { steps: command ? 1 : baseline.trace["steps-asked"] ?? length, comparedSteps: length };
}
function train(prepared, trainer, inputs, publish, conclude) {
  const { job, folder, topology, deviceCount, steps, comparedSteps, seedsRanksAlike } = prepared.request;
  const commonInputs = {
    framework: trainer.title,
    device: inputs.device,
    "device-count": deviceCount,
    steps,
    until: inputs.until ?? "not set",
    seed: inputs.seed,
    "check-kernels": String(inputs["check-kernels"]),
    "update-baseline": String(inputs["update-baseline"])
  };
  const minutes = inputs["timeout-minutes"] ?? trainer.defaultTimeoutMinutes;
  return inCluster(job, topology, commonInputs, minutes, async (cluster, watchdog) => {
    const request = {
      ...prepared.request,
      ...await cluster.agree("needs", () => ({ comparedSteps, seedsRanksAlike }))
    };
    const proven = await prove({ ...prepared, request }, cluster, watchdog).catch((error) => {
      const { measurements } = measureRun(ranksAmong(cluster.proofs()), request.device, request.comparedSteps ?? steps);
      const partial = { ...traceOf(request, measurements, []), failed: true };
      publish({ trace: ifPossible(() => writeTrace(request.folder, partial)) });
      if (request.checksKernels) publishReproduction(request, publish);
      throw prepared.plan.runsNoUserCode ? withoutBlamingCode(error) : error;
    });
    for (const warning of proven.warnings) job.warning(warning);
    if (inputs["check-kernels"]) reportKernels(request, proven.ranks, publish);
    const trace = traceOf(request, measurementsToKeep(request, proven), proven.fallbacks);
    publish({ trace: writeTrace(request.folder, trace) });
    if (cluster.isHead) conclude(trace, cluster, proven.run.provenSteps);
    await cluster.agree("baseline", () => true);
    return proven;
  }).finally(() => maskFilesIn(folder, (path) => isWithin(path, join6(folder, "data"))));
}
function measurementsToKeep({ inputs, steps, comparedSteps }, { ranks, run }) {
  const outlastedItsTime = inputs.until === void 0 && ranks.some((proof) => proof.stoppedAt);
  if (!outlastedItsTime || (inputs.steps ?? comparedSteps) === void 0) return run.measurements;
  const idle = Math.max(...ranks.map(({ seenSteps, provenSteps }) => seenSteps - provenSteps));
  return { ...run.measurements, steps: run.measurements.steps.slice(0, comparedSteps ?? steps + idle) };
}
function withoutBlamingCode(error) {
  if (!(error instanceof Failure) || error.constructor !== Failure) return error;
  const { cause, blame, retry } = classify(error.details);
  if (blame !== "code" && cause !== "none") return error;
  const override = { blame: "environment", retry, because: "None of the user's code ran." };
  return new Failure(error.message, { ...error.details, override });
}
async function planStep(job, trainer, inputs, { python, cann }, suffix = "") {
  const { topology, deviceCount } = readLayout(inputs);
  const { device, "dry-run": isDry } = inputs;
  const isAlone = staysOnThisMachine(topology, inputs);
  const npus = device === "npu" && !isDry ? await prepareNpus(job, deviceCount, isAlone, { chip: inputs.chip, cann }) : void 0;
  if (!isDry) {
    recordPackages(job, python);
    checkDrift(job, python);
    checkLegVersions(job, python);
  }
  if (!isDry && inputs.command === void 0) {
    if (npus && !cann) {
      const fix = "Run setup-cann first, or use an image that has CANN.";
      throw new Failure("No CANN is installed here.", { cause: "cann-env-not-loaded", fix });
    }
    requirePackages({ python, inputs }, npus ? ["torch", "torch_npu"] : ["torch"], "Run setup-torch-npu first.");
  }
  const folder = join6(job.folder, `smoke-test-${job.stepId}${suffix}`);
  const request = {
    job: withPython(npus?.job ?? job, python),
    python,
    device,
    chip: npus?.chip ?? inputs.chip,
    deviceCount,
    topology,
    ...stepsFor(inputs),
    allow: inputs.allow,
    seed: inputs.seed,
    seedsRanksAlike: !inputs["update-baseline"] && inputs.baseline?.trace?.["seeds-ranks-alike"],
    checksKernels: inputs["check-kernels"] && device === "npu",
    folder,
    inputs
  };
  const plan = await trainer.plan(request);
  return { request: { ...request, job: plan.job ?? request.job }, plan, ports: npus?.ports ?? {} };
}

// src/train/summary.ts
import { relative as relative2 } from "node:path";
function figure(value) {
  return typeof value === "number" ? String(Number(value.toPrecision(5))) : value ?? "";
}
function metricsOf({ ranks, run, fallbacks, metrics }) {
  return {
    ...metrics,
    ranks: run.ranks,
    steps: run.provenSteps,
    "step-seconds": Math.max(...ranks.map((proof) => proof.step?.seconds ?? 0)),
    "peak-memory-bytes": Math.max(...ranks.map((proof) => proof.peakMemory ?? 0)),
    "cpu-fallbacks": fallbacks,
    kernels: kernelMetrics(ranks)
  };
}
function headline(title, device, { ranks, run }) {
  const nodes = new Set(ranks.map((proof) => proof.node)).size;
  const steps = counted(run.provenSteps, "training step");
  const where = `on ${counted(run.ranks, "rank")}${nodes > 1 ? ` across ${nodes} nodes` : ""}`;
  const proved = [`${title} proved ${steps} ${where}.`, ...run.notes].join(" ");
  return device === "npu" ? `Passed on the NPU: ${proved}` : `CPU rehearsal: ${proved} No NPU was tested.`;
}
function describeEnd({ ranks }) {
  const [line] = ranks.flatMap((proof) => proof.stoppedAt ?? []);
  const [runner] = ranks.flatMap((proof) => proof.testRunner ?? []);
  if (line === void 0) return runner && `It ran to its end, as ${runner} always does.`;
  const shown = isWithin(line, process.cwd()) ? relative2(".", line) : line;
  return `It was still training and was stopped, at ${shown}. What follows did not run: later steps, saving, evaluation, and the rest of the shell line. \`until: exit\` runs them too.`;
}
function describeProof(title, device, proven) {
  const { ranks, fallbacks, metrics = {} } = proven;
  const rows = ranks.map((proof) => [
    String(proof.rank),
    proof.host,
    `${proof.step?.devices.join(", ")} (${proof.step?.dtypes.join(", ")})`,
    proof.step?.optimizer ?? "",
    `${proof.provenSteps} of ${proof.seenSteps}`,
    figure(proof.step?.gradientNorm),
    `${proof.step?.seconds.toFixed(2)} s`,
    formatBytes(proof.peakMemory ?? 0)
  ]);
  const header = ["Rank", "Host", "Weights", "Optimizer", "Steps proven", "Gradient norm", "Step time", "Peak memory"];
  const own = Object.entries(metrics).map(([name, value]) => [name, figure(value)]);
  return [
    `**${escapeMarkdown(headline(title, device, proven))}**`,
    escapeMarkdown(describeEnd(proven) ?? ""),
    markdownTable(header, rows),
    own.length > 0 && markdownTable(["Metric", "Value"], own),
    `Operators that fell back to the CPU: ${escapeMarkdown(fallbacks.join(", ") || (device === "npu" ? "none" : "not measured in a rehearsal"))}.`
  ].filter(Boolean).join("\n\n");
}

// src/commands/smoke-test.ts
var INPUTS = {
  ...frameworkInput("the one that this job set up, else `torch`"),
  "framework-version": text(
    "The framework's release. `smoke-test` runs the one that is installed, and reads this only to plan a `dry-run` of verl."
  ),
  ...shared("device"),
  ...STEP_INPUTS,
  ...shared("chip", "cann-root", "python", "venv", "store", "store-limit", "dry-run")
};
var OUTPUTS = {
  verdict: "`passed` on the NPU, `rehearsed` on the CPU, or `failed`.",
  device: "Where the step was to run, and did unless it failed: `npu` or `cpu`.",
  loss: "Rank 0's loss: of the first step for torch and ColossalAI, else the last value it called `backward` on.",
  metrics: "JSON: `ranks`, `steps`, `step-seconds`, `peak-memory-bytes`, `cpu-fallbacks`, `kernels`, and the framework's own.",
  trace: "Path of a small JSON file with each step's figures, to keep as a `baseline`.",
  reproduction: "If `check-kernels` found a wrong kernel on this node: the folder that repeats it, to upload.",
  overrides: "JSON list of the Hydra arguments that verl or MindSpeed-RL gets, also under `dry-run`."
};
var smokeTest = defineCommand({
  name: "smoke-test",
  role: "train",
  subjectInputs: STEP_SUBJECT,
  summary: "Take a training step, with a framework or your own script, and prove that it happened.",
  example: '--command "python train.py" --steps 2',
  usualFlags: [
    "framework",
    "device",
    "device-count",
    "model",
    "overrides",
    "steps",
    "until",
    "baseline",
    "update-baseline",
    "seed",
    "check-kernels",
    "allow"
  ],
  rest: "Your training command and its arguments, in place of `--command`.",
  inputs: INPUTS,
  outputs: OUTPUTS,
  onFailure: NOTIFY_NODES,
  async run(context) {
    const { job, publish, publishStack } = context;
    const { device, "dry-run": isDry } = context.inputs;
    publishStack({ device });
    if (!isDry) publish({ verdict: "failed" });
    const inputs = { ...context.inputs, tables: tablesWith(context.stackFile) };
    const python = await findPython(job, inputs);
    const setUp = FRAMEWORKS.find((name) => name === environmentState(job, python).framework);
    const trainer = inputs.command ? userCommand : await loadRecipe(inputs.framework ?? setUp ?? "torch");
    refuseUnreadInputs(trainer, inputs);
    const cann = device === "npu" && !isDry ? jobCann(job, inputs["cann-root"]) : void 0;
    await takeStep(context, { trainer, inputs }, { python, cann });
  }
});
async function takeStep({ job, publish }, { trainer, inputs }, environment) {
  const { device } = inputs;
  if (!inputs["dry-run"]) job.record.noteRunReached(job.stepId, trainer.title);
  const proven = await runSmokeTest(job, trainer, inputs, environment, publish);
  if (proven === void 0) return;
  const loss = proven.loss ?? proven.ranks[0]?.step?.loss;
  publish({ verdict: device === "npu" ? "passed" : "rehearsed", loss, metrics: metricsOf(proven) });
  job.summary(describeProof(trainer.title, device, proven));
  job.info([headline(trainer.title, device, proven), describeEnd(proven)].filter(Boolean).join("\n"));
  await saveByteCode(job, { ranUsersCode: inputs.command !== void 0 });
}

export {
  userCommand,
  requireCards,
  readLayout,
  planStep,
  smokeTest,
  takeStep
};
