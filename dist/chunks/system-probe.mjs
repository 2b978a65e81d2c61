import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  childEnvironment
} from "./system-child-environment.mjs";
import {
  MIB,
  SECOND
} from "./system-units.mjs";

// src/system/probe.ts
import { spawn } from "node:child_process";
var MOST_OUTPUT = 64 * MIB;
var groups = /* @__PURE__ */ new Set();
process.once("exit", () => groups.forEach(killGroup));
function probe(program, args, options = {}) {
  const { timeoutMs = 30 * SECOND, cwd, env } = options;
  const child = spawn(program, args, {
    cwd,
    env: childEnvironment(env),
    detached: true,
    stdio: ["ignore", "pipe", "pipe"]
  });
  if (child.pid) groups.add(child.pid);
  const text = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (chunk) => {
      if (text[name].length < MOST_OUTPUT) text[name] += chunk;
    });
  }
  return new Promise((resolve) => {
    const settle = (exitCode, timedOut) => {
      clearTimeout(deadline);
      if (child.pid) killGroup(child.pid);
      resolve({ ok: exitCode === 0, exitCode, timedOut, ...text });
    };
    const deadline = setTimeout(() => settle(null, true), timeoutMs);
    child.once("exit", () => child.pid && killGroup(child.pid));
    child.once("close", (exitCode) => settle(exitCode, false));
    child.on("error", (error) => {
      text.stderr += error.message;
      settle(null, false);
    });
  });
}
function killGroup(leader) {
  if (!groups.delete(leader)) return;
  try {
    process.kill(-leader, "SIGKILL");
  } catch {
  }
}

export {
  probe
};
