import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  findOverwrites,
  findPython,
  requireSameTorch
} from "./pip-installers+torch.mjs";
import "./python+python-reuse.mjs";
import {
  recordPackages
} from "./python.mjs";
import "./system-programs.mjs";
import "./stack-resolver.mjs";
import "./stack-tables.mjs";
import "./stack-versions-cann-request.mjs";
import {
  diagnoseScans,
  diagnosisFor,
  isConclusive,
  isGeneric,
  localFacts,
  readJobFacts,
  readLog,
  readLogsUnder,
  unreadable
} from "./diagnose.mjs";
import "./npu-visible-devices.mjs";
import {
  maskSecrets
} from "./diagnose-secrets.mjs";
import "./diagnose-rules.mjs";
import "./system-certificates.mjs";
import "./python-project-files.mjs";
import "./exodus-bytes.mjs";
import "./python+python-project-files.mjs";
import "./python-requirement.mjs";
import "./renovatebot-pep440.mjs";
import "./semver.mjs";
import {
  JOB_FOLDER_VARIABLE,
  classify,
  codeBlock,
  collapsed,
  debugFolder,
  defineCommand,
  escapeMarkdown,
  path
} from "./core.mjs";
import {
  askSmi,
  cannLogFolder,
  chosenLogFolder,
  oomKills,
  sharedLogFolder,
  verdictLine
} from "./cann.mjs";
import {
  BadInput,
  Failure,
  MINUTE,
  SECOND,
  isFolder,
  messageOf,
  writeAtomically
} from "./cann+system-store.mjs";
import "./bundler-runtime.mjs";

// src/commands/diagnose.ts
import { existsSync } from "node:fs";

// src/diagnose/diagnose-job.ts
import { join } from "node:path";
var LOOK_BACK_WITHOUT_A_RECORD = 60 * MINUTE;
var SHARED_FOLDER = "This is from ~/ascend/log, which the user's other jobs write to as well. setup-cann gives a job its own folder.";
async function diagnoseJob(job) {
  const record = job.record.read();
  const earlier = record.steps.filter(({ command }) => command !== "diagnose");
  const steps = process.env.RUNNER_TEMP ? earlier : earlier.slice(-1);
  const since = steps[0] ? Date.parse(steps[0].startedAt) - SECOND : Date.now() - LOOK_BACK_WITHOUT_A_RECORD;
  const ownLogs = await readLogsUnder(job, join(job.folder, "logs"), since);
  const stopped = steps.findLast(({ status }) => status !== "succeeded");
  const isShared = !stopped && !chosenLogFolder(job);
  const cannLogs = await readLogsUnder(job, isShared ? sharedLogFolder() : cannLogFolder(job), since);
  const logs = [...ownLogs, ...cannLogs];
  const python = await findPython(job, { python: record.interpreter }).catch(() => void 0);
  if (python && record.packages) recordPackages(job, python);
  const facts = readJobFacts(job);
  const recorded = stopped && diagnoseStep(stopped, ownLogs, facts);
  if (recorded && !isGeneric(recorded.cause) && recorded.cause !== "cancelled") return { diagnosis: recorded, logs };
  const drift = python && diagnoseDrift(job, python);
  if (drift) return { diagnosis: drift, logs };
  if (recorded?.blame === "code") return { diagnosis: recorded, logs };
  const inCann = diagnoseScans(cannLogs, facts);
  const caveat = isShared && inCann.line ? `
${SHARED_FOLDER}` : "";
  const fromCann = { ...inCann, message: inCann.message + caveat };
  const [overwrite] = python ? findOverwrites(job, python) : [];
  const indirect = overwrite ? { ...overwrite, ...classify(overwrite) } : recorded ?? fromCann;
  const diagnosis = killedForMemory(record, stopped) ?? (isConclusive(inCann) ? fromCann : indirect);
  return { diagnosis, logs };
}
function diagnoseStep(step, logs, facts) {
  if (step.error && step.status === "failed") {
    const { cause, blame, retry, fix, message: message2, line = message2.split("\n", 1)[0] } = step.error;
    return { cause, blame, retry, fix, line, message: `${step.command} failed. ${message2}` };
  }
  const inLogs = diagnoseScans(logs.slice(-1), facts);
  if (isConclusive(inLogs)) return inLogs;
  const message = `${step.command} was ${step.status === "cancelled" ? "cancelled" : "killed"} before it finished.`;
  return {
    cause: "none",
    blame: "unknown",
    retry: true,
    message,
    line: inLogs.line,
    fix: "Run it again. If a time limit ended it, raise the limit."
  };
}
function killedForMemory(record, stopped) {
  const kills = (oomKills() ?? 0) - (record.host.oomKills ?? Number.POSITIVE_INFINITY);
  if (kills <= 0) return void 0;
  if (record.steps.some(({ command, status }) => command.startsWith("build-") && status === "succeeded"))
    return void 0;
  const cause = stopped?.command.startsWith("build-") ? "compile-out-of-memory" : "host-out-of-memory";
  return diagnosisFor(cause, `Processes that the kernel killed for memory during this job: ${kills}.`);
}
function diagnoseDrift(job, python) {
  try {
    requireSameTorch(job, python);
    return void 0;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { ...classify(error.details), message: error.message, line: error.message, fix: error.details.fix };
  }
}

// src/diagnose/diagnose-log.ts
async function diagnoseLog(job, path2, isOfThisJob) {
  const logs = isFolder(path2) ? await readLogsUnder(job, path2) : [await readNamedLog(path2)];
  return { diagnosis: diagnoseScans(logs, isOfThisJob ? readJobFacts(job) : localFacts(job)), logs };
}
async function readNamedLog(path2) {
  const fix = "Set log to a text file, a .gz of one, or a folder of them. Without log, the job itself is examined.";
  if (/\.(?:zip|tgz|xz|bz2|zst|7z)$/i.test(path2)) throw new BadInput(`${path2} is an archive.`, `Unpack it. ${fix}`);
  try {
    return await readLog(path2);
  } catch (error) {
    throw new BadInput(unreadable(path2, error), fix);
  }
}

// src/diagnose/evidence.ts
import { basename, join as join2 } from "node:path";
var RELEVANT_VARIABLE = /^(?:(?:ASCEND|ATB|HCCL|PYTORCH|TORCH|VLLM|RAY|PIP|UV)_\w+|(?:LD_LIBRARY_|PYTHON)?PATH|LD_PRELOAD|VIRTUAL_ENV|CONDA_PREFIX|SOC_VERSION|MAX_JOBS|MASTER_(?:ADDR|PORT)|TASK_QUEUE_ENABLE|HF_(?:ENDPOINT|HOME|HUB_OFFLINE))$/;
async function saveEvidence(job, { diagnosis, logs }, isThisMachine) {
  const folder = join2(job.folder, "evidence", job.stepId);
  const saveText = (name, text) => writeAtomically(join2(folder, name), maskSecrets(text));
  const saveJson = (name, value) => writeAtomically(
    join2(folder, name),
    `${JSON.stringify(value, (_key, item) => typeof item === "string" ? maskSecrets(item) : item, 2)}
`
  );
  saveJson("diagnosis.json", { format: 1, ...diagnosis });
  logs.forEach(({ path: path2, ending }, index) => {
    saveText(join2("logs", `${index + 1}-${basename(path2, ".gz").slice(-100)}`), ending);
  });
  if (!isThisMachine) return folder;
  saveJson("record.json", job.record.read());
  const decisions = await readLogsUnder(job, debugFolder(job.folder));
  if (decisions.length > 0) saveText("debug.log", decisions.map(({ ending }) => ending).join("\n"));
  const variables = Object.entries(process.env).filter(([name]) => RELEVANT_VARIABLE.test(name));
  saveText(
    "environment.txt",
    variables.map(([name, value]) => `${name}=${value}
`).sort().join("")
  );
  const cards = await askSmi([]);
  if (cards) saveText("npu-smi.txt", cards.timedOut ? `${cards.text}npu-smi did not answer in time.
` : cards.text);
  return folder;
}

// src/diagnose/presentation.ts
function present(job, diagnosis) {
  const { message, fix, line, sighting, alsoSeen = [] } = diagnosis;
  const place = sighting && `${sighting.source}, line ${sighting.lineNumber}`;
  const others = alsoSeen.length > 0 && `Also in the log: ${alsoSeen.join(", ")}.`;
  if (job.host === "action") job.notice(`${verdictLine(diagnosis)}
${message}
Fix: ${fix}`);
  if (sighting) job.info(job.host === "action" ? `${place}:
  ${line}` : `Found in ${place}.`);
  if (others) job.info(others);
  const blocks = [
    `**${escapeMarkdown(verdictLine(diagnosis))}**`,
    escapeMarkdown(message),
    sighting && codeBlock(sighting.line),
    `**Fix:** ${escapeMarkdown(fix)}`,
    others,
    sighting && collapsed(`Around ${place}`, codeBlock(sighting.context))
  ];
  job.summary(blocks.filter(Boolean).join("\n\n"));
}

// src/commands/diagnose.ts
var diagnose = defineCommand({
  name: "diagnose",
  role: "diagnose",
  summary: "Name the cause of a failure, whose fault it is, and whether a re-run can help.",
  ignoresStackFile: true,
  argument: "log",
  inputs: {
    log: path(
      "A log file, its `.gz`, or a folder of logs. Without it, the job record, CANN's logs, the out-of-memory counter and the stack's drift are read."
    )
  },
  outputs: {
    cause: "An id from the [troubleshooting page](troubleshooting.md), the cause that a failed command gave, or `none`.",
    blame: "`runner`, `environment`, `code` or `unknown`.",
    retry: "Whether running the job again, unchanged, can help.",
    message: "What went wrong.",
    line: "The line of the log that shows the cause. With `none`, the first real error.",
    fix: "What to do about it.",
    evidence: "A folder to upload: the diagnosis and the logs, with secrets masked."
  },
  async run({ inputs, job, publish }) {
    let { log } = inputs;
    if (log && job.host === "action" && !existsSync(log)) {
      job.warning(`There is no log at ${log}, so the job itself is examined.`);
      log = void 0;
    }
    const isOfThisJob = !log || job.host === "action" || Boolean(process.env.RUNNER_TEMP || process.env[JOB_FOLDER_VARIABLE]);
    const findings = log ? await diagnoseLog(job, log, isOfThisJob) : await diagnoseJob(job);
    const { cause, blame, retry, message, line = "", fix } = findings.diagnosis;
    publish({ cause, blame, retry, message, line, fix });
    present(job, findings.diagnosis);
    try {
      publish({ evidence: await saveEvidence(job, findings, isOfThisJob) });
    } catch (error) {
      job.warning(`The evidence cannot be saved: ${messageOf(error)}`);
    }
  }
});
export {
  diagnose
};
