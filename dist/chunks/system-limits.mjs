import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

// src/system/limits.ts
import { readFileSync } from "node:fs";
import { availableParallelism, freemem } from "node:os";
import { dirname, join, relative } from "node:path";
function readLimits(root = "/") {
  return {
    cpus: tightest([affinity(root), ...cgroupsOf(root, "cpu").map(cpuQuota)]),
    memory: tightest([availableMemory(root), ...cgroupsOf(root, "memory").map(memoryHeadroom)])
  };
}
function oomKills(root = "/") {
  const [top, own = top] = cgroupsOf(root, "memory");
  const count = own && field(read(own, "memory.events") || read(own, "memory.oom_control"), "oom_kill");
  return count ? Number(count) : void 0;
}
function tightest([first, ...others]) {
  return others.reduce((least, bound) => bound && bound.amount < least.amount ? bound : least, first);
}
function read(...path) {
  try {
    return readFileSync(join(...path), "utf8").trim();
  } catch {
    return "";
  }
}
function field(text, name) {
  return new RegExp(`^${name}:?\\s+(\\S+)`, "m").exec(text)?.[1];
}
function affinity(root) {
  const ranges = field(read(root, "proc/self/status"), "Cpus_allowed_list")?.split(",") ?? [];
  const allowed = ranges.reduce((count, range) => {
    const [first = 0, last = first] = range.split("-").map(Number);
    return count + last - first + 1;
  }, 0);
  const online = read(root, "proc/cpuinfo").match(/^processor\b/gm)?.length ?? Number.POSITIVE_INFINITY;
  return { amount: Math.min(allowed || availableParallelism(), online), source: "CPU affinity" };
}
function availableMemory(root) {
  const kibibytes = Number(field(read(root, "proc/meminfo"), "MemAvailable"));
  return { amount: kibibytes >= 0 ? kibibytes * 1024 : freemem(), source: "available on the host" };
}
function cgroupsOf(root, controller) {
  const memberships = read(root, "proc/self/cgroup").split("\n").map((line) => /^\d+:([^:]*):(.*)$/.exec(line) ?? []);
  const v1 = memberships.find(([, controllers]) => controllers?.split(",").includes(controller));
  const path = (v1 ?? memberships.find(([, controllers]) => controllers === ""))?.[2];
  if (path === void 0) return [];
  return read(root, "proc/self/mountinfo").split("\n").flatMap((line) => {
    const [mount = "", filesystem = ""] = line.split(" - ");
    const [, , , mountedGroup = "/", mountPoint = ""] = mount.split(" ");
    const [type, , options = ""] = filesystem.split(" ");
    if (v1 ? type !== "cgroup" || !options.split(",").includes(controller) : type !== "cgroup2") return [];
    const inside = relative(mountedGroup, path);
    const folders = [join(root, mountPoint)];
    for (let rest = inside.startsWith("..") ? "" : inside; rest !== "" && rest !== "."; rest = dirname(rest)) {
      folders.push(join(root, mountPoint, rest));
    }
    return folders;
  });
}
function cpuQuota(group) {
  const v2 = read(group, "cpu.max");
  const [quota, period] = v2 ? v2.split(" ") : [read(group, "cpu.cfs_quota_us"), read(group, "cpu.cfs_period_us")];
  const amount = Number(quota) / Number(period);
  return amount > 0 ? { amount, source: `cgroup ${v2 ? "v2" : "v1"} quota` } : void 0;
}
function memoryHeadroom(group) {
  const isV2 = read(group, "memory.max") !== "";
  const limits = (isV2 ? ["memory.max", "memory.high"] : ["memory.limit_in_bytes"]).map((file) => Number(read(group, file))).filter((bytes) => bytes > 0);
  if (limits.length === 0) return void 0;
  const stat = read(group, "memory.stat");
  const cached = (list) => Number(field(stat, `${isV2 ? "" : "total_"}${list}_file`) ?? 0);
  const usage = Number(read(group, isV2 ? "memory.current" : "memory.usage_in_bytes"));
  const used = Math.max(0, usage - cached("active") - cached("inactive"));
  return {
    amount: Math.max(0, Math.min(...limits) - used),
    source: `left under the cgroup ${isV2 ? "v2" : "v1"} limit`
  };
}

export {
  readLimits,
  oomKills
};
