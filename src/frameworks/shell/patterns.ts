/** Finding a pattern with a `*` takes time in the square of the value's length. */
const LONGEST_WITH_STAR = 4096;
const TOKEN = /\\.|\[.[^\]]*\]|\*+|./gs;
const SUPPORTED_SET = /^\[[!^]?-?(?:[\w. /,=](?:-\w)?)+-?\]$/;

function tokenSource(token: string): string {
  if (token === '?') return '.';
  return SUPPORTED_SET.test(token) ? token.replace('[!', '[^') : token.slice(-1).replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
}

/**
 * A glob as a regular expression for `value`. Undefined for one outside the subset. Each `*` but the last takes the
 * shortest stretch that fits, and is never tried again, since trying all would take time exponential in their number.
 */
export function globSource(glob: string | undefined, value: string, lastStar = '.*'): string | undefined {
  const stretches = [''];
  for (const token of glob?.match(TOKEN) ?? []) {
    if (/^\[./s.test(token) && !SUPPORTED_SET.test(token)) return undefined;
    stretches.push(token.startsWith('*') ? '' : `${stretches.pop()}${tokenSource(token)}`);
  }
  const [first, ...starred] = stretches;
  if (glob === undefined || (starred.length > 0 && value.length > LONGEST_WITH_STAR)) return undefined;
  const atomic = (stretch: string, index: number) => `(?=(?<s${index}>.*?${stretch}))\\k<s${index}>`;
  return [first, ...starred.slice(0, -1).map(atomic), ...starred.slice(-1).map((last) => lastStar + last)].join('');
}
