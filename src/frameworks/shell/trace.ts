import { resolve } from 'node:path';
import type { Assignment, Case, Command, CompoundList, If, ParsedScript, SyntaxNode } from 'unbash';
import { BadInput } from '../../system/failure.ts';
import { evaluateAssignment } from './assignment.ts';
import { both, either, matches, not, type Truth, testExpression } from './conditions.ts';
import { Expander } from './expansion.ts';
import { knownResult } from './known-commands.ts';
import { holdsArguments, isLooseArgument, type TraceLine } from './trace-line.ts';
import { isKnown, marksOf, notRun, testedText } from './unknowns.ts';
import { Variables } from './variables.ts';

const MOST_STEPS = 20_000;
const MOST_NESTED_CALLS = 32;

/** Thrown for `exit`, `return`, `break` and `continue`. */
class Jump {
  constructor(
    readonly keyword: string,
    readonly truth: Truth,
  ) {}
}

/** Follows a script's assignments, branches, loops and functions as bash would, and starts nothing. */
export class Trace {
  readonly lines: TraceLine[] = [];
  readonly variables: Variables;
  readonly expander: Expander;
  /** The last line that the script echoed. */
  lastEcho = '';
  private readonly functions = new Map<string, SyntaxNode>();
  /** For each function in progress, what its local variables hide. */
  private readonly calls: Map<string, readonly string[] | undefined>[] = [];
  private output = '';
  private steps = 0;
  /** Marks, while it is not known whether bash would get here. They spoil whatever is assigned. */
  private doubt = '';
  /** The same, from a jump that may have been taken until the end of its loop or function. */
  private doubtAfterJump = '';

  constructor(
    private readonly source: string,
    env: NodeJS.ProcessEnv,
    /** Chooses the commands whose lines get `exports`. */
    private readonly needsExports: (words: readonly string[]) => boolean,
  ) {
    this.variables = new Variables({ ...env, PWD: process.cwd() });
    this.expander = new Expander(this.variables, {
      assign: (name, values) => this.assign(name, values),
      outputOf: (script, text) => {
        const [outer, lines] = [this.output, this.lines.length];
        this.output = '';
        this.subshell(script);
        const printed = this.output.replace(/\n+$/, '');
        this.output = outer;
        this.lines.length = lines;
        return testedText(printed) === undefined ? notRun(text) : printed;
      },
    });
  }

  /** Returns false if the script ends at an `exit` that reports a failure. */
  follow(script: ParsedScript): boolean {
    return this.until(/./, () => this.run(script) || true) !== false;
  }

  private until(keywords: RegExp, work: () => Truth): Truth {
    try {
      return work();
    } catch (error) {
      if (error instanceof Jump && keywords.test(error.keyword)) return error.truth;
      throw error;
    }
  }

  /** Runs a loop or a function, up to a jump out of it. */
  private enclosed(keywords: RegExp, work: () => Truth): Truth {
    const outer = this.doubtAfterJump;
    const truth = this.until(keywords, work);
    const isSure = this.doubtAfterJump === outer;
    this.doubtAfterJump = outer;
    return isSure ? truth : undefined;
  }

  private subshell(node: SyntaxNode): Truth {
    return this.variables.apart(() => this.until(/./, () => this.run(node)));
  }

  private perhaps(condition: { pos: number; end: number }, work: () => unknown): undefined {
    const outer = this.doubt;
    this.doubt ||= notRun(this.source.slice(condition.pos, condition.end));
    work();
    this.output += this.doubt;
    this.doubt = outer;
    return undefined;
  }

  private assign(name: string, values: readonly string[] | undefined): void {
    const doubt = this.doubt || this.doubtAfterJump;
    this.variables.set(name, doubt ? [doubt] : values);
  }

  private run(node: SyntaxNode): Truth {
    this.steps += 1;
    if (this.steps > MOST_STEPS || this.calls.length > MOST_NESTED_CALLS) {
      throw new BadInput(
        'overrides holds a loop or a function that does not end.',
        "Paste only the trainer's command.",
      );
    }
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        return node.commands.reduce<Truth>((_, statement) => this.run(statement.command), true);
      case 'Command':
        return this.command(node);
      case 'Redirected':
        return this.redirected(node, () => this.run(node.command));
      case 'BraceGroup':
        return this.run(node.body);
      case 'Subshell':
        return this.subshell(node.body);
      case 'Pipeline': {
        const truths = node.commands.map((part, index) => {
          const lines = this.lines.length;
          const truth = node.commands.length > 1 ? this.subshell(part) : this.run(part);
          // What follows a `|` most often only filters the output.
          if (index > 0 && !this.lines.slice(lines).some(holdsArguments)) this.lines.length = lines;
          return truth;
        });
        return node.prefixes.filter(({ type }) => type === 'Negation').reduce(not, truths.at(-1));
      }
      case 'AndOr':
        return node.commands.reduce<Truth>((truth, next, index) => {
          const isOr = node.operators[index - 1] === '||';
          if (truth !== undefined) return truth === isOr ? truth : this.run(next);
          this.perhaps({ pos: node.pos, end: node.commands[index - 1]?.end ?? 0 }, () => (truth = this.run(next)));
          return (isOr ? either : both)([undefined, truth]);
        }, true);
      case 'If':
        return this.branch([node, ...node.elif], node.else);
      case 'Case':
        return this.choose(node);
      case 'For': {
        const values = node.wordlist?.flatMap((word) => this.expander.fields(word)) ?? this.variables.positional;
        const pass = (value: string) => {
          this.assign(node.name.value, [value]);
          const body = () => this.until(/continue/, () => this.run(node.body));
          return isKnown(value) ? body() : this.perhaps(node, body);
        };
        return this.enclosed(/break/, () => values.map(pass).at(-1));
      }
      case 'While':
        return this.enclosed(/break/, () => {
          for (;;) {
            const goesOn = node.kind === 'while' ? this.run(node.clause) : not(this.run(node.clause));
            if (goesOn === undefined || (goesOn && this.doubtAfterJump))
              return this.perhaps(node, () => this.run(node.body));
            if (!goesOn) return true;
            this.until(/continue/, () => this.run(node.body));
          }
        });
      case 'Function':
        this.functions.set(node.name.value, node.body);
        return true;
      case 'TestCommand':
        return testExpression(node.expression, this.expander);
      case 'ArithmeticCommand': {
        const sum = this.expander.sum(node.body);
        return isKnown(sum) ? sum !== '0' : undefined;
      }
      default:
        return this.perhaps(node, () => 'body' in node && typeof node.body === 'object' && this.run(node.body));
    }
  }

  private branch([first, ...others]: readonly Pick<If, 'clause' | 'then'>[], otherwise?: CompoundList): Truth {
    if (first === undefined) return otherwise === undefined || this.run(otherwise);
    const truth = this.run(first.clause);
    if (truth !== undefined) return truth ? this.run(first.then) : this.branch(others, otherwise);
    return this.perhaps(first.clause, () => [this.run(first.then), this.branch(others, otherwise)]);
  }

  private choose(node: Case): Truth {
    const value = this.expander.text(node.word);
    let fallsThrough = false;
    for (const [index, { pattern, body, terminator = ';;' }] of node.items.entries()) {
      const truth: Truth = fallsThrough || either(pattern.map((word) => matches(value, this.expander.pattern(word))));
      if (truth === undefined)
        return this.perhaps(node, () => node.items.slice(index).map((item) => this.run(item.body)));
      const result = truth && this.run(body);
      if (truth && terminator === ';;') return result;
      fallsThrough = truth && terminator === ';&';
    }
    return true;
  }

  private redirected({ redirects }: Pick<Command, 'redirects'>, work: () => Truth): Truth {
    const { output } = this;
    const truth = work();
    const takesOutput = (one: Command['redirects'][number]) =>
      one.operator.includes('>') && (one.descriptor?.type !== 'FileDescriptor' || one.descriptor.value === 1);
    if (redirects.some(takesOutput)) this.output = output;
    return truth;
  }

  private assignment(node: Assignment): TraceLine {
    const { written, result } = evaluateAssignment(node, this.expander, this.variables);
    this.assign(node.name, result);
    return { name: node.name, values: this.doubt ? [this.doubt] : written, isArray: node.value.type === 'ArrayValue' };
  }

  private declare(keyword: string, args: Command['args']): Truth {
    const flags = args.flatMap(({ text }) => (text.startsWith('-') ? [text] : [])).join('');
    if (flags.includes('f')) return true;
    for (const arg of args.filter(({ text }) => !text.startsWith('-'))) {
      const [name = '', value] = arg.type === 'Assignment' ? [arg.name] : this.expander.text(arg).split(/=(.*)/s);
      const locals = /local|declare/.test(keyword) && !flags.includes('g') ? this.calls.at(-1) : undefined;
      if (locals && !locals.has(name)) locals.set(name, this.variables.peek(name));
      if (keyword !== 'export' && /[Ailnu]/.test(flags)) this.assign(name, [notRun(`${keyword} ${flags} ${arg.text}`)]);
      else if (arg.type === 'Assignment') this.assignment(arg);
      else if (value !== undefined) this.assign(name, [value]);
      else if (locals || keyword === 'unset') this.assign(name, undefined);
      if (keyword === 'export' || flags.includes('x')) this.variables.setExported(name, !flags.includes('n'));
      if (keyword === 'unset' && !this.doubt && !this.doubtAfterJump) this.variables.setExported(name, false);
    }
    return true;
  }

  private call(body: SyntaxNode, args: readonly string[]): Truth {
    const { positional } = this.variables;
    this.variables.positional = args;
    this.calls.push(new Map());
    try {
      return this.enclosed(/return/, () => this.run(body));
    } finally {
      for (const [name, values] of this.calls.pop() ?? []) this.variables.set(name, values);
      this.variables.positional = positional;
    }
  }

  private command(node: Command): Truth {
    const keyword = node.name?.text ?? '';
    if (/^(?:export|declare|readonly|local|unset)$/.test(keyword)) return this.declare(keyword, node.args);
    const expand = () =>
      [node.name, ...node.args].flatMap((word) =>
        word?.type === 'Word' ? this.expander.fields(word) : word ? [notRun(word.text)] : [],
      );
    const assignments = node.prefix.filter((prefix) => prefix.type === 'Assignment');
    const words = expand();
    if (!isLooseArgument(words[0] ?? '')) {
      // Assignments in front of a command are exported to that command alone.
      const names = assignments.map(({ name }) => name);
      return this.variables.restoring(names, () => {
        for (const assignment of assignments) {
          this.variables.set(assignment.name, evaluateAssignment(assignment, this.expander, this.variables).result);
          this.variables.setExported(assignment.name, true);
        }
        return this.redirected(node, () => this.start(words, node));
      });
    }
    this.lines.push(...assignments.map((assignment) => this.assignment(assignment)));
    if (words.length > 0) this.lines.push({ words: assignments.length > 0 ? expand() : words });
    const assigned = assignments.flatMap(({ name }) => this.variables.peek(name) ?? []);
    return testedText(assigned.join('')) === undefined ? undefined : true;
  }

  private start(words: readonly string[], node: Command): Truth {
    const [name = '', ...args] = words;
    const { variables } = this;
    const body = this.functions.get(name);
    if (body) return this.call(body, args);
    if (/^(?:exit|return|break|continue)$/.test(name)) {
      if (!this.doubt && !this.doubtAfterJump) throw new Jump(name, (args[0] ?? '0') === '0');
      if (name !== 'exit') this.doubtAfterJump ||= this.doubt;
      return undefined;
    }
    const known =
      knownResult(words) ?? (name === 'pwd' ? { truth: true, line: variables.peek('PWD')?.[0] } : undefined);
    if (known?.line !== undefined) this.output += `${known.line}\n`;
    if (name === 'echo') this.lastEcho = testedText(args.join(' ')) ?? '';
    if (known) return known.truth;
    if (name === 'shift') variables.positional = variables.positional.slice(Number(args[0] ?? 1));
    if (name === 'set' && args.includes('--')) variables.positional = args.slice(args.indexOf('--') + 1);
    const allExport = name === 'set' && /^(?:[-+]\w+ |\w+ )*?([-+])(?:\w*a|\w*o allexport)/.exec(args.join(' '));
    if (allExport) variables.exportsAll = allExport[1] === '-';
    if (name === 'let') for (const sum of args) this.expander.sum(sum);
    if (/^(?:shift|set|let)$/.test(name)) return true;

    const result = notRun(this.source.slice(node.pos, node.end));
    if (name === 'cd') {
      const path = [variables.peek('PWD')?.[0] ?? '', args.at(-1) ?? ''];
      this.assign('PWD', [marksOf(...path) || resolve(...path)]);
    } else this.output += result;
    const isFilled = /^(?:read|mapfile|readarray)$/.test(name) || (name === 'printf' && args[0] === '-v');
    for (const target of isFilled ? args : []) this.assign(target, [result]);
    this.lines.push({ words, exports: this.needsExports(words) ? variables.exports() : undefined });
    return name === 'cd' || undefined;
  }
}
