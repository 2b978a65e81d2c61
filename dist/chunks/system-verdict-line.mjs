import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

// src/system/verdict-line.ts
function verdictLine({ cause, blame, retry }) {
  const rerun = retry ? "A re-run may help." : blame === "unknown" ? "" : "A re-run alone will not help.";
  return `Cause: ${cause}. Blame: ${blame}. ${rerun}`.trimEnd();
}

export {
  verdictLine
};
