import type { Leg } from './model.ts';
import { AXES } from './plan.ts';

/** The legs laid out for the summary and the picture alike. */
export interface Grid {
  /** What every leg has in common, such as `Python 3.11`. */
  readonly shared: readonly string[];
  readonly rowHeadings: readonly string[];
  readonly columnHeadings: readonly string[];
  readonly rows: readonly { readonly labels: readonly string[]; readonly cells: readonly (Leg | undefined)[] }[];
}

const MOST_COLUMNS = 6;
const NOT_SET = '–';

export function layOut(legs: readonly Leg[]): Grid {
  const valuesOf = (axis: string) => distinct(legs.map(({ plan }) => plan[axis] ?? NOT_SET));
  const stated = (axis: string) => valuesOf(axis).filter((value) => value !== NOT_SET);
  // An impossible leg has no resolved versions; that alone must not turn a shared value into a column.
  const isShared = (axis: string) =>
    stated(axis).length <= 1 &&
    distinct(legs.filter(({ status }) => status !== 'skipped').map(({ plan }) => plan[axis] ?? NOT_SET)).length <= 1;
  const varying = [...AXES.keys()].filter((axis) => !isShared(axis));
  const shared = [...AXES.keys()].filter(isShared).flatMap((axis) => stated(axis).map((value) => caption(axis, value)));
  const labelsOf = (leg: Leg, axes: readonly string[]) => axes.map((axis) => leg.plan[axis] ?? NOT_SET);
  const countRows = (axes: readonly string[]) => distinct(legs.map((leg) => labelsOf(leg, axes).join('\n'))).length;

  if (varying.length === 0 || countRows(varying) < legs.length) {
    const rows = legs.map((leg) => ({ labels: [leg.name], cells: [leg] }));
    return { shared, rowHeadings: ['Leg'], columnHeadings: ['Result'], rows };
  }
  // Across goes the axis that saves the most rows; on a tie, the hardware, which comes last.
  const without = (axis: string | undefined) => varying.filter((other) => other !== axis);
  const [across] = varying
    .filter(
      (axis) => varying.length > 1 && valuesOf(axis).length <= MOST_COLUMNS && countRows(without(axis)) < legs.length,
    )
    .reverse()
    .sort((a, b) => countRows(without(a)) - countRows(without(b)));
  const down = without(across);
  const columns = across ? valuesOf(across) : [NOT_SET];
  const rows = distinct(legs.map((leg) => labelsOf(leg, down).join('\n'))).map((key) => {
    const inRow = legs.filter((leg) => labelsOf(leg, down).join('\n') === key);
    const cells = columns.map((value) => inRow.find(({ plan }) => !across || (plan[across] ?? NOT_SET) === value));
    return { labels: key.split('\n'), cells };
  });
  return {
    shared,
    rowHeadings: down.map((axis) => AXES.get(axis) ?? axis),
    columnHeadings: across ? columns.map((value) => caption(across, value)) : ['Result'],
    rows,
  };
}

/** In the matrix's own order. */
function distinct(values: readonly string[]): string[] {
  return [...new Set(values)];
}

function caption(axis: string, value: string): string {
  if (axis === 'chip') return value.toUpperCase();
  return axis.endsWith('-version') ? `${AXES.get(axis)} ${value}` : value;
}
