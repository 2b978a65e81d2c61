import { type ArithmeticExpression, parse } from 'unbash';
import { BadInput } from '../../system/failure.ts';
import { isKnown, marksOf, notRun } from './unknowns.ts';

export interface Operands {
  get(name: string): string;
  set(name: string, value: string): void;
  /** Expands the variables and substitutions in a piece of source. */
  expand(source: string): string;
}

/** A number, or the marks of what it depends on. */
type Sum = bigint | string;

const BINARY = new Map<string, (a: bigint, b: bigint) => bigint | boolean>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['%', (a, b) => a % b],
  ['**', (a, b) => a ** b],
  ['<<', (a, b) => a << (b & 63n)],
  ['>>', (a, b) => a >> (b & 63n)],
  ['&', (a, b) => a & b],
  ['|', (a, b) => a | b],
  ['^', (a, b) => a ^ b],
  ['<', (a, b) => a < b],
  ['<=', (a, b) => a <= b],
  ['>', (a, b) => a > b],
  ['>=', (a, b) => a >= b],
  ['==', (a, b) => a === b],
  ['!=', (a, b) => a !== b],
  [',', (_, b) => b],
]);
const MOST_NESTED_VARIABLES = 8;

/** Evaluates the inside of `$((...))` as bash does: in 64-bit integers, after its `$` forms are replaced as text. */
export function calculate(written: string, operands: Operands, depth = 0): string {
  const source = /[$`"]/.test(written) && depth === 0 ? operands.expand(written) : written;
  if (!isKnown(source)) return marksOf(source);
  if (source.trim() === '') return '0';
  const refuse = (why: string) =>
    new BadInput(`overrides cannot work out $((${source.trim().slice(0, 80)})): ${why}.`, 'Correct the sum.');
  if (depth > MOST_NESTED_VARIABLES) throw refuse('its variables refer to each other');

  function operand(text: string): Sum {
    if (/^(?:[1-9]\d*|0x[\da-f]+)$/i.test(text)) return BigInt(text);
    if (/^0[0-7]*$/.test(text)) return BigInt(`0o${text}`);
    if (/^10#\d+$/.test(text)) return BigInt(text.slice(3));
    if (/^\w+[[#]/.test(text)) return notRun(source);
    if (!/^[A-Za-z_]\w*$/.test(text)) throw refuse(`"${text}" is not a whole number`);
    const value = calculate(operands.get(text), operands, depth + 1);
    return isKnown(value) ? BigInt(value) : value;
  }

  function apply(operator: string, a: Sum, b: Sum): Sum {
    if (typeof a === 'string' || typeof b === 'string') return marksOf(String(a), String(b));
    if (b === 0n && /[/%]/.test(operator)) throw refuse('it divides by 0');
    if (b < 0n && operator === '**') throw refuse('its exponent is negative');
    const result = b > 64n && operator === '**' ? undefined : BINARY.get(operator)?.(a, b);
    return result === undefined ? notRun(source) : BigInt.asIntN(64, BigInt(result));
  }

  function store(target: ArithmeticExpression, value: Sum): Sum {
    if (target.type !== 'ArithmeticWord' || !/^\w+$/.test(target.value))
      throw refuse('it assigns to what is no plain variable');
    operands.set(target.value, String(value));
    return value;
  }

  function evaluate(node: ArithmeticExpression): Sum {
    switch (node.type) {
      case 'ArithmeticWord':
        return operand(node.value);
      case 'ArithmeticGroup':
        return evaluate(node.expression);
      case 'ArithmeticTernary': {
        const test = evaluate(node.test);
        return typeof test === 'string' ? test : evaluate(test ? node.consequent : node.alternate);
      }
      case 'ArithmeticUnary': {
        const value = evaluate(node.operand);
        if (node.operator === '!') return apply('==', value, 0n);
        if (node.operator === '~') return apply('^', value, -1n);
        if (node.operator.length === 1) return apply(node.operator, 0n, value);
        const changed = store(node.operand, apply(node.operator.charAt(0), value, 1n));
        return node.prefix ? changed : value;
      }
      case 'ArithmeticBinary': {
        const { operator, left, right } = node;
        if (operator === '=') return store(left, evaluate(right));
        const first = evaluate(left);
        if (BINARY.has(operator)) return apply(operator, first, evaluate(right));
        if (operator.endsWith('=')) return store(left, apply(operator.slice(0, -1), first, evaluate(right)));
        if (typeof first === 'string') return first;
        return apply('!=', (operator === '&&') === (first !== 0n) ? evaluate(right) : first, 0n);
      }
      default:
        return notRun(source);
    }
  }

  if (/^\s*\w+\s*$/.test(source)) return String(operand(source.trim()));
  const { commands, errors } = parse(`((${source}))`);
  const command = commands[0]?.command;
  const expression = command?.type === 'ArithmeticCommand' ? command.expression : undefined;
  // The parser is tolerant, and stops at what it cannot read.
  if (errors || !expression || expression.end - 2 < source.trimEnd().length) throw refuse('it is no sum');
  return String(evaluate(expression));
}
