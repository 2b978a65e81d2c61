import { BadInput, messageOf } from '../system/failure.ts';
import { isFolder } from '../system/files.ts';
import { diagnoseScans } from './diagnosis.ts';
import type { Findings } from './failed-job.ts';
import { logsUnder, type ReadLog, readLog } from './log-file.ts';

/** What the user's log, or folder of logs, shows. It may come from another machine, so nothing else is consulted. */
export async function diagnoseLog(fileOrFolder: string): Promise<Findings> {
  const logs: ReadLog[] = [];
  for (const path of isFolder(fileOrFolder) ? logsUnder(fileOrFolder) : [fileOrFolder]) {
    const fix = 'Set log to a text file, a .gz of one, or a folder of them. Without log, the job itself is examined.';
    if (/\.(?:zip|tgz|xz|bz2|zst|7z)$/i.test(path) && path === fileOrFolder)
      throw new BadInput(`${path} is an archive.`, `Unpack it. ${fix}`);
    try {
      logs.push(await readLog(path));
    } catch (error) {
      throw new BadInput(`The log ${path} cannot be read: ${messageOf(error).split(',')[0]}.`, fix);
    }
  }
  return { diagnosis: diagnoseScans(logs), logs };
}
