import { isMap, isScalar, parseDocument } from 'yaml';
import { BadInput } from '../system/failure.ts';
import type { UserRows } from './rows.ts';

export interface StackFile {
  /** Shared input name to its text, as written. */
  readonly values: ReadonlyMap<string, string>;
  readonly rows: UserRows;
}

export function parseStackFile(bytes: Uint8Array, fileName: string): StackFile {
  // The failsafe schema reads every scalar as text, so an unquoted 3.10 stays 3.10.
  const document = parseDocument(new TextDecoder().decode(bytes), { schema: 'failsafe' });
  const [error] = document.errors;
  if (error) throw new BadInput(`${fileName} is not valid YAML: ${error.message}`, 'Correct that line.');
  const values = new Map<string, string>();
  for (const { key, value } of isMap(document.contents) ? document.contents.items : []) {
    if (isScalar(key) && isScalar(value)) {
      values.set(String(key.value).toLowerCase().replaceAll('_', '-'), String(value.value));
    }
  }
  return { values, rows: {} };
}
