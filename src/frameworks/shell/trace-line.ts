import type { Exports } from './variables.ts';

/** An assignment, or a command that bash would start, with its words expanded. */
export type TraceLine =
  | { readonly name: string; readonly values: readonly string[]; readonly isArray: boolean }
  | { readonly words: readonly string[]; readonly exports?: Exports };

/** Arguments on a line of their own, with no command in front. */
export const isLooseArgument = (word: string) => /^\s*(?:[+~-]|[^\s/]\S*=|$)/.test(word);

export const holdsArguments = (line: TraceLine) =>
  'words' in line && line.words.some((word) => /^[+~]*\w[\w.]*=/.test(word));
