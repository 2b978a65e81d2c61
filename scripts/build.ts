// Writes dist/ and every other generated file. With --check it writes nothing, and fails if any is stale.
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { COMMANDS } from '../src/commands/index.ts';
import { isFile } from '../src/system/files.ts';
import { bundleFiles } from './generate/bundle.ts';
import { filesUnder, type GeneratedFiles } from './generate/files.ts';
import { actionFiles } from './generate/manifests.ts';
import { proofFiles } from './generate/proof.ts';
import { referenceFiles } from './generate/reference.ts';
import { schemaFiles } from './generate/schema.ts';
import { troubleshootingFiles } from './generate/troubleshooting.ts';

/** Folders that hold nothing but generated files. */
const GENERATED_FOLDERS = ['dist', 'actions', 'schema'];

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const commands = await Promise.all([...COMMANDS.values()].map((load) => load()));
const generated: GeneratedFiles = {
  ...(await bundleFiles()),
  ...actionFiles(commands),
  ...proofFiles(),
  ...referenceFiles(commands),
  ...schemaFiles(),
  ...troubleshootingFiles(),
};

const changed = Object.entries(generated).filter(
  ([path, text]) => !isFile(path) || readFileSync(path, 'utf8') !== text,
);
const obsolete = GENERATED_FOLDERS.flatMap(filesUnder).filter((path) => !(path in generated));

if (process.argv.includes('--check')) {
  const stale = [...changed.map(([path]) => path), ...obsolete];
  if (stale.length > 0) {
    console.error(`Stale generated files; run npm run generate and commit them:\n  ${stale.join('\n  ')}`);
    process.exit(1);
  }
} else {
  for (const path of obsolete) rmSync(path);
  for (const [path, text] of changed) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    if (text.startsWith('#!')) chmodSync(path, 0o755);
  }
}
