import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseRequirement } from '../../python/requirement.ts';
import { Failure } from '../../system/failure.ts';
import { randomId, writeAtomically } from '../../system/files.ts';
import { type ChildSpec, type Outcome, startChild } from '../../system/process/supervisor.ts';
import { listSome } from '../../system/text/lists.ts';
import { MINUTE, SECOND } from '../../system/text/units.ts';
import { type IndexFault, indexFailure } from '../indexes/index-faults.ts';
import { bareAddress, namedAs, type PackageSources } from '../indexes/sources.ts';
import { watchInstall } from './builds.ts';
import {
  describeInstall,
  findSourceFault,
  installFailure,
  isUvTransferFailure,
  PASSED_OVER_WHEEL,
  wrongHash,
} from './install-failure.ts';
import type { InstallSetup } from './install-setup.ts';
import { type DroppedNeed, droppedNeedIn, pipCannotDrop, RESOLVER_REPORT } from './pip-drops.ts';
import { withJournal } from './rollback.ts';
import type { InstallRequest, ListFile, ToolCall } from './tools.ts';

export type RunOptions = Partial<Pick<ChildSpec, 'env' | 'timeoutMs' | 'quiet' | 'launcher'>>;

interface CallOptions extends RunOptions, Pick<ChildSpec, 'onLine'> {
  /** A line for which this holds ends the call, as a failure. */
  readonly stopsAt?: (line: string) => boolean;
}

const MOST_WAITS = 3;
const LONGEST_WAIT = 5 * MINUTE;

/** Runs the calls in turn, and undoes them unless all succeed. Returns the one that failed. */
export async function runCalls(
  { job, python }: InstallSetup,
  label: string,
  calls: (listFile: ListFile) => ToolCall[],
  { timeoutMs = 60 * MINUTE, onLine, stopsAt, quiet, env, launcher }: CallOptions = {},
): Promise<Outcome | undefined> {
  const lists = join(job.folder, `requirements-${randomId()}`);
  const listFile: ListFile = (lines) => {
    const file = join(lists, `${randomId()}.txt`);
    writeAtomically(file, `${lines.join('\n')}\n`, 0o600);
    return file;
  };
  return withJournal(job, python, async (holding) => {
    for (const call of calls(listFile)) {
      // Outside the workspace, where uv would apply the project's own [tool.uv] settings.
      const spec = {
        ...call,
        launcher,
        label,
        timeoutMs,
        quiet,
        holding,
        cwd: job.folder,
        env: { ...call.env, ...env },
      };
      let passedOver: string | undefined;
      let isStopped = false;
      const child = startChild(job, {
        ...spec,
        // The log file alone gets the resolver's report.
        quiet: quiet || stopsAt !== undefined,
        onLine(line) {
          if (stopsAt && !quiet && !RESOLVER_REPORT.test(line)) job.info(line);
          if (PASSED_OVER_WHEEL.test(line)) passedOver ??= line;
          isStopped ||= stopsAt?.(line) ?? false;
          if (isStopped) void child.stop();
          onLine?.(line);
        },
      });
      const ended = await child.finished;
      job.signal.throwIfAborted();
      const tail = ended.tail.split('\n').filter((line) => !RESOLVER_REPORT.test(line));
      const outcome = { ...ended, ok: ended.ok && !isStopped, tail: tail.join('\n') };
      if (passedOver && !outcome.endedBy) return { ...outcome, ok: false, tail: passedOver };
      if (!outcome.ok) return outcome;
    }
  }).finally(() => rmSync(lists, { recursive: true, force: true }));
}

/**
 * Installs, and waits when an index asks for that. It leaves out an extra source that fails, and turns to the other
 * tool when uv cannot fetch a file or pip cannot drop a requirement.
 */
export async function runInstall(setup: InstallSetup, given: PackageSources, asked: InstallRequest & RunOptions) {
  const { job } = setup;
  const targets = [...asked.targets, ...(asked.editables ?? [])];
  const subject = describeTargets(targets);
  const deadline = performance.now() + (asked.timeoutMs ?? 60 * MINUTE);
  const needsUv = asked.dependencies !== false && namedAs(given, 'preferred').length > 0;
  const first = await (needsUv ? requireUv(setup) : setup.tool(given));
  let [tool, sources, request] = [first, given, asked];
  const [before, noteInstall] = [setup.packages(), watchInstall(setup.python, given.named)];
  let skipped: Failure | undefined;
  if (!request.quiet) job.info(`Installing with ${tool.name}: ${targets.length > 200 ? subject : targets.join(' ')}`);
  for (let waits = 0; ; ) {
    const timeoutMs = Math.max(1, deadline - performance.now());
    const calls = (listFile: ListFile) => tool.install(request, sources, listFile);
    const { drops } = request;
    let dropped: DroppedNeed | undefined;
    const stopsAt =
      drops && tool.name === 'pip'
        ? (line: string) => {
            dropped = droppedNeedIn(line, drops, before);
            return dropped !== undefined;
          }
        : undefined;
    const failed = await runCalls(setup, `The install of ${subject}`, calls, { ...request, timeoutMs, stopsAt });
    if (failed === undefined) return noteInstall();

    const mismatch = wrongHash(failed, request);
    const fault = mismatch ? undefined : await findSourceFault(setup.context(sources), tool.name, failed);
    const refusal = dropped && pipCannotDrop(dropped, failed);
    const failure = fault ? indexFailure(`${subject} could not be installed.`, fault, failed) : (mismatch ?? refusal);
    const waitMs = (fault?.retryAfter ?? Number.POSITIVE_INFINITY) * SECOND;
    const others = fault && withoutSource(sources, fault);
    const mayPassOn =
      tool === first && !needsUv && !mismatch && (tool.name === 'uv' ? isUvTransferFailure(failed) : refusal);
    const next = mayPassOn && (await setup.otherTool(tool));
    if (waits++ < MOST_WAITS && waitMs <= Math.min(LONGEST_WAIT, deadline - performance.now())) {
      job.info(`${fault?.sentence} Trying again in ${waitMs / SECOND} s.`);
      await sleep(waitMs, undefined, { signal: job.signal });
    } else if (next) {
      job.notice(`${refusal?.message ?? 'uv could not fetch a package.'} Trying ${next.name}.`);
      tool = next;
    } else if (others) {
      job.notice(`${fault.sentence} Trying the other sources.`);
      sources = others;
      if (fault.release) request = { ...request, constraints: [...(request.constraints ?? []), fault.release] };
      skipped ??= failure;
    } else {
      // That the other sources lack the package is no news.
      const { message, details } = failure ?? skipped ?? (await installFailure(failed, request));
      throw new Failure(message, { ...details, install: describeInstall(asked, failed) });
    }
  }
}

async function requireUv(setup: InstallSetup) {
  const tool = await setup.tool();
  const uv = tool.name === 'uv' ? tool : await setup.otherTool(tool);
  if (uv) return uv;
  throw new Failure(
    "The project prefers an index of its own, and pip would take a stranger's newer package of the same name.",
    {
      cause: 'installer-missing',
      fix: 'Use installer: uv, or mark that index as explicit and name it for each package that comes from it.',
    },
  );
}

/** Undefined unless the fault lies with one of the sources that we added, and another is left. */
function withoutSource(sources: PackageSources, { url }: IndexFault): PackageSources | undefined {
  const isSound = (source: string) =>
    url === undefined || !`${bareAddress(url)}/`.startsWith(`${bareAddress(source)}/`);
  const [extraIndexes, links] = [sources.extraIndexes.filter(isSound), sources.links.filter(isSound)];
  const isShorter = extraIndexes.length + links.length < sources.extraIndexes.length + sources.links.length;
  return isShorter ? { ...sources, extraIndexes, links } : undefined;
}

export function describeTargets(targets: readonly string[]): string {
  return listSome([...new Set(targets.map((target) => parseRequirement(target)?.name ?? target))], 3);
}
