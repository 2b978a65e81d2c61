import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';

export const HOST_RECORD = 'Install_Path=/data/Ascend\nToolkit_InstallPath=/data/Ascend\n';
export const RECORD_FILE = 'host/etc/Ascend/ascend_cann_install.info';

/** The last file that each simulated installer writes. */
export function expectWhole(home: string) {
  const payloads = [join(home, 'share/toolkit'), join(home, 'share/ops'), join(home, '../nnal/share/nnal')];
  expect(payloads.map((folder) => statSync(join(folder, 'payload')).size)).toEqual([1024, 1024, 1024]);
}

export function expectHostRecord(root: string) {
  expect(readdirSync(join(root, dirname(RECORD_FILE)))).toEqual(['ascend_cann_install.info']);
  expect(readFileSync(join(root, RECORD_FILE), 'utf8')).toBe(HOST_RECORD);
}
