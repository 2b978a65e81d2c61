import { endTree, type ProcessTree } from '../../system/process-tree.ts';
import { SECOND } from '../../system/units.ts';

const trees: ProcessTree[] = JSON.parse(process.argv[2] ?? '[]');
await Promise.all(trees.map((tree) => endTree(tree, SECOND)));
