import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  Failure,
  findProgram,
  isFolder,
  isRoot,
  listFolder,
  operatingSystem,
  readTextIfPresent,
  splitPathList
} from "./cann+system-store.mjs";

// src/system/programs.ts
var PACKAGE_OF = { find: "findutils", flock: "util-linux", pip3: "python3-pip" };
function needOf(program) {
  return { what: program, apt: PACKAGE_OF[program] ?? program, yum: PACKAGE_OF[program] ?? program };
}
function missingPrograms(names) {
  return names.filter((name) => !findProgram(name)).map(needOf);
}
function requirePrograms(names) {
  failIfMissing(missingPrograms(names));
}
function installLine(needs) {
  const { id, like } = operatingSystem();
  const usesApt = [id, ...like].some((name) => name === "debian" || name === "ubuntu");
  const sudo = isRoot() ? "" : "sudo ";
  const packages = [...new Set(needs.map((need) => usesApt ? need.apt : need.yum))].join(" ");
  return `${sudo}${usesApt ? `apt-get update && ${sudo}apt-get` : "yum"} install -y ${packages}`;
}
function failIfMissing(needs, override) {
  if (needs.length === 0) return;
  throw new Failure(`This machine lacks ${needs.map(({ what }) => what).join(", ")}.`, {
    cause: "build-prerequisite-missing",
    override,
    fix: `Add to the image or the host: ${installLine(needs)}`
  });
}

// src/system/certificates.ts
import { join } from "node:path";
var SYSTEM_CERTIFICATES = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"];
var PIP_VARIABLES = ["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"];
function certificatesForPip() {
  return PIP_VARIABLES.map((name) => process.env[name]).find(Boolean);
}
function addedCertificates() {
  const named = [...PIP_VARIABLES, "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS"].flatMap(
    (name) => splitPathList(process.env[name])
  );
  const files = [...named, ...SYSTEM_CERTIFICATES].flatMap(
    (path) => isFolder(path) ? listFolder(path).map((name) => join(path, name)) : path
  );
  return [...new Set(files.flatMap((file) => readTextIfPresent(file) ?? []))];
}

export {
  needOf,
  missingPrograms,
  requirePrograms,
  installLine,
  failIfMissing,
  SYSTEM_CERTIFICATES,
  certificatesForPip,
  addedCertificates
};
