import * as v from 'valibot';
import { BadInput } from '../../system/failure.ts';

export const TEXT = v.optional(v.string());

/** A lone value counts as a list of one, and an absent one as an empty list. */
export function listOf<Item extends v.GenericSchema>(item: Item) {
  const asList = v.transform((value): unknown => [value].flat());
  return v.optional(v.pipe(v.unknown(), asList, v.array(item)), []);
}

export function tableOf<Item extends v.GenericSchema>(item: Item) {
  return v.optional(v.record(v.string(), item), {});
}

/** Text, or a table. Choosing by the value lets a mistake name the key inside the table. */
export function textOr<Table extends v.GenericSchema>(table: Table) {
  return v.lazy((value) => (typeof value === 'object' ? table : v.string()));
}

/** Keys that the shape does not name are other tools' business, and are left out. */
export function readAs<Shape extends v.GenericSchema>(
  shape: Shape,
  document: unknown,
  file: string,
): v.InferOutput<Shape> {
  const result = v.safeParse(shape, document, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const expected = { string: 'text in quotes', boolean: 'true or false' }[issue.type] ?? 'a table';
  const problem = issue.input === undefined ? 'is missing' : `must be ${expected}`;
  throw new BadInput(`${file} cannot be read: ${v.getDotPath(issue)} ${problem}.`, 'Correct it there.');
}
