/** CANN's packages, in the order of their installation. */
export const PARTS = ['toolkit', 'ops', 'nnal'] as const;
export type Part = (typeof PARTS)[number];

export const PART_TITLES: Readonly<Record<Part, string>> = { toolkit: 'toolkit', ops: 'operators', nnal: 'NNAL' };
