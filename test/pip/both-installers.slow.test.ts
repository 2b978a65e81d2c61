import { describe, test } from 'vitest';
import { FAULTS, namesFaults, obeysRetryAfter, passesOverDamagedWheel } from './index-faults.ts';

describe.each(['uv', 'pip'])('with %s alone', (installer) => {
  test('every fault of an index is named', () => namesFaults(installer, Object.keys(FAULTS)));
  test('Retry-After is obeyed', () => obeysRetryAfter(installer));
  test('an extra index with a damaged wheel passes the turn', () => passesOverDamagedWheel(installer));
});
