import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  __commonJS,
  __toESM
} from "./runtime.mjs";

// node_modules/fastest-levenshtein/mod.js
var require_mod = __commonJS({
  "node_modules/fastest-levenshtein/mod.js"(exports) {
    "use strict";
    exports.__esModule = true;
    exports.distance = exports.closest = void 0;
    var peq = new Uint32Array(65536);
    var myers_32 = function(a, b) {
      var n = a.length;
      var m = b.length;
      var lst = 1 << n - 1;
      var pv = -1;
      var mv = 0;
      var sc = n;
      var i = n;
      while (i--) {
        peq[a.charCodeAt(i)] |= 1 << i;
      }
      for (i = 0; i < m; i++) {
        var eq = peq[b.charCodeAt(i)];
        var xv = eq | mv;
        eq |= (eq & pv) + pv ^ pv;
        mv |= ~(eq | pv);
        pv &= eq;
        if (mv & lst) {
          sc++;
        }
        if (pv & lst) {
          sc--;
        }
        mv = mv << 1 | 1;
        pv = pv << 1 | ~(xv | mv);
        mv &= xv;
      }
      i = n;
      while (i--) {
        peq[a.charCodeAt(i)] = 0;
      }
      return sc;
    };
    var myers_x = function(b, a) {
      var n = a.length;
      var m = b.length;
      var mhc = [];
      var phc = [];
      var hsize = Math.ceil(n / 32);
      var vsize = Math.ceil(m / 32);
      for (var i = 0; i < hsize; i++) {
        phc[i] = -1;
        mhc[i] = 0;
      }
      var j = 0;
      for (; j < vsize - 1; j++) {
        var mv_1 = 0;
        var pv_1 = -1;
        var start_1 = j * 32;
        var vlen_1 = Math.min(32, m) + start_1;
        for (var k = start_1; k < vlen_1; k++) {
          peq[b.charCodeAt(k)] |= 1 << k;
        }
        for (var i = 0; i < n; i++) {
          var eq = peq[a.charCodeAt(i)];
          var pb = phc[i / 32 | 0] >>> i & 1;
          var mb = mhc[i / 32 | 0] >>> i & 1;
          var xv = eq | mv_1;
          var xh = ((eq | mb) & pv_1) + pv_1 ^ pv_1 | eq | mb;
          var ph = mv_1 | ~(xh | pv_1);
          var mh = pv_1 & xh;
          if (ph >>> 31 ^ pb) {
            phc[i / 32 | 0] ^= 1 << i;
          }
          if (mh >>> 31 ^ mb) {
            mhc[i / 32 | 0] ^= 1 << i;
          }
          ph = ph << 1 | pb;
          mh = mh << 1 | mb;
          pv_1 = mh | ~(xv | ph);
          mv_1 = ph & xv;
        }
        for (var k = start_1; k < vlen_1; k++) {
          peq[b.charCodeAt(k)] = 0;
        }
      }
      var mv = 0;
      var pv = -1;
      var start = j * 32;
      var vlen = Math.min(32, m - start) + start;
      for (var k = start; k < vlen; k++) {
        peq[b.charCodeAt(k)] |= 1 << k;
      }
      var score = m;
      for (var i = 0; i < n; i++) {
        var eq = peq[a.charCodeAt(i)];
        var pb = phc[i / 32 | 0] >>> i & 1;
        var mb = mhc[i / 32 | 0] >>> i & 1;
        var xv = eq | mv;
        var xh = ((eq | mb) & pv) + pv ^ pv | eq | mb;
        var ph = mv | ~(xh | pv);
        var mh = pv & xh;
        score += ph >>> m - 1 & 1;
        score -= mh >>> m - 1 & 1;
        if (ph >>> 31 ^ pb) {
          phc[i / 32 | 0] ^= 1 << i;
        }
        if (mh >>> 31 ^ mb) {
          mhc[i / 32 | 0] ^= 1 << i;
        }
        ph = ph << 1 | pb;
        mh = mh << 1 | mb;
        pv = mh | ~(xv | ph);
        mv = ph & xv;
      }
      for (var k = start; k < vlen; k++) {
        peq[b.charCodeAt(k)] = 0;
      }
      return score;
    };
    var distance2 = function(a, b) {
      if (a.length < b.length) {
        var tmp = b;
        b = a;
        a = tmp;
      }
      if (b.length === 0) {
        return a.length;
      }
      if (a.length <= 32) {
        return myers_32(a, b);
      }
      return myers_x(a, b);
    };
    exports.distance = distance2;
    var closest2 = function(str, arr) {
      var min_distance = Infinity;
      var min_index = 0;
      for (var i = 0; i < arr.length; i++) {
        var dist = distance2(str, arr[i]);
        if (dist < min_distance) {
          min_distance = dist;
          min_index = i;
        }
      }
      return arr[min_index];
    };
    exports.closest = closest2;
  }
});

// src/commands/inputs/kinds.ts
import { homedir } from "node:os";
import { join, resolve } from "node:path";

// src/system/suggest.ts
var import_fastest_levenshtein = __toESM(require_mod(), 1);
function didYouMean(written, known) {
  if (known.length === 0) return "";
  const nearest = (0, import_fastest_levenshtein.closest)(written.toLowerCase(), known);
  const isNear = (0, import_fastest_levenshtein.distance)(written.toLowerCase(), nearest) <= Math.max(1, Math.floor(nearest.length / 3));
  const completion = written.length >= 3 ? known.find((name) => name.startsWith(written.toLowerCase())) : void 0;
  const suggestion = isNear ? nearest : completion;
  return suggestion === void 0 ? "" : `Did you mean ${suggestion}? `;
}

// src/commands/inputs/kinds.ts
var Unacceptable = class extends Error {
};
function parsed(description, parse) {
  return { description, shape: "value", absent: void 0, parse };
}
function text(description) {
  return parsed(description, (value) => value);
}
function path(description) {
  return parsed(description, absolutePath);
}
function absolutePath(value, baseFolder) {
  return value === "~" || value.startsWith("~/") ? join(homedir(), value.slice(1)) : resolve(baseFolder, value);
}
function choice(description, choices, aliases = {}) {
  const known = new Map([...choices.map((name) => [name, name]), ...Object.entries(aliases)]);
  const parse = (value) => {
    const chosen = known.get(value.toLowerCase());
    if (chosen === void 0) throw new Unacceptable(`${didYouMean(value, choices)}Use one of: ${choices.join(", ")}.`);
    return chosen;
  };
  return { ...parsed(description, parse), choices };
}
function toggle(description, byDefault = false) {
  const parse = (value) => {
    if (!/^(true|false)$/i.test(value)) throw new Unacceptable("Use true or false.");
    return value.toLowerCase() === "true";
  };
  return { description, shape: "switch", defaultText: String(byDefault), absent: byDefault, parse };
}
function integer(description, least = 1, most = Number.MAX_SAFE_INTEGER) {
  return parsed(description, (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
    throw new Unacceptable(`Use a whole number ${range}.`);
  });
}
function positiveNumber(description) {
  return parsed(description, (value) => {
    if (Number.isFinite(Number(value)) && Number(value) > 0) return Number(value);
    throw new Unacceptable("Use a number above 0, such as 5 or 0.5.");
  });
}
function size(description) {
  return parsed(description, (value) => {
    const [, amount, unit = "g"] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])i?b?|(?=$))$/i.exec(value) ?? /^(\d+) ?(b)$/i.exec(value) ?? [];
    if (amount === void 0) throw new Unacceptable("Use a size such as 512MiB or 50GiB.");
    return Math.round(Number(amount) * 1024 ** "bkmgt".indexOf(unit.toLowerCase()));
  });
}
function withDefault(input, defaultText) {
  return { ...input, defaultText, absent: input.parse(defaultText, ".") };
}
function runnerMaySet(input) {
  return { ...input, runnerMaySet: true };
}
function variableName(inputName) {
  return `ASCEND_CI_${inputName.toUpperCase().replaceAll("-", "_")}`;
}

// src/commands/definition.ts
function defineCommand(command) {
  return command;
}
var COMMON_INPUTS = {
  leg: text("One row of the `matrix` output, as JSON. It supplies the inputs that are not given."),
  "stack-file": path("The stack file. Defaults to `ascend-stack.yml` in the working directory, if there is one.")
};
var COMMON_OUTPUTS = {
  record: "Path of the job record, which every command of the job adds to."
};
function allInputs(command) {
  return { ...command.inputs, ...COMMON_INPUTS };
}
function allOutputs(command) {
  return { ...command.outputs, ...COMMON_OUTPUTS };
}

// src/system/child-environment.ts
var RUNNER_CHANNELS = /^(GITHUB_(ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)$|ACTIONS_)/;
function childEnvironment(changes = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !RUNNER_CHANNELS.test(name));
  const merged = Object.entries({ ...Object.fromEntries(inherited), ...changes });
  return Object.fromEntries(merged.filter(([, value]) => value !== void 0));
}

export {
  childEnvironment,
  require_mod,
  didYouMean,
  Unacceptable,
  parsed,
  text,
  path,
  absolutePath,
  choice,
  toggle,
  integer,
  positiveNumber,
  size,
  withDefault,
  runnerMaySet,
  variableName,
  defineCommand,
  allInputs,
  allOutputs
};
