import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

// src/system/units.ts
var SECOND = 1e3;
var MINUTE = 60 * SECOND;
var MIB = 1024 ** 2;
var GIB = 1024 ** 3;
function formatDuration(milliseconds) {
  const seconds = milliseconds / SECOND;
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  if (whole < 120) return `${whole} s`;
  return whole % 60 === 0 ? `${whole / 60} min` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}
function formatBytes(bytes) {
  if (bytes >= GIB) return `${(bytes / GIB).toFixed(1)} GiB`;
  return bytes >= MIB ? `${(bytes / MIB).toFixed(1)} MiB` : `${Math.ceil(bytes / 1024)} KiB`;
}

export {
  SECOND,
  MINUTE,
  MIB,
  GIB,
  formatDuration,
  formatBytes
};
