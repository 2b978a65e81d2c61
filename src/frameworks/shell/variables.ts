import { BadInput } from '../../system/failure.ts';

const LONGEST_VALUE = 256 * 1024;

export function requireShort(length: number): void {
  if (length <= LONGEST_VALUE) return;
  throw new BadInput(`overrides builds a value of over ${LONGEST_VALUE} characters.`, 'Write the values out.');
}

/** What a script changes in the environment of a command. `undefined` removes a variable, and a value may hold marks. */
export type Exports = ReadonlyMap<string, string | undefined>;

/** A script's variables over those of the environment. Each is an array, and a plain value is its first element. */
export class Variables {
  /** The script's own variables that it has used. */
  readonly used = new Set<string>();
  /** `$1` and on. A pasted script has none, a function has those of its call. */
  positional: readonly string[] = [];
  /** `set -a`: every assignment exports. */
  exportsAll = false;
  private own = new Map<string, readonly string[] | undefined>();
  /** Where the script has said so. Otherwise a variable is exported if it came from the environment. */
  private isExported = new Map<string, boolean>();

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  peek(name: string): readonly string[] | undefined {
    if (name === '@' || name === '*') return this.positional;
    if (name === '#') return [String(this.positional.length)];
    if (this.own.has(name)) return this.own.get(name);
    const value = /^\d+$/.test(name) ? this.positional[Number(name) - 1] : this.env[name];
    return typeof value === 'string' ? [value] : undefined;
  }

  get(name: string): readonly string[] | undefined {
    if (this.own.has(name)) this.used.add(name);
    return this.peek(name);
  }

  set(name: string, values: readonly string[] | undefined): void {
    requireShort(values?.reduce((length, value) => length + value.length + 1, 0) ?? 0);
    this.own.set(name, values);
    if (this.exportsAll && values) this.isExported.set(name, true);
  }

  setExported(name: string, isExported: boolean): void {
    this.isExported.set(name, isExported);
  }

  exports(): Exports {
    const changes = new Map<string, string | undefined>();
    for (const name of new Set([...this.own.keys(), ...this.isExported.keys()])) {
      const isExported = this.isExported.get(name) ?? name in this.env;
      // bash exports no array, and the trainer does not start in the script's folder.
      const values = isExported && name !== 'PWD' ? this.peek(name) : undefined;
      if (values?.length === 1) changes.set(name, values[0]);
      else if (!isExported && name in this.env) changes.set(name, undefined);
    }
    return changes;
  }

  /** Runs `work`, and then gives these variables back what they held. */
  restoring<T>(names: readonly string[], work: () => T): T {
    const restorers = [this.own, this.isExported].flatMap((map: Map<string, unknown>) =>
      names.map((name) => {
        const [wasThere, held] = [map.has(name), map.get(name)];
        return () => (wasThere ? map.set(name, held) : map.delete(name));
      }),
    );
    try {
      return work();
    } finally {
      for (const restore of restorers) restore();
    }
  }

  /** Runs `work` as a subshell, whose assignments end with it. */
  apart<T>(work: () => T): T {
    const { own, isExported, exportsAll, positional } = this;
    this.own = new Map(own);
    this.isExported = new Map(isExported);
    try {
      return work();
    } finally {
      this.own = own;
      this.isExported = isExported;
      this.exportsAll = exportsAll;
      this.positional = positional;
    }
  }
}
