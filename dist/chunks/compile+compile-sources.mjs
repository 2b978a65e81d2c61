import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  gitEnvironment
} from "./compile-sources-git-environment.mjs";
import {
  requirePrograms
} from "./system-programs.mjs";
import {
  minorVersion
} from "./renovatebot-pep440.mjs";
import {
  runOrFail
} from "./core.mjs";
import {
  probe
} from "./cann+system-job.mjs";
import {
  BadInput,
  Failure,
  MINUTE,
  SECOND,
  isFile
} from "./system-store.mjs";

// src/compile/compilers.ts
import { join } from "node:path";
var OLDEST_GCC = 8;
function compilerCommands() {
  const { C_COMPILER, CC, CXX_COMPILER, CXX } = process.env;
  const words = (command) => command.trim().split(/\s+/);
  return { c: words(C_COMPILER || CC || "gcc"), cxx: words(CXX_COMPILER || CXX || "g++") };
}
function askCompiler([program = "", ...options], ...args) {
  return probe(program, [...options, ...args], { env: { LANGUAGE: "C" } });
}
async function describeCompilers() {
  const answers = await Promise.all(
    Object.values(compilerCommands()).map((command) => askCompiler(command, "--version"))
  );
  return answers.map(({ ok, stdout }) => ok ? stdout.split("\n")[0] : "none").join("; ");
}
async function missingForExtensions(python) {
  const { c, cxx } = compilerCommands();
  const [cVersion, cxxMacros, include] = await Promise.all([
    askCompiler(c, "--version"),
    askCompiler(cxx, "-dM", "-E", "-x", "c++", "/dev/null"),
    probe(python.executable, ["-c", 'import sysconfig; print(sysconfig.get_path("include"))'])
  ]);
  const gcc = cxxMacros.stdout.includes("__clang__") ? void 0 : /__GNUC__ (\d+)/.exec(cxxMacros.stdout)?.[1];
  if (Number(gcc) < OLDEST_GCC) {
    throw new Failure(`${cxx.join(" ")} is GCC ${gcc}, and torch's headers need ${OLDEST_GCC} or newer.`, {
      cause: "build-prerequisite-missing",
      fix: "Install a newer GCC, and put it first on PATH or name it in CC and CXX."
    });
  }
  const headers = { what: "Python's headers", apt: `python${minorVersion(python.version)}-dev`, yum: "python3-devel" };
  return [
    ...cVersion.ok ? [] : [{ what: c.join(" "), apt: "gcc", yum: "gcc" }],
    ...cxxMacros.ok ? [] : [{ what: cxx.join(" "), apt: "g++", yum: "gcc-c++" }],
    ...isFile(join(include.stdout.trim().split("\n").at(-1) ?? "", "Python.h")) ? [] : [headers]
  ];
}
async function hasHeader(header) {
  return (await askCompiler(compilerCommands().c, "-E", "-include", header, "-x", "c", "/dev/null")).ok;
}

// src/compile/sources/git.ts
import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
var PAUSES = [2 * SECOND, 5 * SECOND, 10 * SECOND];
var COMMIT = /^[0-9a-f]{7,40}$/;
var NETWORK_FAULT = /RPC failed|early EOF|hung up unexpectedly|unexpected disconnect|index-pack failed|promisor remote|unable to access '.*': (?!The requested URL returned error: 40[1-7]|.*certificate)|Connection (reset|refused|timed out|closed)|unable to connect|read error|timed out/i;
var HISTORY_WITHOUT_FILES = ["--filter=tree:0", "--depth=2147483647", "--no-single-branch"];
var PLAIN_FILE_SERVER = /dumb http transport does not support shallow/;
async function retryingGit(job, attempt) {
  for (const pause of PAUSES) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Failure && NETWORK_FAULT.test(error.details.tail ?? ""))) throw error;
      job.info(`git failed on the network. Trying again in ${pause / SECOND} s.`);
      await sleep(pause, void 0, { signal: job.signal });
    }
  }
  return attempt();
}
function mirroredAddress({ url, mirrors }) {
  const [mirror] = mirrors.filter(({ from }) => url.startsWith(from)).sort((a, b) => b.from.length - a.from.length);
  return mirror && url.replace(mirror.from, () => mirror.to);
}
function isOnDisk(source) {
  return mirroredAddress(source)?.startsWith("file:") === true;
}
function needsNetworkToPin(source) {
  return !COMMIT.test(source.ref) && !isOnDisk(source);
}
function unreachable(source) {
  const mirrored = mirroredAddress(source);
  const fix = mirrored ? `Check that the mirror has ${mirrored} and that this runner may read it.` : "Check the address. If this runner cannot reach that host, set `git-mirror`, or ASCEND_CI_GIT_MIRROR on the runner.";
  return { cause: "git-fetch-failed", fix };
}
async function pinSource(job, source) {
  const { url, ref } = source;
  if (COMMIT.test(ref)) return { ...source, commit: ref };
  requirePrograms(["git"]);
  const env = await gitEnvironment(job, source.mirrors);
  const listing = await retryingGit(job, async () => {
    const answer = await probe("git", ["ls-remote", "--", url, ref, `${ref}^{}`], { env, timeoutMs: 2 * MINUTE });
    if (answer.ok) return answer.stdout;
    const tail = answer.timedOut ? "git ls-remote timed out." : answer.stderr.trim();
    throw new Failure(`git cannot read ${url}.`, { ...unreachable(source), tail });
  });
  const commits = new Map(listing.split("\n").map((line) => line.split("	").reverse()));
  const tagged = commits.get(`refs/tags/${ref}^{}`) ?? commits.get(`refs/tags/${ref}`);
  const commit = tagged ?? commits.get(`refs/heads/${ref}`) ?? commits.get(`${ref}^{}`) ?? commits.get(ref);
  if (commit) return { ...source, commit, tag: tagged && ref };
  throw new BadInput(`${url} has no branch or tag "${ref}".`, "Check its spelling, and that a mirror is up to date.");
}
async function checkOut(job, source, folder) {
  requirePrograms(["git"]);
  const { url, ref, commit, tag } = "commit" in source ? source : await pinSource(job, source);
  const env = await gitEnvironment(job, source.mirrors);
  const git = (...args) => runOrFail(
    job,
    { label: `Fetching ${url}`, program: "git", args, env, timeoutMs: 30 * MINUTE },
    unreachable(source)
  );
  const find = async (name) => (await probe("git", ["-C", folder, "rev-parse", "--verify", "--quiet", `${name}^{commit}`], { env })).stdout.trim();
  const clone = (...extent) => {
    rmSync(folder, { recursive: true, force: true });
    return git("clone", "--quiet", "--no-checkout", ...extent, "--", url, folder);
  };
  return retryingGit(job, async () => {
    const history = isOnDisk(source) ? [] : HISTORY_WITHOUT_FILES;
    await clone(...tag ? ["--depth=1", `--branch=${tag}`] : history).catch((error) => {
      if (!(error instanceof Failure && PLAIN_FILE_SERVER.test(error.details.tail ?? ""))) throw error;
      return clone();
    });
    if (!await find(commit) && (ref !== commit || commit.length === 40)) {
      await git("-C", folder, "fetch", "--quiet", "origin", "--", ref).catch((error) => {
        if (!(error instanceof Failure && /not our ref|unadvertised/.test(error.details.tail ?? ""))) throw error;
      });
    }
    const found = await find(commit);
    if (!found) {
      throw new BadInput(`${url} has no commit ${commit}.`, "Check the hash, and that a mirror is up to date.");
    }
    await git("-C", folder, "checkout", "--quiet", "--detach", found);
    await git("-C", folder, "submodule", "update", "--quiet", "--init", "--recursive");
    job.info(`Checked out ${url} at ${ref === commit ? found : `${ref} (${found})`}.`);
    return found;
  });
}

export {
  describeCompilers,
  missingForExtensions,
  hasHeader,
  retryingGit,
  needsNetworkToPin,
  pinSource,
  checkOut
};
