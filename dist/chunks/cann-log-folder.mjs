import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

// src/cann/log-folder.ts
import { homedir } from "node:os";
import { join } from "node:path";
function cannLogFolder() {
  const { ASCEND_PROCESS_LOG_PATH: logPath, ASCEND_WORK_PATH: workPath } = process.env;
  return logPath || join(workPath || join(homedir(), "ascend"), "log");
}

export {
  cannLogFolder
};
