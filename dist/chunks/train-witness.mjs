import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  escapeMarkdown,
  markdownTable
} from "./core.mjs";
import {
  BadInput,
  Failure,
  SECOND,
  isWithin
} from "./cann+system-store.mjs";

// src/train/nodes/topology.ts
import { isIP } from "node:net";
var DEFAULT_MASTER_PORT = 29390;
function wholeNumber(env, ...names) {
  const name = names.find((candidate) => env[candidate]?.trim());
  if (name === void 0) return void 0;
  const text = env[name]?.trim() ?? "";
  if (/^\d{1,6}$/.test(text)) return Number(text);
  throw new BadInput(
    `The variable ${name} is "${text}", not a whole number.`,
    "Correct it, or give `nodes`, `node-rank` and `master-address`."
  );
}
function parseAddress(written) {
  const text = written.trim();
  if (isIP(text)) return { masterAddress: text, masterPort: DEFAULT_MASTER_PORT };
  const [, bracketed, name, port] = /^(?:\[([^\]]+)\]|(\w[\w.-]*))(?::(\d{1,5}))?$/.exec(text) ?? [];
  const masterAddress = bracketed !== void 0 && isIP(bracketed) ? bracketed : name;
  const masterPort = port === void 0 ? DEFAULT_MASTER_PORT : Number(port);
  if (masterAddress !== void 0 && masterPort >= 1 && masterPort <= 65535) return { masterAddress, masterPort };
  throw new BadInput(
    `master-address "${written}" is not a host name or an address.`,
    "Write it as node-0, 10.0.0.5, 10.0.0.5:29391 or [fd00::5]:29391."
  );
}
function readTopology(request, env) {
  const hosts = (env.VC_WORKER_HOSTS ?? "").split(",").filter((host) => host.trim() !== "");
  const nodes = request.nodes ?? wholeNumber(env, "VC_WORKER_NUM", "MA_NUM_HOSTS") ?? (hosts.length || void 0);
  const deviceCount = wholeNumber(env, "MA_NUM_GPUS") || void 0;
  if (nodes === void 0 && (request.rank || request.masterAddress !== void 0)) {
    throw new BadInput(
      "node-rank and master-address need `nodes` beside them.",
      "Give the number of nodes, the same on each."
    );
  }
  const rank = request.rank ?? ((nodes ?? 1) > 1 ? wholeNumber(env, "VC_TASK_INDEX", "MA_TASK_INDEX") : 0);
  const address = (nodes ?? 1) > 1 ? request.masterAddress ?? hosts[0] : "127.0.0.1";
  if (rank === void 0 || address === void 0) {
    const missing = [rank === void 0 && "node-rank", address === void 0 && "master-address"].filter(Boolean);
    throw new BadInput(
      `A step on ${nodes} nodes needs ${missing.join(" and ")}.`,
      "Give every node the same `nodes` and `master-address` (the head's), and a `node-rank` of its own, counting from 0."
    );
  }
  if (rank >= (nodes ?? 1)) {
    throw new BadInput(
      `There is no node-rank ${rank} when nodes is ${nodes}.`,
      "Count the nodes from 0, which is the head."
    );
  }
  return { nodes: nodes ?? 1, rank, ...parseAddress(address), deviceCount };
}
function staysOnThisMachine({ nodes }, inputs) {
  return nodes === 1 && inputs["ray-address"] === void 0;
}
function topologyOf(inputs) {
  const asked = { nodes: inputs.nodes, rank: inputs["node-rank"], masterAddress: inputs["master-address"] };
  return readTopology(inputs["ray-address"] === void 0 ? asked : { nodes: 1 }, process.env);
}

// src/train/kernels/coverage.ts
var PHASES = { forward: "forward pass", backward: "backward pass", optimizer: "optimizer's step" };
var SKIP_REASONS = {
  random: "random",
  uninitialised: "uninitialised",
  collective: "collective",
  "no-cpu": "no CPU kernel",
  ambiguous: "several results are right",
  size: "over the memory budget",
  time: "over the time budget"
};
function coverageOf(proofs) {
  const ranks = proofs.flatMap((proof) => proof.kernels ?? []);
  const most = (figure) => Math.max(0, ...ranks.map((facts) => figure(facts) ?? 0));
  const merged = (tally) => ({
    calls: most((facts) => tally(facts)?.calls),
    operators: [...new Set(ranks.flatMap((facts) => tally(facts)?.operators ?? []))].sort()
  });
  const checked = Object.keys(PHASES).map((phase) => [phase, most((facts) => facts.checked[phase])]);
  return {
    checked,
    total: checked.reduce((sum, [, calls]) => sum + calls, 0),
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
  const all = skipped.reduce((sum, { calls }) => sum + calls, total);
  const parts = checked.map(([phase, calls]) => `${calls} ${phase}`).join(", ");
  const headline = `Kernels: ${total} of ${all} distinct calls were compared with the CPU (${parts}; ${operators} operators; ${seconds.toFixed(1)} s).`;
  const rows = [
    ...rounding.calls > 0 ? [{ ...rounding, label: "Agree only within rounding" }] : [],
    ...skipped.map((each) => ({ ...each, label: `Skipped, ${each.label}` }))
  ].map(({ label, calls, operators: names }) => [label, String(calls), names.join(", ").replaceAll("aten::", "")]);
  const missed = checked.flatMap(([phase, calls]) => calls > 0 ? [] : PHASES[phase]);
  return {
    text: [headline, ...rows.map(([label, calls, names]) => `  ${label}: ${calls} (${names})`)].join("\n"),
    markdown: [
      escapeMarkdown(headline),
      ...rows.length > 0 ? [markdownTable(["", "Calls", "Operators"], rows)] : []
    ].join("\n\n"),
    ...missed.length > 0 && {
      gap: `check-kernels compared nothing in the ${missed.join(" or the ")}. It sees only torch operators that run on the NPU, from when the first optimizer is made.`
    }
  };
}

// src/train/kernels/explain.ts
import { relative } from "node:path";
function shortLine(line) {
  return isWithin(line, process.cwd()) ? relative(".", line) : line.replace(/^.*-packages\//, "");
}
function explainWrongKernel(wrong, { rank, host }) {
  const where = wrong.lines.map(shortLine).join(", in ");
  const origin = where && (wrong.phase === "backward" ? `, for ${where}` : `, at ${where}`);
  const next = wrong.reproduction ? `Run \`python ${wrong.reproduction}/reproduce.py\` on ${host}. If it fails too, send that folder to Huawei: it holds the call's inputs.` : `No reproduction could be saved: ${wrong.notSaved}.`;
  return new Failure(
    `Rank ${rank} on ${host} got a wrong result from ${wrong.operator} in the ${PHASES[wrong.phase]}${origin}: ${wrong.error}. The call was (${wrong.arguments}).`,
    {
      cause: "wrong-kernel",
      fix: `${next} Another CANN or torch_npu may have the right kernel. If the difference is harmless, set \`allow: wrong-kernel\`.`
    }
  );
}

// src/train/witness/explain-fault.ts
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
function explainFault(fault, proof, device) {
  const who = `Rank ${proof.rank} on ${proof.host}`;
  const steps = counted(proof.seenSteps, "optimizer step");
  const failure = (cause, what, fix) => new Failure(`${who} ${what}.`, { cause, fix });
  switch (fault) {
    case "wrong-device":
      return failure(
        fault,
        `trained on the wrong device: its parameters are on ${proof.step?.devices.join(", ")}, not on the ${device.toUpperCase()}`,
        device === "npu" ? 'Move the model to the NPU. A script that picks "cuda if available, else cpu", and a framework that cannot import torch_npu, fall back to the CPU without a word.' : "Keep the model on the CPU for a rehearsal, or leave out `device: cpu`."
      );
    case "non-finite-gradients":
      return failure(
        fault,
        `had non-finite gradients (NaN or infinity) in step ${proof.seenSteps}`,
        "Look for the first NaN with torch.autograd.set_detect_anomaly(True). If the same step is finite on the CPU, suspect a kernel or the data type."
      );
    case "skipped":
      return failure(
        "non-finite-gradients",
        `had non-finite gradients (NaN or infinity), so its update was skipped; ${steps} seen`,
        "A gradient scaler may skip a few early steps, but not all. Check the loss for NaN, or train in bfloat16 or float32."
      );
    case "non-finite-weights":
      return failure(
        fault,
        `had non-finite weights (NaN or infinity) after step ${proof.seenSteps}, although its gradients were finite`,
        proof.step?.dtypes.includes("float16") ? "Keep the weights in float32 or bfloat16: Adam's epsilon is zero in float16." : "Check the learning rate, the optimizer and the initial weights."
      );
    case "non-finite-loss":
      return failure(
        fault,
        `had a loss of NaN or infinity in step ${proof.seenSteps}`,
        "Check for a batch whose labels are all masked, for a logarithm of 0 or a division by it, and for code that replaces NaN gradients."
      );
    case "frozen":
      return failure(
        "zero-gradients",
        `had no gradient to apply: its optimizer holds no trainable weight; ${steps} seen`,
        "Check requires_grad, and which parameters the optimizer is given."
      );
    case "zero-gradients":
      return failure(
        fault,
        `had no gradient to apply: all were zero or missing; ${steps} seen`,
        "Check that backward() runs before step() and zero_grad() after it, and that the optimizer holds the parameters that the loss depends on. In GRPO and its like, equal rewards for all samples of a prompt give no gradient."
      );
    case "no-weight-change":
      return failure(
        fault,
        `changed no weight${proof.provenSteps ? " in its last step" : ""}, although it had gradients; ${steps} seen`,
        "Check that the learning rate rises above zero, and is large enough to show in the type of the weights."
      );
    case "model-unchanged":
      return failure(
        fault,
        `changed its optimizer's weights, but never the model's; ${steps} seen`,
        "The optimizer holds copies, such as float32 master weights. Copy them back in place after each step, with parameter.data.copy_(master)."
      );
    case "wrong-kernel":
      return explainWrongKernel(proof.kernels?.wrong[0], proof);
    case "weights-swapped-out":
      return new Failure(`${who} keeps its optimizer's weights swapped out between steps, so nothing is proven.`, {
        cause: "witness-error",
        fix: "Turn that swapping off for this step, such as MindSpeed's --swap-optimizer."
      });
    case "witness-error":
      return new Failure(`${who} could not be inspected by the step witness, so nothing is proven.`, {
        cause: fault,
        fix: "If the error shown comes from the device, run doctor. Otherwise report it to ascend/setup-cann, naming the optimizer.",
        tail: proof.detail
      });
  }
}

// src/train/witness/replicas.ts
var ROUNDING = 1e-3;
function launchesAmong(ranks) {
  const launches = /* @__PURE__ */ new Map();
  const processes = /* @__PURE__ */ new Map();
  for (const proof of [...ranks].sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0))) {
    const place = `${proof.rank} of ${proof.worldSize}`;
    processes.set(place, (processes.get(place) ?? 0) + 1);
    const launch = `${proof.worldSize} ${processes.get(place)}`;
    launches.set(launch, [...launches.get(launch) ?? [], proof]);
  }
  return [...launches.values()].map((launch) => launch.sort((a, b) => a.rank - b.rank));
}
function differ(one, other, side) {
  if (!one || !other || one.start !== other.start) return false;
  const distance = Math.hypot(...one[side].map((sum, index) => sum - (other[side][index] ?? sum)));
  return distance > ROUNDING * Math.max(one.moved, other.moved) && one.moved + other.moved > 0;
}
function findDifferingReplicas(ranks) {
  for (const launch of launchesAmong(ranks)) {
    if (!launch.every((proof) => proof.weights)) continue;
    const steps = Object.keys(launch[0]?.weights ?? {}).filter(
      (step) => launch.every((proof) => proof.weights?.[step])
    );
    const last = steps.at(-1) ?? "";
    for (const other of launch) {
      const one = launch.find((proof) => proof.weights?.[last]?.start === other.weights?.[last]?.start);
      const differsAfter = (step) => differ(one?.weights?.[step], other.weights?.[step], "after");
      const wereAveraged = (step) => differsAfter(String(Number(step) - 1)) && !differ(one?.weights?.[step], other.weights?.[step], "before");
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

// src/train/witness/judge.ts
function ranksAmong(proofs) {
  return proofs.filter((proof) => proof.seenSteps > 0).sort((a, b) => a.rank - b.rank || a.node - b.node);
}
function findFault(proofs, device) {
  const faulty = proofs.find((proof) => proof.fault === "wrong-kernel") ?? proofs.find((proof) => proof.fault !== void 0);
  return faulty?.fault && explainFault(faulty.fault, faulty, device);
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
  const behind = ranks.find((proof) => proof.provenSteps + (proof.zeroRateSteps ?? 0) < expected.steps);
  if (behind?.lastOutcome && behind.lastOutcome !== "proven" && !behind.isFrozen)
    return explainFault(behind.lastOutcome, behind, expected.device);
  if (behind) {
    const idle = behind.seenSteps - behind.provenSteps;
    const why = behind.zeroRateSteps ? `; ${describeZeroRate(behind)}` : idle ? `; ${idle} more changed nothing` : "";
    return proofFailure(
      `Rank ${behind.rank} on ${behind.host} proved only ${behind.provenSteps} of ${counted(expected.steps, "step")}${why}.`,
      "If the training is that short, lower `steps` or let it run for longer. Otherwise check in the log why it ended.",
      "too-few-steps"
    );
  }
  if (ranks[0] && ranks.every((proof) => proof.isFrozen)) return explainFault("frozen", ranks[0], expected.device);
  const worldSize = Math.max(...ranks.map((proof) => proof.worldSize));
  const present = new Set(ranks.filter((proof) => proof.worldSize === worldSize).map((proof) => proof.rank));
  const absent = Array.from({ length: worldSize }, (_, rank) => rank).filter((rank) => !present.has(rank));
  if (absent.length > 0) {
    return proofFailure(
      `No step was proven by ${absent.length === 1 ? "rank" : "ranks"} ${absent.join(", ")} of ${worldSize}.`,
      "Read the log of those ranks. If they run on other machines, run this step there too, with `nodes`, `node-rank` and `master-address`."
    );
  }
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
function describeZeroRate({ zeroRateSteps = 0 }) {
  return `the first ${zeroRateSteps === 1 ? "step" : `${zeroRateSteps} steps`} had a learning rate of 0, as in a warm-up`;
}
function findFinalFailures(ranks, device) {
  const unchanged = ranks.find((proof) => proof.stepsMissingFromModel);
  return [unchanged && explainFault("model-unchanged", unchanged, device), findDifferingReplicas(ranks)].flatMap(
    (failure) => failure ?? []
  );
}

// src/train/witness/warnings.ts
var ALLOWABLE_CAUSES = [
  "baseline-mismatch",
  "baseline-not-comparable",
  "model-unchanged",
  "no-weight-change",
  "non-finite-gradients",
  "non-finite-loss",
  "non-finite-weights",
  "npu-patches-failed",
  "replicas-differ",
  "wrong-kernel",
  "wrong-rollout",
  "zero-gradients"
];
var NAMES_SHOWN = 6;
function allowedWarning({ message, details }) {
  return `${message} This is ${details.cause}, which \`allow\` makes a warning.`;
}
function listed(names) {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  return names.slice(0, NAMES_SHOWN).join(", ") + more;
}
function findWarnings(ranks, device, steps) {
  const warnings = /* @__PURE__ */ new Map();
  for (const proof of [...ranks].reverse()) {
    for (const [fault, seenSteps] of Object.entries(proof.allowed ?? {}))
      warnings.set(fault, allowedWarning(explainFault(fault, { ...proof, seenSteps }, device)));
    for (const { optimizer, steps: taken, tensors } of proof.idleOptimizers ?? []) {
      const what = taken ? `changed no weight in ${counted(taken, "step")}` : "never took a step";
      const holds = tensors.length > 0 ? ` It holds ${listed(tensors)}.` : "";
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
  const withoutGradient = `${counted(names.length, "trainable tensor")} never got a gradient: ${listed(names)}. Look for a detach(), or freeze what is not meant to learn.`;
  return [...warnings.values(), ...names.length > 0 ? [withoutGradient] : []];
}

// src/train/nodes/cluster.ts
var NOTIFY_MS = 30 * SECOND;
var RUN_ID = "workflow run";
var SAME_INPUTS_FIX = "Give every node the same inputs, but a node-rank of its own. Two jobs on one head need different ports in master-address.";
function toSent({ message, details: { logFile: _, ...details } }) {
  return { message, ...details };
}
var NodeFailure = class extends Failure {
};
function failureFrom(rank, { message, ...details }) {
  const who = rank === 0 ? "The head" : `Node ${rank}`;
  if (details.cause === "cancelled") return lostNode(who, "its job was cancelled");
  return new NodeFailure(`${who} failed: ${message}`, details);
}
function lostNode(who, why) {
  return new NodeFailure(`${who} was lost before the step was proven: ${why}.`, {
    cause: "node-lost",
    fix: "Read that node's own log. It may have been cancelled, evicted or killed for memory."
  });
}
function plainAddress(address) {
  return (address ?? "").replace(/^::ffff:(?=\d+\.)/, "");
}

export {
  DEFAULT_MASTER_PORT,
  staysOnThisMachine,
  topologyOf,
  NOTIFY_MS,
  RUN_ID,
  SAME_INPUTS_FIX,
  toSent,
  NodeFailure,
  failureFrom,
  lostNode,
  plainAddress,
  kernelMetrics,
  describeCoverage,
  explainWrongKernel,
  counted,
  findDifferingReplicas,
  ranksAmong,
  findFault,
  findMissingProof,
  findFinalFailures,
  ALLOWABLE_CAUSES,
  allowedWarning,
  findWarnings
};
