export type Metrics = Readonly<Record<string, number>>;

/** A number as Python prints it: 0.5, 1e-06, nan, -inf, or numpy 2's np.float64(0.5). */
export function pythonNumber(text: string): number {
  const bare = text.trim().replace(/^[\w.]+\((.*)\)$/, '$1');
  return bare === '' ? Number.NaN : Number(bare.replace(/^([+-]?)inf$/, '$1Infinity'));
}
