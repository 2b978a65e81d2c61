import { STRENGTHS } from './rule.ts';
import type { Match } from './scanner.ts';

/** The match that best accounts for the rest: the strongest, then the earliest, then whatever brought that about. */
export function rootCause(matches: readonly Match[]): Match | undefined {
  const ranked = matches.toSorted((a, b) => STRENGTHS.indexOf(b.strength) - STRENGTHS.indexOf(a.strength));
  const [strongest] = ranked;
  if (strongest === undefined) return undefined;
  const root = ranked.find(({ rule }) => rule.explains?.includes(strongest.rule.cause));
  return root === undefined ? strongest : { ...root, strength: strongest.strength };
}
