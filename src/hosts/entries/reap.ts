import { endNotedTrees } from '../../system/process-tree.ts';
import { SECOND } from '../../system/units.ts';

const [folder] = process.argv.slice(2);
if (folder) await endNotedTrees(folder, SECOND);
