import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  BadInput,
  Failure
} from "./system-failure.mjs";

// src/cann/parts.ts
var PARTS = ["toolkit", "ops", "nnal"];
var PART_TITLES = { toolkit: "toolkit", ops: "operators", nnal: "NNAL" };

// src/cann/checksums.ts
import { basename } from "node:path";
var DIGEST = /^(?:sha256:)?([0-9a-f]{64})$/i;
var FORMS = "Write one a line: `toolkit=DIGEST`, `ops=DIGEST`, `nnal=DIGEST`, or the output of `sha256sum *.run`.";
function parseChecksums(lines) {
  return lines.flatMap((line) => {
    const words = line.trim().split(/\s*=\s*|:?\s+\*?/);
    const digests = words.flatMap((word) => DIGEST.exec(word)?.[1]?.toLowerCase() ?? []);
    if (digests.length === words.length) return digests.map((digest2) => ({ digest: digest2 }));
    const [digest] = digests;
    const name = basename(words.find((word) => !DIGEST.test(word)) ?? "");
    if (digest && words.length === 2 && (name.endsWith(".run") || PARTS.includes(name)))
      return [{ digest, name }];
    throw new BadInput(`sha256: "${line.trim()}" is not a SHA-256 (64 hexadecimal digits) of a CANN package.`, FORMS);
  });
}
function digestsFor(checksums, file) {
  const named = checksums.filter(({ name }) => name === file.part || name === file.name);
  const unnamed = checksums.filter(({ name }) => name === void 0);
  const applicable = named.length > 0 || PARTS.indexOf(file.part) >= unnamed.length ? named : unnamed;
  return applicable.map(({ digest }) => digest);
}
function requireRelevant(checksums, files) {
  if (checksums.length === 0 || files.some((file) => digestsFor(checksums, file).length > 0)) return;
  throw new BadInput(`sha256 names none of the files to install: ${files.map(({ name }) => name).join(", ")}.`, FORMS);
}
function requireSameFiles(checksums, entry) {
  for (const part of PARTS) {
    const installed = entry.details()?.parts[part];
    const expected = installed ? digestsFor(checksums, { part, name: installed.name }) : [];
    if (!installed || expected.length === 0 || expected.includes(installed.sha256)) continue;
    throw new Failure(
      `Checksum mismatch: ${entry.folder} was installed from a ${installed.name} whose SHA-256 is ${installed.sha256}, not ${expected.join(" or ")}.`,
      {
        cause: "download-corrupt",
        blame: "runner",
        fix: "Correct `sha256`, or run `ascend-ci prune` so that CANN is installed afresh."
      }
    );
  }
}

export {
  PARTS,
  PART_TITLES,
  parseChecksums,
  digestsFor,
  requireRelevant,
  requireSameFiles
};
