import { delimiter } from 'node:path';
import { isFolder, isWithin, splitPathList } from '../system/files.ts';
import type { Job } from '../system/job/job.ts';
import { readState } from '../system/job/state.ts';
import { ABI_FOLDER, behindVenv } from './environment.ts';

/** Call with `torch.compiled_with_cxx11_abi()` once torch is known; it points later steps at ATB's matching build. */
export function correctAtbAbi(job: Job, usesCxx11Abi: boolean): void {
  const exported = readState(job).cann?.exported ?? {};
  // A shell may not have sourced the env file of setup-cann yet.
  const current = process.env.ASCEND_HOME_PATH || process.env.ATB_HOME_PATH ? process.env : exported;
  const loaded = current.ATB_HOME_PATH ?? '';
  const [right, wrong] = usesCxx11Abi ? ['cxx_abi_1', 'cxx_abi_0'] : ['cxx_abi_0', 'cxx_abi_1'];
  const wanted = loaded.replace(ABI_FOLDER, `/${right}`);
  const unwanted = loaded.replace(ABI_FOLDER, `/${wrong}`);
  // A second run replaces its block of the env file, so it repeats a correction that its own shell already has.
  const isNeeded = loaded === unwanted || exported.ATB_HOME_PATH === unwanted;
  if (wanted === unwanted || !isNeeded || !isFolder(wanted)) return;

  const move = (from: string, to: string) => (entry: string) =>
    isWithin(entry, from) ? to + entry.slice(from.length) : entry;
  const corrected = (paths?: string) => [...new Set(splitPathList(paths).map(move(unwanted, wanted)))];
  const programs = corrected(current.PATH).filter((entry) => isWithin(entry, wanted));
  job.removeFromPath(programs.map(move(wanted, unwanted)));
  job.prependPath(behindVenv(programs));
  job.exportVariable('LD_LIBRARY_PATH', corrected(current.LD_LIBRARY_PATH).join(delimiter));
  job.exportVariable('ATB_HOME_PATH', wanted);
  if (loaded !== wanted) job.info(`ATB now uses its ${right} libraries, to match torch.`);
}
