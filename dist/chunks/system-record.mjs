import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  oomKills
} from "./system-limits.mjs";
import {
  inContainer,
  operatingSystem
} from "./system-machine.mjs";
import {
  maskedJson
} from "./system-mask.mjs";
import {
  listFolder,
  randomId,
  readJsonIfPresent,
  writeAtomically
} from "./system-files.mjs";

// src/system/record.ts
import { hostname, machine } from "node:os";
import { join } from "node:path";
var RECORD_FORMAT = 1;
var RECORD_NAME = /^record-\w+\.json$/;
var MOST_STEPS = 200;
var RecordFile = class {
  /** Differs between jobs, so that their records can be copied into one folder. */
  path;
  constructor(jobFolder) {
    const ours = listFolder(jobFolder).filter((name) => RECORD_NAME.test(name)).map((name) => join(jobFolder, name)).find((path) => readRecord(path) !== void 0);
    this.path = ours ?? join(jobFolder, `record-${randomId()}.json`);
  }
  read() {
    return readRecord(this.path) ?? { format: RECORD_FORMAT, host: describeHost(), stack: {}, steps: [] };
  }
  update(change) {
    const record = this.read();
    change(record);
    record.steps = record.steps.slice(-MOST_STEPS);
    writeAtomically(this.path, `${maskedJson(record, 2)}
`);
  }
};
function readRecord(path) {
  const record = readJsonIfPresent(path);
  const isWhole = record?.format === RECORD_FORMAT && Array.isArray(record.steps) && record.stack && record.host;
  return isWhole ? record : void 0;
}
function describeHost() {
  const { RUNNER_NAME, GITHUB_SERVER_URL, GITHUB_REPOSITORY, GITHUB_RUN_ID } = process.env;
  const { id, version } = operatingSystem();
  return {
    name: hostname(),
    arch: machine(),
    os: `${id} ${version}`.trim(),
    container: inContainer(),
    oomKills: oomKills(),
    runner: RUNNER_NAME,
    runUrl: GITHUB_RUN_ID && `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}/actions/runs/${GITHUB_RUN_ID}`
  };
}

export {
  RECORD_FORMAT,
  RecordFile
};
