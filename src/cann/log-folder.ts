import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where CANN writes its own logs for a process with this environment. */
export function cannLogFolder(): string {
  const { ASCEND_PROCESS_LOG_PATH: logPath, ASCEND_WORK_PATH: workPath } = process.env;
  return logPath || join(workPath || join(homedir(), 'ascend'), 'log');
}
