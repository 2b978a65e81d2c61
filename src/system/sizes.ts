const UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

/** Decimal units, as download pages and installers use them: `1.3 GB`. */
export function formatBytes(bytes: number): string {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${UNITS[power]}`;
}

/** Reads `40GB`, `1.5 GiB`, `500m` or `0`. Any other bare number is refused: its unit would be a guess. */
export function parseBytes(text: string): number | undefined {
  if (text.trim() === '0') return 0;
  const [, amount, prefix = '', binary] = /^(\d+(?:\.\d+)?) *(?:([kmgt])(i?)b?|b)$/i.exec(text.trim()) ?? [];
  if (amount === undefined) return undefined;
  const power = prefix === '' ? 0 : 'kmgt'.indexOf(prefix.toLowerCase()) + 1;
  return Math.round(Number(amount) * (binary ? 1024 : 1000) ** power);
}
