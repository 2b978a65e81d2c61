import type { Python } from '../../python/interpreter.ts';
import { askPayload } from '../../python/payload.ts';
import { certificatesForPip } from '../../system/certificates.ts';
import type { Job } from '../../system/job/job.ts';
import { SECOND } from '../../system/text/units.ts';
import { listSetting, type PipSettings } from './settings.ts';

export interface IndexPage {
  /** Why it could not be read. */
  readonly problem?: string;
  /** The HTTP status of a refusal. */
  readonly status?: number;
  /** The seconds after which a refusal says to come back. */
  readonly retryAfter?: number;
  /** It is a web page, but not one of an index. */
  readonly isForeign?: boolean;
  /** The URLs that it links to, if asked for. */
  readonly files?: readonly string[];
}

export interface PageRequest {
  readonly pages: readonly string[];
  readonly seconds: number;
  readonly withFiles?: boolean;
  /** Obeys Retry-After, as far as `seconds` allow. */
  readonly waits?: boolean;
  readonly saveAs?: string;
}

/** Asked in Python, so that the answer holds for pip: the same proxy, certificates and `.netrc`. */
export async function fetchPages(
  job: Job,
  python: Python,
  pip: PipSettings,
  asked: PageRequest,
): Promise<readonly IndexPage[]> {
  const request = {
    ...asked,
    cert: certificates(pip),
    clientCert: pip.get('client-cert'),
    proxy: pip.get('proxy'),
    trustedHosts: listSetting(pip, 'trusted-host'),
  };
  const { report, stderr } = await askPayload<IndexPage[]>(job, python.executable, 'pip/indexes/index_client.py', {
    timeoutMs: (asked.seconds + 30) * SECOND,
    env: { ASCEND_CI_INDEX_REQUEST: JSON.stringify(request) },
  });
  job.signal.throwIfAborted();
  return report ?? asked.pages.map(() => ({ problem: stderr.trim().split('\n').at(-1) || 'no answer' }));
}

/** The certificates that pip would trust, when the runner names any. */
export function certificates(pip: PipSettings): string | undefined {
  return pip.get('cert') || certificatesForPip();
}

export function projectPage(index: string, project: string): string {
  return `${index.replace(/\/+$/, '')}/${project}/`;
}
