import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  baseVersion,
  compareWheels,
  latestRequest,
  narrowLatest,
  tidy
} from "./stack-wheel-version.mjs";
import {
  CHIPS
} from "./stack-hardware.mjs";
import {
  BadInput
} from "./system-failure.mjs";
import {
  __commonJS,
  __toESM
} from "./runtime.mjs";

// node_modules/semver/internal/lrucache.js
var require_lrucache = __commonJS({
  "node_modules/semver/internal/lrucache.js"(exports, module) {
    "use strict";
    var LRUCache = class {
      constructor() {
        this.max = 1e3;
        this.map = /* @__PURE__ */ new Map();
      }
      get(key) {
        const value = this.map.get(key);
        if (value === void 0) {
          return void 0;
        } else {
          this.map.delete(key);
          this.map.set(key, value);
          return value;
        }
      }
      delete(key) {
        return this.map.delete(key);
      }
      set(key, value) {
        const deleted = this.delete(key);
        if (!deleted && value !== void 0) {
          if (this.map.size >= this.max) {
            const firstKey = this.map.keys().next().value;
            this.delete(firstKey);
          }
          this.map.set(key, value);
        }
        return this;
      }
    };
    module.exports = LRUCache;
  }
});

// node_modules/semver/internal/parse-options.js
var require_parse_options = __commonJS({
  "node_modules/semver/internal/parse-options.js"(exports, module) {
    "use strict";
    var looseOption = Object.freeze({ loose: true });
    var emptyOpts = Object.freeze({});
    var parseOptions = (options) => {
      if (!options) {
        return emptyOpts;
      }
      if (typeof options !== "object") {
        return looseOption;
      }
      return options;
    };
    module.exports = parseOptions;
  }
});

// node_modules/semver/internal/constants.js
var require_constants = __commonJS({
  "node_modules/semver/internal/constants.js"(exports, module) {
    "use strict";
    var SEMVER_SPEC_VERSION = "2.0.0";
    var MAX_LENGTH = 256;
    var MAX_SAFE_INTEGER = Number.MAX_SAFE_INTEGER || /* istanbul ignore next */
    9007199254740991;
    var MAX_SAFE_COMPONENT_LENGTH = 16;
    var MAX_SAFE_BUILD_LENGTH = MAX_LENGTH - 6;
    var WHITESPACE_CHARACTERS = [
      "	",
      "\n",
      "\v",
      "\f",
      "\r",
      " ",
      "\xA0",
      "\u1680",
      "\u2000",
      "\u2001",
      "\u2002",
      "\u2003",
      "\u2004",
      "\u2005",
      "\u2006",
      "\u2007",
      "\u2008",
      "\u2009",
      "\u200A",
      "\u2028",
      "\u2029",
      "\u202F",
      "\u205F",
      "\u3000",
      "\uFEFF"
    ];
    var RELEASE_TYPES = [
      "major",
      "premajor",
      "minor",
      "preminor",
      "patch",
      "prepatch",
      "prerelease"
    ];
    module.exports = {
      MAX_LENGTH,
      MAX_SAFE_COMPONENT_LENGTH,
      MAX_SAFE_BUILD_LENGTH,
      MAX_SAFE_INTEGER,
      WHITESPACE_CHARACTERS,
      RELEASE_TYPES,
      SEMVER_SPEC_VERSION,
      FLAG_INCLUDE_PRERELEASE: 1,
      FLAG_LOOSE: 2
    };
  }
});

// node_modules/semver/internal/debug.js
var require_debug = __commonJS({
  "node_modules/semver/internal/debug.js"(exports, module) {
    "use strict";
    var debug = typeof process === "object" && process.env && process.env.NODE_DEBUG && /\bsemver\b/i.test(process.env.NODE_DEBUG) ? (...args) => console.error("SEMVER", ...args) : () => {
    };
    module.exports = debug;
  }
});

// node_modules/semver/internal/re.js
var require_re = __commonJS({
  "node_modules/semver/internal/re.js"(exports, module) {
    "use strict";
    var {
      MAX_SAFE_COMPONENT_LENGTH,
      MAX_SAFE_BUILD_LENGTH,
      MAX_LENGTH
    } = require_constants();
    var debug = require_debug();
    exports = module.exports = {};
    var re = exports.re = [];
    var safeRe = exports.safeRe = [];
    var src = exports.src = [];
    var safeSrc = exports.safeSrc = [];
    var t = exports.t = {};
    var R = 0;
    var LETTERDASHNUMBER = "[a-zA-Z0-9-]";
    var safeRegexReplacements = [
      ["\\s", 1],
      ["\\d", MAX_LENGTH],
      [LETTERDASHNUMBER, MAX_SAFE_BUILD_LENGTH]
    ];
    var makeSafeRegex = (value) => {
      for (const [token, max] of safeRegexReplacements) {
        value = value.split(`${token}*`).join(`${token}{0,${max}}`).split(`${token}+`).join(`${token}{1,${max}}`);
      }
      return value;
    };
    var createToken = (name, value, isGlobal) => {
      const safe = makeSafeRegex(value);
      const index = R++;
      debug(name, index, value);
      t[name] = index;
      src[index] = value;
      safeSrc[index] = safe;
      re[index] = new RegExp(value, isGlobal ? "g" : void 0);
      safeRe[index] = new RegExp(safe, isGlobal ? "g" : void 0);
    };
    createToken("NUMERICIDENTIFIER", "0|[1-9]\\d*");
    createToken("NUMERICIDENTIFIERLOOSE", "\\d+");
    createToken("NONNUMERICIDENTIFIER", `\\d*[a-zA-Z-]${LETTERDASHNUMBER}*`);
    createToken("MAINVERSION", `(${src[t.NUMERICIDENTIFIER]})\\.(${src[t.NUMERICIDENTIFIER]})\\.(${src[t.NUMERICIDENTIFIER]})`);
    createToken("MAINVERSIONLOOSE", `(${src[t.NUMERICIDENTIFIERLOOSE]})\\.(${src[t.NUMERICIDENTIFIERLOOSE]})\\.(${src[t.NUMERICIDENTIFIERLOOSE]})`);
    createToken("PRERELEASEIDENTIFIER", `(?:${src[t.NONNUMERICIDENTIFIER]}|${src[t.NUMERICIDENTIFIER]})`);
    createToken("PRERELEASEIDENTIFIERLOOSE", `(?:${src[t.NONNUMERICIDENTIFIER]}|${src[t.NUMERICIDENTIFIERLOOSE]})`);
    createToken("PRERELEASE", `(?:-(${src[t.PRERELEASEIDENTIFIER]}(?:\\.${src[t.PRERELEASEIDENTIFIER]})*))`);
    createToken("PRERELEASELOOSE", `(?:-?(${src[t.PRERELEASEIDENTIFIERLOOSE]}(?:\\.${src[t.PRERELEASEIDENTIFIERLOOSE]})*))`);
    createToken("BUILDIDENTIFIER", `${LETTERDASHNUMBER}+`);
    createToken("BUILD", `(?:\\+(${src[t.BUILDIDENTIFIER]}(?:\\.${src[t.BUILDIDENTIFIER]})*))`);
    createToken("FULLPLAIN", `v?${src[t.MAINVERSION]}${src[t.PRERELEASE]}?${src[t.BUILD]}?`);
    createToken("FULL", `^${src[t.FULLPLAIN]}$`);
    createToken("LOOSEPLAIN", `[v=\\s]*${src[t.MAINVERSIONLOOSE]}${src[t.PRERELEASELOOSE]}?${src[t.BUILD]}?`);
    createToken("LOOSE", `^${src[t.LOOSEPLAIN]}$`);
    createToken("GTLT", "((?:<|>)?=?)");
    createToken("XRANGEIDENTIFIERLOOSE", `${src[t.NUMERICIDENTIFIERLOOSE]}|x|X|\\*`);
    createToken("XRANGEIDENTIFIER", `${src[t.NUMERICIDENTIFIER]}|x|X|\\*`);
    createToken("XRANGEPLAIN", `[v=\\s]*(${src[t.XRANGEIDENTIFIER]})(?:\\.(${src[t.XRANGEIDENTIFIER]})(?:\\.(${src[t.XRANGEIDENTIFIER]})(?:${src[t.PRERELEASE]})?${src[t.BUILD]}?)?)?`);
    createToken("XRANGEPLAINLOOSE", `[v=\\s]*(${src[t.XRANGEIDENTIFIERLOOSE]})(?:\\.(${src[t.XRANGEIDENTIFIERLOOSE]})(?:\\.(${src[t.XRANGEIDENTIFIERLOOSE]})(?:${src[t.PRERELEASELOOSE]})?${src[t.BUILD]}?)?)?`);
    createToken("XRANGE", `^${src[t.GTLT]}\\s*${src[t.XRANGEPLAIN]}$`);
    createToken("XRANGELOOSE", `^${src[t.GTLT]}\\s*${src[t.XRANGEPLAINLOOSE]}$`);
    createToken("COERCEPLAIN", `${"(^|[^\\d])(\\d{1,"}${MAX_SAFE_COMPONENT_LENGTH}})(?:\\.(\\d{1,${MAX_SAFE_COMPONENT_LENGTH}}))?(?:\\.(\\d{1,${MAX_SAFE_COMPONENT_LENGTH}}))?`);
    createToken("COERCE", `${src[t.COERCEPLAIN]}(?:$|[^\\d])`);
    createToken("COERCEFULL", src[t.COERCEPLAIN] + `(?:${src[t.PRERELEASE]})?(?:${src[t.BUILD]})?(?:$|[^\\d])`);
    createToken("COERCERTL", src[t.COERCE], true);
    createToken("COERCERTLFULL", src[t.COERCEFULL], true);
    createToken("LONETILDE", "(?:~>?)");
    createToken("TILDETRIM", `(\\s*)${src[t.LONETILDE]}\\s+`, true);
    exports.tildeTrimReplace = "$1~";
    createToken("TILDE", `^${src[t.LONETILDE]}${src[t.XRANGEPLAIN]}$`);
    createToken("TILDELOOSE", `^${src[t.LONETILDE]}${src[t.XRANGEPLAINLOOSE]}$`);
    createToken("LONECARET", "(?:\\^)");
    createToken("CARETTRIM", `(\\s*)${src[t.LONECARET]}\\s+`, true);
    exports.caretTrimReplace = "$1^";
    createToken("CARET", `^${src[t.LONECARET]}${src[t.XRANGEPLAIN]}$`);
    createToken("CARETLOOSE", `^${src[t.LONECARET]}${src[t.XRANGEPLAINLOOSE]}$`);
    createToken("COMPARATORLOOSE", `^${src[t.GTLT]}\\s*(${src[t.LOOSEPLAIN]})$|^$`);
    createToken("COMPARATOR", `^${src[t.GTLT]}\\s*(${src[t.FULLPLAIN]})$|^$`);
    createToken("COMPARATORTRIM", `(\\s*)${src[t.GTLT]}\\s*(${src[t.LOOSEPLAIN]}|${src[t.XRANGEPLAIN]})`, true);
    exports.comparatorTrimReplace = "$1$2$3";
    createToken("HYPHENRANGE", `^\\s*(${src[t.XRANGEPLAIN]})\\s+-\\s+(${src[t.XRANGEPLAIN]})\\s*$`);
    createToken("HYPHENRANGELOOSE", `^\\s*(${src[t.XRANGEPLAINLOOSE]})\\s+-\\s+(${src[t.XRANGEPLAINLOOSE]})\\s*$`);
    createToken("STAR", "(<|>)?=?\\s*\\*");
    createToken("GTE0", "^\\s*>=\\s*0\\.0\\.0\\s*$");
    createToken("GTE0PRE", "^\\s*>=\\s*0\\.0\\.0-0\\s*$");
  }
});

// node_modules/semver/internal/identifiers.js
var require_identifiers = __commonJS({
  "node_modules/semver/internal/identifiers.js"(exports, module) {
    "use strict";
    var numeric = /^[0-9]+$/;
    var compareIdentifiers = (a, b) => {
      if (typeof a === "number" && typeof b === "number") {
        return a === b ? 0 : a < b ? -1 : 1;
      }
      const anum = numeric.test(a);
      const bnum = numeric.test(b);
      if (anum && bnum) {
        a = +a;
        b = +b;
      }
      return a === b ? 0 : anum && !bnum ? -1 : bnum && !anum ? 1 : a < b ? -1 : 1;
    };
    var rcompareIdentifiers = (a, b) => compareIdentifiers(b, a);
    module.exports = {
      compareIdentifiers,
      rcompareIdentifiers
    };
  }
});

// node_modules/semver/classes/semver.js
var require_semver = __commonJS({
  "node_modules/semver/classes/semver.js"(exports, module) {
    "use strict";
    var debug = require_debug();
    var { MAX_LENGTH, MAX_SAFE_INTEGER } = require_constants();
    var { safeRe: re, t } = require_re();
    var parseOptions = require_parse_options();
    var { compareIdentifiers } = require_identifiers();
    var isPrereleaseIdentifier = (prerelease, identifier) => {
      const identifiers = identifier.split(".");
      if (identifiers.length > prerelease.length) {
        return false;
      }
      for (let i = 0; i < identifiers.length; i++) {
        if (compareIdentifiers(prerelease[i], identifiers[i]) !== 0) {
          return false;
        }
      }
      return true;
    };
    var SemVer2 = class _SemVer {
      constructor(version, options) {
        options = parseOptions(options);
        if (version instanceof _SemVer) {
          if (version.loose === !!options.loose && version.includePrerelease === !!options.includePrerelease) {
            return version;
          } else {
            version = version.version;
          }
        } else if (typeof version !== "string") {
          throw new TypeError(`Invalid version. Must be a string. Got type "${typeof version}".`);
        }
        if (version.length > MAX_LENGTH) {
          throw new TypeError(
            `version is longer than ${MAX_LENGTH} characters`
          );
        }
        debug("SemVer", version, options);
        this.options = options;
        this.loose = !!options.loose;
        this.includePrerelease = !!options.includePrerelease;
        const m = version.trim().match(options.loose ? re[t.LOOSE] : re[t.FULL]);
        if (!m) {
          throw new TypeError(`Invalid Version: ${version}`);
        }
        this.raw = version;
        this.major = +m[1];
        this.minor = +m[2];
        this.patch = +m[3];
        if (this.major > MAX_SAFE_INTEGER || this.major < 0) {
          throw new TypeError("Invalid major version");
        }
        if (this.minor > MAX_SAFE_INTEGER || this.minor < 0) {
          throw new TypeError("Invalid minor version");
        }
        if (this.patch > MAX_SAFE_INTEGER || this.patch < 0) {
          throw new TypeError("Invalid patch version");
        }
        if (!m[4]) {
          this.prerelease = [];
        } else {
          this.prerelease = m[4].split(".").map((id) => {
            if (/^[0-9]+$/.test(id)) {
              const num = +id;
              if (num >= 0 && num < MAX_SAFE_INTEGER) {
                return num;
              }
            }
            return id;
          });
        }
        this.build = m[5] ? m[5].split(".") : [];
        this.format();
      }
      format() {
        this.version = `${this.major}.${this.minor}.${this.patch}`;
        if (this.prerelease.length) {
          this.version += `-${this.prerelease.join(".")}`;
        }
        return this.version;
      }
      toString() {
        return this.version;
      }
      compare(other) {
        debug("SemVer.compare", this.version, this.options, other);
        if (!(other instanceof _SemVer)) {
          if (typeof other === "string" && other === this.version) {
            return 0;
          }
          other = new _SemVer(other, this.options);
        }
        if (other.version === this.version) {
          return 0;
        }
        return this.compareMain(other) || this.comparePre(other);
      }
      compareMain(other) {
        if (!(other instanceof _SemVer)) {
          other = new _SemVer(other, this.options);
        }
        if (this.major < other.major) {
          return -1;
        }
        if (this.major > other.major) {
          return 1;
        }
        if (this.minor < other.minor) {
          return -1;
        }
        if (this.minor > other.minor) {
          return 1;
        }
        if (this.patch < other.patch) {
          return -1;
        }
        if (this.patch > other.patch) {
          return 1;
        }
        return 0;
      }
      comparePre(other) {
        if (!(other instanceof _SemVer)) {
          other = new _SemVer(other, this.options);
        }
        if (this.prerelease.length && !other.prerelease.length) {
          return -1;
        } else if (!this.prerelease.length && other.prerelease.length) {
          return 1;
        } else if (!this.prerelease.length && !other.prerelease.length) {
          return 0;
        }
        let i = 0;
        do {
          const a = this.prerelease[i];
          const b = other.prerelease[i];
          debug("prerelease compare", i, a, b);
          if (a === void 0 && b === void 0) {
            return 0;
          } else if (b === void 0) {
            return 1;
          } else if (a === void 0) {
            return -1;
          } else if (a === b) {
            continue;
          } else {
            return compareIdentifiers(a, b);
          }
        } while (++i);
      }
      compareBuild(other) {
        if (!(other instanceof _SemVer)) {
          other = new _SemVer(other, this.options);
        }
        let i = 0;
        do {
          const a = this.build[i];
          const b = other.build[i];
          debug("build compare", i, a, b);
          if (a === void 0 && b === void 0) {
            return 0;
          } else if (b === void 0) {
            return 1;
          } else if (a === void 0) {
            return -1;
          } else if (a === b) {
            continue;
          } else {
            return compareIdentifiers(a, b);
          }
        } while (++i);
      }
      // preminor will bump the version up to the next minor release, and immediately
      // down to pre-release. premajor and prepatch work the same way.
      inc(release, identifier, identifierBase) {
        if (release.startsWith("pre")) {
          if (!identifier && identifierBase === false) {
            throw new Error("invalid increment argument: identifier is empty");
          }
          if (identifier) {
            const match = `-${identifier}`.match(this.options.loose ? re[t.PRERELEASELOOSE] : re[t.PRERELEASE]);
            if (!match || match[1] !== identifier) {
              throw new Error(`invalid identifier: ${identifier}`);
            }
          }
        }
        switch (release) {
          case "premajor":
            this.prerelease.length = 0;
            this.patch = 0;
            this.minor = 0;
            this.major++;
            this.inc("pre", identifier, identifierBase);
            break;
          case "preminor":
            this.prerelease.length = 0;
            this.patch = 0;
            this.minor++;
            this.inc("pre", identifier, identifierBase);
            break;
          case "prepatch":
            this.prerelease.length = 0;
            this.inc("patch", identifier, identifierBase);
            this.inc("pre", identifier, identifierBase);
            break;
          // If the input is a non-prerelease version, this acts the same as
          // prepatch.
          case "prerelease":
            if (this.prerelease.length === 0) {
              this.inc("patch", identifier, identifierBase);
            }
            this.inc("pre", identifier, identifierBase);
            break;
          case "release":
            if (this.prerelease.length === 0) {
              throw new Error(`version ${this.raw} is not a prerelease`);
            }
            this.prerelease.length = 0;
            break;
          case "major":
            if (this.minor !== 0 || this.patch !== 0 || this.prerelease.length === 0) {
              this.major++;
            }
            this.minor = 0;
            this.patch = 0;
            this.prerelease = [];
            break;
          case "minor":
            if (this.patch !== 0 || this.prerelease.length === 0) {
              this.minor++;
            }
            this.patch = 0;
            this.prerelease = [];
            break;
          case "patch":
            if (this.prerelease.length === 0) {
              this.patch++;
            }
            this.prerelease = [];
            break;
          // This probably shouldn't be used publicly.
          // 1.0.0 'pre' would become 1.0.0-0 which is the wrong direction.
          case "pre": {
            const base = Number(identifierBase) ? 1 : 0;
            if (this.prerelease.length === 0) {
              this.prerelease = [base];
            } else {
              let i = this.prerelease.length;
              while (--i >= 0) {
                if (typeof this.prerelease[i] === "number") {
                  this.prerelease[i]++;
                  i = -2;
                }
              }
              if (i === -1) {
                if (identifier === this.prerelease.join(".") && identifierBase === false) {
                  throw new Error("invalid increment argument: identifier already exists");
                }
                this.prerelease.push(base);
              }
            }
            if (identifier) {
              let prerelease = [identifier, base];
              if (identifierBase === false) {
                prerelease = [identifier];
              }
              if (isPrereleaseIdentifier(this.prerelease, identifier)) {
                const prereleaseBase = this.prerelease[identifier.split(".").length];
                if (isNaN(prereleaseBase)) {
                  this.prerelease = prerelease;
                }
              } else {
                this.prerelease = prerelease;
              }
            }
            break;
          }
          default:
            throw new Error(`invalid increment argument: ${release}`);
        }
        this.raw = this.format();
        if (this.build.length) {
          this.raw += `+${this.build.join(".")}`;
        }
        return this;
      }
    };
    module.exports = SemVer2;
  }
});

// node_modules/semver/functions/compare.js
var require_compare = __commonJS({
  "node_modules/semver/functions/compare.js"(exports, module) {
    "use strict";
    var SemVer2 = require_semver();
    var compare = (a, b, loose) => new SemVer2(a, loose).compare(new SemVer2(b, loose));
    module.exports = compare;
  }
});

// node_modules/semver/functions/eq.js
var require_eq = __commonJS({
  "node_modules/semver/functions/eq.js"(exports, module) {
    "use strict";
    var compare = require_compare();
    var eq = (a, b, loose) => compare(a, b, loose) === 0;
    module.exports = eq;
  }
});

// node_modules/semver/functions/neq.js
var require_neq = __commonJS({
  "node_modules/semver/functions/neq.js"(exports, module) {
    "use strict";
    var compare = require_compare();
    var neq = (a, b, loose) => compare(a, b, loose) !== 0;
    module.exports = neq;
  }
});

// node_modules/semver/functions/gt.js
var require_gt = __commonJS({
  "node_modules/semver/functions/gt.js"(exports, module) {
    "use strict";
    var compare = require_compare();
    var gt = (a, b, loose) => compare(a, b, loose) > 0;
    module.exports = gt;
  }
});

// node_modules/semver/functions/gte.js
var require_gte = __commonJS({
  "node_modules/semver/functions/gte.js"(exports, module) {
    "use strict";
    var compare = require_compare();
    var gte = (a, b, loose) => compare(a, b, loose) >= 0;
    module.exports = gte;
  }
});

// node_modules/semver/functions/lt.js
var require_lt = __commonJS({
  "node_modules/semver/functions/lt.js"(exports, module) {
    "use strict";
    var compare = require_compare();
    var lt = (a, b, loose) => compare(a, b, loose) < 0;
    module.exports = lt;
  }
});

// node_modules/semver/functions/lte.js
var require_lte = __commonJS({
  "node_modules/semver/functions/lte.js"(exports, module) {
    "use strict";
    var compare = require_compare();
    var lte = (a, b, loose) => compare(a, b, loose) <= 0;
    module.exports = lte;
  }
});

// node_modules/semver/functions/cmp.js
var require_cmp = __commonJS({
  "node_modules/semver/functions/cmp.js"(exports, module) {
    "use strict";
    var eq = require_eq();
    var neq = require_neq();
    var gt = require_gt();
    var gte = require_gte();
    var lt = require_lt();
    var lte = require_lte();
    var cmp = (a, op, b, loose) => {
      switch (op) {
        case "===":
          if (typeof a === "object") {
            a = a.version;
          }
          if (typeof b === "object") {
            b = b.version;
          }
          return a === b;
        case "!==":
          if (typeof a === "object") {
            a = a.version;
          }
          if (typeof b === "object") {
            b = b.version;
          }
          return a !== b;
        case "":
        case "=":
        case "==":
          return eq(a, b, loose);
        case "!=":
          return neq(a, b, loose);
        case ">":
          return gt(a, b, loose);
        case ">=":
          return gte(a, b, loose);
        case "<":
          return lt(a, b, loose);
        case "<=":
          return lte(a, b, loose);
        default:
          throw new TypeError(`Invalid operator: ${op}`);
      }
    };
    module.exports = cmp;
  }
});

// node_modules/semver/classes/comparator.js
var require_comparator = __commonJS({
  "node_modules/semver/classes/comparator.js"(exports, module) {
    "use strict";
    var ANY = /* @__PURE__ */ Symbol("SemVer ANY");
    var Comparator = class _Comparator {
      static get ANY() {
        return ANY;
      }
      constructor(comp, options) {
        options = parseOptions(options);
        if (comp instanceof _Comparator) {
          if (comp.loose === !!options.loose) {
            return comp;
          } else {
            comp = comp.value;
          }
        }
        comp = comp.trim().split(/\s+/).join(" ");
        debug("comparator", comp, options);
        this.options = options;
        this.loose = !!options.loose;
        this.parse(comp);
        if (this.semver === ANY) {
          this.value = "";
        } else {
          this.value = this.operator + this.semver.version;
        }
        debug("comp", this);
      }
      parse(comp) {
        const r = this.options.loose ? re[t.COMPARATORLOOSE] : re[t.COMPARATOR];
        const m = comp.match(r);
        if (!m) {
          throw new TypeError(`Invalid comparator: ${comp}`);
        }
        this.operator = m[1] !== void 0 ? m[1] : "";
        if (this.operator === "=") {
          this.operator = "";
        }
        if (!m[2]) {
          this.semver = ANY;
        } else {
          this.semver = new SemVer2(m[2], this.options.loose);
        }
      }
      toString() {
        return this.value;
      }
      test(version) {
        debug("Comparator.test", version, this.options.loose);
        if (this.semver === ANY || version === ANY) {
          return true;
        }
        if (typeof version === "string") {
          try {
            version = new SemVer2(version, this.options);
          } catch (er) {
            return false;
          }
        }
        return cmp(version, this.operator, this.semver, this.options);
      }
      intersects(comp, options) {
        if (!(comp instanceof _Comparator)) {
          throw new TypeError("a Comparator is required");
        }
        if (this.operator === "") {
          if (this.value === "") {
            return true;
          }
          return new Range2(comp.value, options).test(this.value);
        } else if (comp.operator === "") {
          if (comp.value === "") {
            return true;
          }
          return new Range2(this.value, options).test(comp.semver);
        }
        options = parseOptions(options);
        if (options.includePrerelease && (this.value === "<0.0.0-0" || comp.value === "<0.0.0-0")) {
          return false;
        }
        if (!options.includePrerelease && (this.value.startsWith("<0.0.0") || comp.value.startsWith("<0.0.0"))) {
          return false;
        }
        if (this.operator.startsWith(">") && comp.operator.startsWith(">")) {
          return true;
        }
        if (this.operator.startsWith("<") && comp.operator.startsWith("<")) {
          return true;
        }
        if (this.semver.version === comp.semver.version && this.operator.includes("=") && comp.operator.includes("=")) {
          return true;
        }
        if (cmp(this.semver, "<", comp.semver, options) && this.operator.startsWith(">") && comp.operator.startsWith("<")) {
          return true;
        }
        if (cmp(this.semver, ">", comp.semver, options) && this.operator.startsWith("<") && comp.operator.startsWith(">")) {
          return true;
        }
        return false;
      }
    };
    module.exports = Comparator;
    var parseOptions = require_parse_options();
    var { safeRe: re, t } = require_re();
    var cmp = require_cmp();
    var debug = require_debug();
    var SemVer2 = require_semver();
    var Range2 = require_range();
  }
});

// node_modules/semver/internal/trim-comparator-whitespace.js
var require_trim_comparator_whitespace = __commonJS({
  "node_modules/semver/internal/trim-comparator-whitespace.js"(exports, module) {
    "use strict";
    var {
      MAX_LENGTH,
      MAX_SAFE_BUILD_LENGTH,
      WHITESPACE_CHARACTERS
    } = require_constants();
    var whitespace = new Uint8Array(65536);
    for (const char of WHITESPACE_CHARACTERS) {
      whitespace[char.charCodeAt(0)] = 1;
    }
    var isWhitespace = (char) => char !== void 0 && whitespace[char.charCodeAt(0)] === 1;
    var isVersionPrefix = (char) => char === "v" || char === "=" || isWhitespace(char);
    var isDigit = (char) => char !== void 0 && char >= "0" && char <= "9";
    var isLetter = (char) => char !== void 0 && (char >= "a" && char <= "z" || char >= "A" && char <= "Z");
    var isIdentifierCharacter = (char) => isDigit(char) || isLetter(char) || char === "-";
    var isVersionStart = (char) => isDigit(char) || char === "x" || char === "X" || char === "*";
    var findDigitsEndIndex = (range, start, limit, digitRuns) => {
      if (!isDigit(range[start])) {
        return start;
      }
      if (start >= digitRuns.start && start < digitRuns.end) {
        return Math.min(start + limit, digitRuns.end);
      }
      if (start >= digitRuns.previousStart && start < digitRuns.previousEnd) {
        return Math.min(start + limit, digitRuns.previousEnd);
      }
      let end = start + 1;
      while (isDigit(range[end])) {
        end++;
      }
      digitRuns.previousStart = digitRuns.start;
      digitRuns.previousEnd = digitRuns.end;
      digitRuns.start = start;
      digitRuns.end = end;
      return Math.min(start + limit, end);
    };
    var findVersionNumberEndIndex = (range, start, loose, digitRuns) => {
      if (!loose && range[start] === "0") {
        return start + 1;
      }
      return findDigitsEndIndex(range, start, loose ? MAX_LENGTH : MAX_LENGTH + 1, digitRuns);
    };
    var findPrereleaseIdentifierEndIndex = (range, start, loose, digitRuns) => {
      const digitsEnd = findDigitsEndIndex(range, start, MAX_LENGTH, digitRuns);
      if (isLetter(range[digitsEnd]) || range[digitsEnd] === "-") {
        let end = digitsEnd + 1;
        const limit = end + MAX_SAFE_BUILD_LENGTH;
        while (end < limit && isIdentifierCharacter(range[end])) {
          end++;
        }
        return end;
      }
      return findVersionNumberEndIndex(range, start, loose, digitRuns);
    };
    var findPrereleaseEndIndex = (range, start, loose, digitRuns) => {
      const hyphen = range[start] === "-";
      if (!loose && !hyphen) {
        return start;
      }
      const identifierStart = start + (hyphen ? 1 : 0);
      let end = findPrereleaseIdentifierEndIndex(range, identifierStart, loose, digitRuns);
      if (end === identifierStart) {
        if (!loose || !hyphen) {
          return start;
        }
        end = findPrereleaseIdentifierEndIndex(range, start, loose, digitRuns);
      }
      while (range[end] === ".") {
        const next = findPrereleaseIdentifierEndIndex(range, end + 1, loose, digitRuns);
        if (next === end + 1) {
          break;
        }
        end = next;
      }
      return end;
    };
    var findBuildIdentifierEndIndex = (range, start) => {
      let end = start;
      while (end - start < MAX_SAFE_BUILD_LENGTH && isIdentifierCharacter(range[end])) {
        end++;
      }
      return end;
    };
    var findBuildEndIndex = (range, start) => {
      if (range[start] !== "+") {
        return start;
      }
      let end = findBuildIdentifierEndIndex(range, start + 1);
      if (end === start + 1) {
        return start;
      }
      while (range[end] === ".") {
        const next = findBuildIdentifierEndIndex(range, end + 1);
        if (next === end + 1) {
          break;
        }
        end = next;
      }
      return end;
    };
    var findLooseFullVersionEndIndex = (range, start, digitRuns) => {
      let end = start;
      for (let component = 0; component < 3; component++) {
        const next = findVersionNumberEndIndex(range, end, true, digitRuns);
        if (next === end) {
          return start;
        }
        end = next;
        if (component < 2) {
          if (range[end] !== ".") {
            return start;
          }
          end++;
        }
      }
      const prereleaseEnd = findPrereleaseEndIndex(range, end, true, digitRuns);
      return findBuildEndIndex(range, prereleaseEnd);
    };
    var findPartialVersionComponentEndIndex = (range, start, digitRuns) => {
      if (isDigit(range[start])) {
        return findVersionNumberEndIndex(range, start, false, digitRuns);
      }
      return isVersionStart(range[start]) ? start + 1 : start;
    };
    var findPartialVersionEndIndex = (range, start, digitRuns) => {
      let end = findPartialVersionComponentEndIndex(range, start, digitRuns);
      for (let component = 0; component < 2; component++) {
        if (range[end] !== ".") {
          return end;
        }
        const next = findPartialVersionComponentEndIndex(range, end + 1, digitRuns);
        if (next === end + 1) {
          return end;
        }
        end = next;
      }
      const prereleaseEnd = findPrereleaseEndIndex(range, end, false, digitRuns);
      return findBuildEndIndex(range, prereleaseEnd);
    };
    var findVersionEndIndex = (range, start, digitRuns) => {
      const fullVersionEnd = findLooseFullVersionEndIndex(range, start, digitRuns);
      return fullVersionEnd !== start ? fullVersionEnd : findPartialVersionEndIndex(range, start, digitRuns);
    };
    var findRemovableWhitespaceIndex = (range, matchStart) => {
      let position = matchStart;
      if (isWhitespace(range[position])) {
        position++;
      }
      if (range[position] === "<" || range[position] === ">") {
        position++;
      }
      if (range[position] === "=") {
        position++;
      }
      return isWhitespace(range[position]) ? position : -1;
    };
    var trimComparatorWhitespace = (range) => {
      let result = "";
      let copyFrom = 0;
      let cursor = 0;
      const digitRuns = { start: -1, end: -1, previousStart: -1, previousEnd: -1 };
      while (cursor < range.length) {
        const matchStart = cursor;
        if (range[cursor] === "<" || range[cursor] === ">") {
          cursor++;
        } else if (!isVersionPrefix(range[cursor]) && !isVersionStart(range[cursor])) {
          cursor++;
          continue;
        }
        while (cursor < range.length && isVersionPrefix(range[cursor])) {
          cursor++;
        }
        if (!isVersionStart(range[cursor])) {
          continue;
        }
        const whitespacePosition = findRemovableWhitespaceIndex(range, matchStart);
        if (whitespacePosition !== -1) {
          result += range.slice(copyFrom, whitespacePosition);
          copyFrom = whitespacePosition + 1;
        }
        cursor = findVersionEndIndex(range, cursor, digitRuns);
      }
      return result + range.slice(copyFrom);
    };
    module.exports = trimComparatorWhitespace;
  }
});

// node_modules/semver/classes/range.js
var require_range = __commonJS({
  "node_modules/semver/classes/range.js"(exports, module) {
    "use strict";
    var SPACE_CHARACTERS = /\s+/g;
    var Range2 = class _Range {
      constructor(range, options) {
        options = parseOptions(options);
        if (range instanceof _Range) {
          if (range.loose === !!options.loose && range.includePrerelease === !!options.includePrerelease) {
            return range;
          } else {
            return new _Range(range.raw, options);
          }
        }
        if (range instanceof Comparator) {
          this.raw = range.value;
          this.set = [[range]];
          this.formatted = void 0;
          return this;
        }
        this.options = options;
        this.loose = !!options.loose;
        this.includePrerelease = !!options.includePrerelease;
        this.raw = range.trim().replace(SPACE_CHARACTERS, " ");
        this.set = this.raw.split("||").map((r) => this.parseRange(r.trim())).filter((c) => c.length);
        if (!this.set.length) {
          throw new TypeError(`Invalid SemVer Range: ${this.raw}`);
        }
        if (this.set.length > 1) {
          const first = this.set[0];
          this.set = this.set.filter((c) => !isNullSet(c[0]));
          if (this.set.length === 0) {
            this.set = [first];
          } else if (this.set.length > 1) {
            for (const c of this.set) {
              if (c.length === 1 && isAny(c[0])) {
                this.set = [c];
                break;
              }
            }
          }
        }
        this.formatted = void 0;
      }
      get range() {
        if (this.formatted === void 0) {
          this.formatted = "";
          for (let i = 0; i < this.set.length; i++) {
            if (i > 0) {
              this.formatted += "||";
            }
            const comps = this.set[i];
            for (let k = 0; k < comps.length; k++) {
              if (k > 0) {
                this.formatted += " ";
              }
              this.formatted += comps[k].toString().trim();
            }
          }
        }
        return this.formatted;
      }
      format() {
        return this.range;
      }
      toString() {
        return this.range;
      }
      parseRange(range) {
        range = range.replace(BUILDSTRIPRE, "");
        const memoOpts = (this.options.includePrerelease && FLAG_INCLUDE_PRERELEASE) | (this.options.loose && FLAG_LOOSE);
        const memoKey = memoOpts + ":" + range;
        const cached = cache.get(memoKey);
        if (cached) {
          return cached;
        }
        const loose = this.options.loose;
        const hr = loose ? re[t.HYPHENRANGELOOSE] : re[t.HYPHENRANGE];
        range = range.replace(hr, hyphenReplace(this.options.includePrerelease));
        debug("hyphen replace", range);
        range = trimComparatorWhitespace(range);
        debug("comparator trim", range);
        range = range.replace(re[t.TILDETRIM], tildeTrimReplace);
        debug("tilde trim", range);
        range = range.replace(re[t.CARETTRIM], caretTrimReplace);
        debug("caret trim", range);
        let rangeList = range.split(" ").map((comp) => parseComparator(comp, this.options)).join(" ").split(/\s+/).map((comp) => replaceGTE0(comp, this.options));
        if (loose) {
          rangeList = rangeList.filter((comp) => {
            debug("loose invalid filter", comp, this.options);
            return !!comp.match(re[t.COMPARATORLOOSE]);
          });
        }
        debug("range list", rangeList);
        const rangeMap = /* @__PURE__ */ new Map();
        const comparators = rangeList.map((comp) => new Comparator(comp, this.options));
        for (const comp of comparators) {
          if (isNullSet(comp)) {
            return [comp];
          }
          rangeMap.set(comp.value, comp);
        }
        if (rangeMap.size > 1 && rangeMap.has("")) {
          rangeMap.delete("");
        }
        const result = [...rangeMap.values()];
        cache.set(memoKey, result);
        return result;
      }
      intersects(range, options) {
        if (!(range instanceof _Range)) {
          throw new TypeError("a Range is required");
        }
        return this.set.some((thisComparators) => {
          return isSatisfiable(thisComparators, options) && range.set.some((rangeComparators) => {
            return isSatisfiable(rangeComparators, options) && thisComparators.every((thisComparator) => {
              return rangeComparators.every((rangeComparator) => {
                return thisComparator.intersects(rangeComparator, options);
              });
            });
          });
        });
      }
      // if ANY of the sets match ALL of its comparators, then pass
      test(version) {
        if (!version) {
          return false;
        }
        if (typeof version === "string") {
          try {
            version = new SemVer2(version, this.options);
          } catch (er) {
            return false;
          }
        }
        for (let i = 0; i < this.set.length; i++) {
          if (testSet(this.set[i], version, this.options)) {
            return true;
          }
        }
        return false;
      }
    };
    module.exports = Range2;
    var LRU = require_lrucache();
    var cache = new LRU();
    var parseOptions = require_parse_options();
    var Comparator = require_comparator();
    var debug = require_debug();
    var SemVer2 = require_semver();
    var trimComparatorWhitespace = require_trim_comparator_whitespace();
    var {
      safeRe: re,
      src,
      t,
      tildeTrimReplace,
      caretTrimReplace
    } = require_re();
    var { FLAG_INCLUDE_PRERELEASE, FLAG_LOOSE } = require_constants();
    var BUILDSTRIPRE = new RegExp(src[t.BUILD], "g");
    var isNullSet = (c) => c.value === "<0.0.0-0";
    var isAny = (c) => c.value === "";
    var isSatisfiable = (comparators, options) => {
      let result = true;
      const remainingComparators = comparators.slice();
      let testComparator = remainingComparators.pop();
      while (result && remainingComparators.length) {
        result = remainingComparators.every((otherComparator) => {
          return testComparator.intersects(otherComparator, options);
        });
        testComparator = remainingComparators.pop();
      }
      return result;
    };
    var parseComparator = (comp, options) => {
      comp = comp.replace(re[t.BUILD], "");
      debug("comp", comp, options);
      comp = replaceCarets(comp, options);
      debug("caret", comp);
      comp = replaceTildes(comp, options);
      debug("tildes", comp);
      comp = replaceXRanges(comp, options);
      debug("xrange", comp);
      comp = replaceStars(comp, options);
      debug("stars", comp);
      return comp;
    };
    var isX = (id) => !id || id.toLowerCase() === "x" || id === "*";
    var invalidXRangeOrder = (M, m, p) => isX(M) && !isX(m) || isX(m) && p && !isX(p);
    var replaceTildes = (comp, options) => {
      return comp.trim().split(/\s+/).map((c) => replaceTilde(c, options)).join(" ");
    };
    var replaceTilde = (comp, options) => {
      const r = options.loose ? re[t.TILDELOOSE] : re[t.TILDE];
      const z = options.includePrerelease ? "-0" : "";
      return comp.replace(r, (_, M, m, p, pr) => {
        debug("tilde", comp, _, M, m, p, pr);
        let ret;
        if (isX(M)) {
          ret = "";
        } else if (isX(m)) {
          ret = `>=${M}.0.0${z} <${+M + 1}.0.0-0`;
        } else if (isX(p)) {
          ret = `>=${M}.${m}.0${z} <${M}.${+m + 1}.0-0`;
        } else if (pr) {
          debug("replaceTilde pr", pr);
          ret = `>=${M}.${m}.${p}-${pr} <${M}.${+m + 1}.0-0`;
        } else {
          ret = `>=${M}.${m}.${p} <${M}.${+m + 1}.0-0`;
        }
        debug("tilde return", ret);
        return ret;
      });
    };
    var replaceCarets = (comp, options) => {
      return comp.trim().split(/\s+/).map((c) => replaceCaret(c, options)).join(" ");
    };
    var replaceCaret = (comp, options) => {
      debug("caret", comp, options);
      const r = options.loose ? re[t.CARETLOOSE] : re[t.CARET];
      const z = options.includePrerelease ? "-0" : "";
      return comp.replace(r, (_, M, m, p, pr) => {
        debug("caret", comp, _, M, m, p, pr);
        let ret;
        if (isX(M)) {
          ret = "";
        } else if (isX(m)) {
          ret = `>=${M}.0.0${z} <${+M + 1}.0.0-0`;
        } else if (isX(p)) {
          if (M === "0") {
            ret = `>=${M}.${m}.0${z} <${M}.${+m + 1}.0-0`;
          } else {
            ret = `>=${M}.${m}.0${z} <${+M + 1}.0.0-0`;
          }
        } else if (pr) {
          debug("replaceCaret pr", pr);
          if (M === "0") {
            if (m === "0") {
              ret = `>=${M}.${m}.${p}-${pr} <${M}.${m}.${+p + 1}-0`;
            } else {
              ret = `>=${M}.${m}.${p}-${pr} <${M}.${+m + 1}.0-0`;
            }
          } else {
            ret = `>=${M}.${m}.${p}-${pr} <${+M + 1}.0.0-0`;
          }
        } else {
          debug("no pr");
          if (M === "0") {
            if (m === "0") {
              ret = `>=${M}.${m}.${p} <${M}.${m}.${+p + 1}-0`;
            } else {
              ret = `>=${M}.${m}.${p} <${M}.${+m + 1}.0-0`;
            }
          } else {
            ret = `>=${M}.${m}.${p} <${+M + 1}.0.0-0`;
          }
        }
        debug("caret return", ret);
        return ret;
      });
    };
    var replaceXRanges = (comp, options) => {
      debug("replaceXRanges", comp, options);
      return comp.split(/\s+/).map((c) => replaceXRange(c, options)).join(" ");
    };
    var replaceXRange = (comp, options) => {
      comp = comp.trim();
      const r = options.loose ? re[t.XRANGELOOSE] : re[t.XRANGE];
      return comp.replace(r, (ret, gtlt, M, m, p, pr) => {
        debug("xRange", comp, ret, gtlt, M, m, p, pr);
        if (invalidXRangeOrder(M, m, p)) {
          return comp;
        }
        const xM = isX(M);
        const xm = xM || isX(m);
        const xp = xm || isX(p);
        const anyX = xp;
        if (gtlt === "=" && anyX) {
          gtlt = "";
        }
        pr = options.includePrerelease ? "-0" : "";
        if (xM) {
          if (gtlt === ">" || gtlt === "<") {
            ret = "<0.0.0-0";
          } else {
            ret = "*";
          }
        } else if (gtlt && anyX) {
          if (xm) {
            m = 0;
          }
          p = 0;
          if (gtlt === ">") {
            gtlt = ">=";
            if (xm) {
              M = +M + 1;
              m = 0;
              p = 0;
            } else {
              m = +m + 1;
              p = 0;
            }
          } else if (gtlt === "<=") {
            gtlt = "<";
            if (xm) {
              M = +M + 1;
            } else {
              m = +m + 1;
            }
          }
          if (gtlt === "<") {
            pr = "-0";
          }
          ret = `${gtlt + M}.${m}.${p}${pr}`;
        } else if (xm) {
          ret = `>=${M}.0.0${pr} <${+M + 1}.0.0-0`;
        } else if (xp) {
          ret = `>=${M}.${m}.0${pr} <${M}.${+m + 1}.0-0`;
        }
        debug("xRange return", ret);
        return ret;
      });
    };
    var replaceStars = (comp, options) => {
      debug("replaceStars", comp, options);
      return comp.trim().replace(re[t.STAR], "");
    };
    var replaceGTE0 = (comp, options) => {
      debug("replaceGTE0", comp, options);
      return comp.trim().replace(re[options.includePrerelease ? t.GTE0PRE : t.GTE0], "");
    };
    var hyphenReplace = (incPr) => ($0, from, fM, fm, fp, fpr, fb, to, tM, tm, tp, tpr) => {
      if (isX(fM)) {
        from = "";
      } else if (isX(fm)) {
        from = `>=${fM}.0.0${incPr ? "-0" : ""}`;
      } else if (isX(fp)) {
        from = `>=${fM}.${fm}.0${incPr ? "-0" : ""}`;
      } else if (fpr) {
        from = `>=${from}`;
      } else {
        from = `>=${from}${incPr ? "-0" : ""}`;
      }
      if (isX(tM)) {
        to = "";
      } else if (isX(tm)) {
        to = `<${+tM + 1}.0.0-0`;
      } else if (isX(tp)) {
        to = `<${tM}.${+tm + 1}.0-0`;
      } else if (tpr) {
        to = `<=${tM}.${tm}.${tp}-${tpr}`;
      } else if (incPr) {
        to = `<${tM}.${tm}.${+tp + 1}-0`;
      } else {
        to = `<=${to}`;
      }
      return `${from} ${to}`.trim();
    };
    var testSet = (set, version, options) => {
      for (let i = 0; i < set.length; i++) {
        if (!set[i].test(version)) {
          return false;
        }
      }
      if (version.prerelease.length && !options.includePrerelease) {
        for (let i = 0; i < set.length; i++) {
          debug(set[i].semver);
          if (set[i].semver === Comparator.ANY) {
            continue;
          }
          if (set[i].semver.prerelease.length > 0) {
            const allowed = set[i].semver;
            if (allowed.major === version.major && allowed.minor === version.minor && allowed.patch === version.patch) {
              return true;
            }
          }
        }
        return false;
      }
      return true;
    };
  }
});

// src/stack/cann-version.ts
var import_range = __toESM(require_range(), 1);
var import_semver = __toESM(require_semver(), 1);
var NAME = /^(?:ascend[- ]?)?cann[\s:_-]*/;
var VERSION = /v?(\d{1,3})\.(\d{1,3})(?:(?:\.0)?[.\-_]?rc\.?(\d{1,2})|\.(\d{1,3}))(?:\.(\d{1,2}))?(?:[.\-_]?(alpha|beta|a|b)[.\-_]?(\d{1,4}))?(?:~weekly[\d.]*|_\d{8,})?/;
var WHOLE_VERSION = new RegExp(`^${VERSION.source}$`);
var EVERY_VERSION = new RegExp(VERSION.source, "g");
function parse(text) {
  const match = WHOLE_VERSION.exec(tidy(text).replace(NAME, ""));
  if (!match) return void 0;
  const [major, minor, rc, patch, hotfix = 0, , build] = match.slice(1).map((part) => part ? Number(part) : void 0);
  const stage = match[6] && (match[6].startsWith("a") ? "alpha" : "beta");
  const release = `${major}.${minor}.${rc === void 0 ? patch : `RC${rc}`}${hotfix ? `.${hotfix}` : ""}`;
  const position = (rc ?? 100 + Number(patch)) * 100 + hotfix;
  const key = new import_semver.default(`${major}.${minor}.${position}${stage ? `-${stage}.${build}` : ""}`);
  if (stage === "alpha") return { name: `${release}.alpha${String(build).padStart(3, "0")}`, key };
  if (stage) return { name: key.compare("8.5.0") < 0 ? `${release}.beta${build}` : `${release}-beta.${build}`, key };
  return { name: release, key };
}
var keys = /* @__PURE__ */ new Map();
function keyOf(version) {
  const key = keys.get(version) ?? parse(version)?.key ?? new import_semver.default("0.0.0");
  keys.set(version, key);
  return key;
}
function parseCannVersion(text) {
  return parse(text)?.name;
}
function compareCann(a, b) {
  return keyOf(a).compare(keyOf(b));
}
function isCannPreview(version) {
  return keyOf(version).prerelease.length > 0;
}
function cannSeries(version) {
  return version.split(".", 2).join(".");
}
function parseCannRequest(text) {
  const written = tidy(text).replace(NAME, "");
  if (written === "latest") return latestRequest(text);
  const exact = parseCannVersion(written.replace(/^==?\s*/, ""));
  if (exact) return { text, exact, matches: (version) => parseCannVersion(version) === exact };
  const range = rangeOf(written);
  if (range) return { text, matches: (version) => range.test(keyOf(version)) };
  throw new BadInput(
    `cann-version "${text}" is not a CANN version.`,
    "Write a version (9.1.0, 8.3.RC2, 9.0.0-beta.2), a series (8.5.x), a range (>=8.5) or latest."
  );
}
function rangeOf(written) {
  if (!/[\d*]/.test(written)) return void 0;
  const semantic = written.replace(EVERY_VERSION, (version) => keyOf(version).version).replace(/~=\s*(\d+\.\d+)(?![.\d])/g, "^$1").replace(/([~=])=/g, "$1").replaceAll(",", " ");
  try {
    return new import_range.default(semantic, { includePrerelease: true });
  } catch {
    return void 0;
  }
}

// src/stack/tables/cann.json
var cann_default = {
  format: 1,
  releases: [
    {
      version: "9.2.1",
      directory: "CANN/CANN 9.2.1",
      operators: "ops",
      chips: ["310p", "910", "910b", "a3", "950"],
      images: {
        "310p": ["3.10", "3.11", "3.12"],
        "910": ["3.10", "3.11", "3.12"],
        "910b": ["3.10", "3.11", "3.12"],
        a3: ["3.10", "3.11", "3.12"],
        "950": ["3.10", "3.11", "3.12"]
      },
      source: "Ascend/cann-container-image 19d3f1e8 cann/*/Dockerfile"
    },
    {
      version: "9.2.0",
      directory: "CANN/CANN 9.2.0",
      operators: "ops",
      chips: ["310p", "910", "910b", "a3", "950"],
      images: {
        "310p": ["3.10", "3.11", "3.12"],
        "910": ["3.10", "3.11", "3.12"],
        "910b": ["3.10", "3.11", "3.12"],
        a3: ["3.10", "3.11", "3.12"],
        "950": ["3.10", "3.11", "3.12"]
      },
      source: "Ascend/cann-container-image 56425c28 cann/*/Dockerfile"
    },
    {
      version: "9.2.0-beta.2",
      directory: "CANN/CANN 9.2.T3",
      operators: "ops",
      chips: ["310p", "910", "910b", "a3", "950"],
      images: {},
      files: [
        { name: "Ascend-cann-toolkit_9.2.0-beta.2_linux-x86_64.run", bytes: 1398240001 },
        { name: "Ascend-cann-A3-ops_9.2.0-beta.2_linux-x86_64.run", bytes: 2533705704 },
        { name: "Ascend-cann-nnal_9.2.0-beta.2_linux-x86_64.run", bytes: 440760339 }
      ],
      source: "download logs published by users"
    },
    {
      version: "9.2.0-beta.1",
      directory: "CANN/CANN 9.2.T1",
      operators: "ops",
      chips: ["310p", "910", "910b", "a3", "950"],
      images: {},
      source: "download logs published by users"
    },
    {
      version: "9.1.1",
      directory: "CANN/CANN 9.1.1",
      operators: "ops",
      chips: ["310p", "310b", "910", "910b", "a3", "950"],
      images: {
        "310p": ["3.10", "3.11", "3.12"],
        "910": ["3.10", "3.11", "3.12"],
        "910b": ["3.10", "3.11", "3.12"],
        a3: ["3.10", "3.11", "3.12"],
        "950": ["3.10", "3.11", "3.12"]
      },
      driver: { minimum: "25.2", paired: ["26.1.1"] },
      source: "Ascend/cann-container-image 2bce742f cann/*/Dockerfile"
    },
    {
      version: "9.1.0",
      directory: "CANN/CANN 9.1.0",
      operators: "ops",
      chips: ["310p", "310b", "910", "910b", "a3", "950"],
      images: {
        "310p": ["3.10", "3.11", "3.12"],
        "910": ["3.10", "3.11", "3.12"],
        "910b": ["3.10", "3.11", "3.12"],
        a3: ["3.10", "3.11", "3.12"],
        "950": ["3.10", "3.11", "3.12"]
      },
      driver: { minimum: "25.2" },
      files: [
        {
          name: "Ascend-cann-toolkit_9.1.0_linux-x86_64.run",
          bytes: 1298337341,
          sha256: "69e52e49a5ac1dde756a0d72077e36df7382b37cd3e1d78005d9cdbf699aeafc"
        },
        {
          name: "Ascend-cann-nnal_9.1.0_linux-x86_64.run",
          bytes: 572750476,
          sha256: "1a743a0957a77a0624c2ecfdf689b5c5937a9097fda1e3b3e8e0191a7d11c694"
        },
        {
          name: "Ascend-cann-A3-ops_9.1.0_linux-x86_64.run",
          bytes: 2363708646,
          sha256: "7449e7151c7c3a1c23f2eed6978699b3bb3602ca2662e653cec51da2ab0f61ee"
        },
        { name: "Ascend-cann-toolkit_9.1.0_linux-aarch64.run", bytes: 1273956884 },
        { name: "Ascend-cann-950-ops_9.1.0_linux-aarch64.run", bytes: 2535172771 },
        { name: "Ascend-cann-nnal_9.1.0_linux-aarch64.run", bytes: 574078856 }
      ],
      source: "Ascend/cann-container-image 5def6282 cann/*/Dockerfile"
    },
    {
      version: "9.1.0-beta.3",
      directory: "CANN/CANN 9.1.T6",
      operators: "ops",
      chips: ["310p", "910", "910b", "a3", "950"],
      images: {
        "310p": ["3.10", "3.11", "3.12"],
        "910": ["3.10", "3.11", "3.12"],
        "910b": ["3.10", "3.11", "3.12"],
        a3: ["3.10", "3.11", "3.12"],
        "950": ["3.10", "3.11", "3.12"]
      },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "9.1.0-beta.1",
      directory: "CANN/CANN 9.1.T1",
      operators: "ops",
      chips: ["310p", "910", "910b", "a3", "950"],
      images: {
        "310p": ["3.10", "3.11", "3.12"],
        "910": ["3.10", "3.11", "3.12"],
        "910b": ["3.10", "3.11", "3.12"],
        a3: ["3.10", "3.11", "3.12"],
        "950": ["3.10", "3.11", "3.12"]
      },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "9.0.1",
      directory: "CANN/CANN 9.0.1",
      operators: "ops",
      chips: ["310p", "310b", "910", "910b", "a3", "950"],
      images: {
        "310p": ["3.10", "3.11", "3.12"],
        "910": ["3.10", "3.11", "3.12"],
        "910b": ["3.10", "3.11", "3.12"],
        a3: ["3.10", "3.11", "3.12"],
        "950": ["3.10", "3.11", "3.12"]
      },
      driver: { minimum: "25.0" },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "9.0.0",
      directory: "CANN/CANN 9.0.0",
      operators: "ops",
      chips: ["310p", "310b", "910", "910b", "a3", "950"],
      images: {
        "310p": ["3.10", "3.11", "3.12"],
        "910": ["3.10", "3.11", "3.12"],
        "910b": ["3.10", "3.11", "3.12"],
        a3: ["3.10", "3.11", "3.12"],
        "950": ["3.10", "3.11", "3.12"]
      },
      driver: { minimum: "25.0", paired: ["26.0.RC1", "25.5.2", "25.5.1"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "9.0.0-beta.2",
      directory: "CANN/CANN 9.0.T511",
      operators: "ops",
      chips: ["310p", "310b", "910", "910b", "a3", "950"],
      images: { "310p": ["3.11"], "910": ["3.11"], "910b": ["3.10", "3.11"], a3: ["3.10", "3.11"] },
      driver: { paired: ["25.5.1"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "9.0.0-beta.1",
      directory: "CANN/CANN 9.0.T2",
      operators: "ops",
      chips: ["310p", "910", "910b", "a3"],
      images: { "310p": ["3.11"], "910": ["3.11"], "910b": ["3.11"], a3: ["3.11"] },
      driver: { paired: ["25.5.1"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.5.2",
      directory: "CANN/CANN 8.5.2",
      operators: "ops",
      chips: ["310p", "310b", "910", "910b", "a3"],
      images: { "310p": ["3.11"], "910": ["3.11"], "910b": ["3.10", "3.11"], a3: ["3.10", "3.11"] },
      driver: { minimum: "25.0", paired: ["26.0.RC1", "25.5.2", "25.5.1"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.5.1",
      directory: "CANN/CANN 8.5.1",
      operators: "ops",
      chips: ["310p", "310b", "910", "910b", "a3"],
      images: {
        "310p": ["3.11", "3.12"],
        "910": ["3.11", "3.12"],
        "910b": ["3.10", "3.11", "3.12"],
        a3: ["3.10", "3.11", "3.12"]
      },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.5.0",
      directory: "CANN/CANN 8.5.0",
      operators: "ops",
      chips: ["310p", "310b", "910", "910b", "a3"],
      images: { "310p": ["3.11"], "910": ["3.11"], "910b": ["3.10", "3.11"], a3: ["3.10", "3.11"] },
      driver: { paired: ["25.5.1"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.5.0.alpha002",
      directory: "Milan-ASL/Milan-ASL V100R001C25B800TP028",
      operators: "kernels",
      chips: ["310p", "910", "910b", "a3"],
      images: { "310p": ["3.11"], "910": ["3.11"], "910b": ["3.11"], a3: ["3.11"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.5.0.alpha001",
      directory: "Milan-ASL/Milan-ASL V100R001C23B800TP059",
      operators: "kernels",
      chips: ["310p", "910", "910b", "a3"],
      images: { "310p": ["3.11"], "910": ["3.11"], "910b": ["3.11"], a3: ["3.11"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.3.RC2",
      directory: "CANN/CANN 8.3.RC2",
      operators: "kernels",
      chips: ["310p", "910", "910b", "a3"],
      images: { "310p": ["3.11"], "910": ["3.11"], "910b": ["3.11"], a3: ["3.11"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.3.RC1",
      directory: "CANN/CANN 8.3.RC1",
      operators: "kernels",
      chips: ["310p", "910", "910b", "a3"],
      images: { "310p": ["3.11"], "910": ["3.11"], "910b": ["3.11"], a3: ["3.11"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.3.RC1.alpha003",
      directory: "Milan-ASL/Milan-ASL V100R001C23B800TP024",
      operators: "kernels",
      chips: ["310p", "910", "910b", "a3"],
      images: { "310p": ["3.11"], "910": ["3.11"], "910b": ["3.11"], a3: ["3.11"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.3.RC1.alpha002",
      directory: "Milan-ASL/Milan-ASL V100R001C23B800TP004",
      operators: "kernels",
      chips: ["310p", "910", "910b", "a3"],
      images: { "310p": ["3.11"], "910": ["3.11"], "910b": ["3.11"], a3: ["3.11"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.3.RC1.alpha001",
      directory: "Milan-ASL/Milan-ASL V100R001C22B800TP072",
      operators: "kernels",
      chips: ["310p", "910", "910b", "a3"],
      images: { "310p": ["3.11"], "910": ["3.11"], "910b": ["3.11"], a3: ["3.11"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.2.RC2",
      directory: "CANN/CANN 8.2.RC2",
      operators: "kernels",
      chips: ["310p", "910", "910b", "a3"],
      images: { "310p": ["3.11"], "910": ["3.11"], "910b": ["3.11"], a3: ["3.11"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.2.RC1",
      directory: "CANN/CANN 8.2.RC1",
      operators: "kernels",
      chips: ["310p", "910", "910b", "a3"],
      images: { "310p": ["3.11"], "910": ["3.11"], "910b": ["3.11"], a3: ["3.11"] },
      driver: { paired: ["25.2.0"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.2.RC1.alpha003",
      directory: "Milan-ASL/Milan-ASL V100R001C22B800TP052",
      operators: "kernels",
      chips: ["310p", "910", "910b", "a3"],
      images: { "310p": ["3.11"], "910": ["3.11"], "910b": ["3.11"], a3: ["3.11"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.2.RC1.alpha002",
      directory: "Milan-ASL/Milan-ASL V100R001C22B800TP020",
      operators: "kernels",
      chips: ["910b"],
      images: { "910b": ["3.10"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.2.RC1.alpha001",
      directory: "Milan-ASL/Milan-ASL V100R001C22B800TP013",
      operators: "kernels",
      chips: ["910b"],
      images: { "910b": ["3.10"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.1.RC1",
      directory: "CANN/CANN 8.1.RC1",
      operators: "kernels",
      chips: ["310p", "910", "910b", "a3"],
      images: { "310p": ["3.10", "3.11"], "910b": ["3.10", "3.11"], a3: ["3.10", "3.11"] },
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.1.RC1.alpha002",
      directory: "Milan-ASL/Milan-ASL V100R001C21B800TP051",
      operators: "kernels",
      chips: ["910b"],
      nnal: "8.0.0",
      images: {},
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.1.RC1.alpha001",
      directory: "Milan-ASL/Milan-ASL V100R001C21B800TP034",
      operators: "kernels",
      chips: ["910b"],
      nnal: "8.0.0",
      images: {},
      source: "Ascend/cann-container-image c5a67b3a cann/*/Dockerfile"
    },
    {
      version: "8.0.0",
      directory: "CANN/CANN 8.0.0",
      operators: "kernels",
      chips: ["310p", "910", "910b"],
      images: {},
      source: "Ascend/docs b224fcc _static/package_info.js"
    },
    {
      version: "8.0.RC3",
      directory: "CANN/CANN 8.0.RC3",
      operators: "kernels",
      chips: ["310p", "910", "910b"],
      images: {},
      source: "Ascend/docs b224fcc _static/package_info.js"
    }
  ]
};

// src/stack/tables/colossalai.json
var colossalai_default = {
  format: 1,
  releases: [
    {
      version: "0.5.0",
      torch: ["==2.9.*", ">=2.2.0,<=2.5.1"],
      pins: { transformers: "==4.51.3", peft: ">=0.7.1,<=0.13.2" },
      source: "hpcaitech/ColossalAI v0.5.0 requirements.txt; torch 2.9 from an Ascend quick-start guide"
    }
  ]
};

// src/stack/tables/mindspeed-rl.json
var mindspeed_rl_default = {
  format: 1,
  releases: [
    {
      version: "2.3.0",
      python: "==3.10.*",
      cann: "8.5.0",
      torchNpu: "2.5.1",
      alsoAttested: [{ cann: "8.5.0", torchNpu: "2.5.1.post1" }],
      vllmAscend: "0.9.1",
      pins: { transformers: "==4.52.1", numpy: "==1.26.4", "antlr4-python3-runtime": "==4.9.3" },
      commits: {
        "mindspeed-rl": "4b30d034e4fb6abc5ce844a667491e8a3cc4909c",
        mindspeed: "ac9f0e74061f968fdb285aa6a0df68a980fb0412",
        "megatron-lm": "core_v0.12.1",
        "mindspeed-llm": "a2c0733b9c8674e240a0a7607ed3f973115cc6b7",
        vllm: "b6553be1bc75f046b00046a4ad7576364d03c835",
        "vllm-ascend": "8c7bc45"
      },
      source: "Ascend/MindSpeed-RL v2.3.0 install_guide.md, requirements.txt"
    },
    {
      version: "2.2.0",
      python: "==3.10.*",
      cann: "8.3.RC1",
      torchNpu: "2.5.1",
      alsoAttested: [{ cann: "8.3.RC1", torchNpu: "2.5.1.post1" }],
      vllmAscend: "0.9.1",
      pins: { transformers: "==4.52.1", numpy: "==1.26.4", "antlr4-python3-runtime": "==4.9.3" },
      commits: {
        "mindspeed-rl": "194b52b7b34b69963f21bee0d13d01c155cd2db2",
        mindspeed: "ca70c1338f1b3d1ce46a0ea426e5779ae1312e2e",
        "megatron-lm": "core_r0.8.0",
        "mindspeed-llm": "bf1e61f",
        vllm: "b6553be1bc75f046b00046a4ad7576364d03c835",
        "vllm-ascend": "8c7bc45"
      },
      source: "Ascend/MindSpeed-RL v2.2.0 install_guide.md, requirements.txt"
    },
    {
      version: "2.1.0",
      python: "==3.10.*",
      cann: "8.2.RC1",
      torchNpu: "2.5.1",
      alsoAttested: [{ cann: "8.2.RC1", torchNpu: "2.5.1.post1" }],
      vllmAscend: "0.9.1",
      pins: { transformers: "==4.52.1", numpy: "==1.26.4", "antlr4-python3-runtime": "==4.7.2" },
      commits: {
        "mindspeed-rl": "bfe1bd5a00ba5e25e596e9be9ef9373f232a258b",
        mindspeed: "ca70c1338f1b3d1ce46a0ea426e5779ae1312e2e",
        "megatron-lm": "core_r0.8.0",
        "mindspeed-llm": "b2868282b073394e40172232bd5d60052b130660",
        vllm: "b6553be1bc75f046b00046a4ad7576364d03c835",
        "vllm-ascend": "dedace4c"
      },
      source: "Ascend/MindSpeed-RL v2.1.0 install_guide.md, requirements.txt"
    },
    {
      version: "2.0.0",
      python: "==3.10.*",
      cann: "8.1.RC1",
      torchNpu: "2.5.1",
      vllmAscend: "0.7.3",
      pins: { transformers: "==4.48.2", numpy: "==1.26.4", "antlr4-python3-runtime": "==4.7.2" },
      commits: {
        "mindspeed-rl": "62e9928ae89d9570f659b46e816bc55e1191b5e7",
        mindspeed: "0dfa0035ec54d9a74b2f6ee2867367df897299df",
        "megatron-lm": "core_r0.8.0",
        "mindspeed-llm": "421ef7bcb83fb31844a1efb688cde71705c0526e",
        vllm: "v0.7.3",
        "vllm-ascend": "0713836e95fe993feefe334945b5b273e4add1f1"
      },
      source: "Ascend/MindSpeed-RL 2.0.0 install_guide.md, requirements.txt"
    },
    {
      version: "master",
      python: "==3.10.*",
      cann: "8.5.0",
      torchNpu: "2.7.1",
      vllmAscend: "0.11.0",
      pins: { transformers: "==4.57.1", numpy: "==1.26.4", "antlr4-python3-runtime": "==4.9.3" },
      commits: {
        "mindspeed-rl": "05a90d77cb6cfad8999e2aee21068284db959579",
        mindspeed: "ac9f0e74061f968fdb285aa6a0df68a980fb0412",
        "megatron-lm": "core_v0.12.1",
        "mindspeed-llm": "a2c0733b9c8674e240a0a7607ed3f973115cc6b7",
        vllm: "b8b302c",
        "vllm-ascend": "1b16c01"
      },
      source: "Ascend/MindSpeed-RL master install_guide.md, requirements.txt"
    }
  ]
};

// src/stack/tables/torch.json
var torch_default = {
  format: 1,
  releases: [
    {
      version: "2.14.0",
      torchvision: "0.29.0",
      torchaudio: "2.11.0",
      pythons: ["3.10", "3.11", "3.12", "3.13", "3.14"],
      glibc: { aarch64: "2.28", x86_64: "2.28" },
      source: "PyPI"
    },
    {
      version: "2.13.0",
      torchvision: "0.28.0",
      torchaudio: "2.11.0",
      pythons: ["3.10", "3.11", "3.12", "3.13", "3.14"],
      glibc: { aarch64: "2.28", x86_64: "2.28" },
      source: "PyPI"
    },
    {
      version: "2.12.0",
      torchvision: "0.27.0",
      torchaudio: "2.11.0",
      pythons: ["3.10", "3.11", "3.12", "3.13", "3.14"],
      glibc: { aarch64: "2.28", x86_64: "2.28" },
      source: "PyPI"
    },
    {
      version: "2.11.0",
      torchvision: "0.26.0",
      torchaudio: "2.11.0",
      pythons: ["3.10", "3.11", "3.12", "3.13", "3.14"],
      glibc: { aarch64: "2.28", x86_64: "2.28" },
      source: "PyPI"
    },
    {
      version: "2.10.0",
      torchvision: "0.25.0",
      torchaudio: "2.10.0",
      pythons: ["3.10", "3.11", "3.12", "3.13", "3.14"],
      glibc: { aarch64: "2.28", x86_64: "2.28" },
      source: "PyPI"
    },
    {
      version: "2.9.1",
      torchvision: "0.24.1",
      torchaudio: "2.9.1",
      pythons: ["3.10", "3.11", "3.12", "3.13", "3.14"],
      glibc: { aarch64: "2.28", x86_64: "2.28" },
      source: "PyPI"
    },
    {
      version: "2.9.0",
      torchvision: "0.24.0",
      torchaudio: "2.9.0",
      pythons: ["3.10", "3.11", "3.12", "3.13", "3.14"],
      glibc: { aarch64: "2.28", x86_64: "2.28" },
      source: "PyPI"
    },
    {
      version: "2.8.0",
      torchvision: "0.23.0",
      torchaudio: "2.8.0",
      pythons: ["3.9", "3.10", "3.11", "3.12", "3.13"],
      glibc: { aarch64: "2.28", x86_64: "2.28" },
      source: "PyPI"
    },
    {
      version: "2.7.1",
      torchvision: "0.22.1",
      torchaudio: "2.7.1",
      pythons: ["3.9", "3.10", "3.11", "3.12", "3.13"],
      glibc: { aarch64: "2.28", x86_64: "2.28" },
      source: "PyPI"
    },
    {
      version: "2.6.0",
      torchvision: "0.21.0",
      torchaudio: "2.6.0",
      pythons: ["3.9", "3.10", "3.11", "3.12", "3.13"],
      glibc: { aarch64: "2.28", x86_64: "2.17" },
      source: "PyPI"
    },
    {
      version: "2.5.1",
      torchvision: "0.20.1",
      torchaudio: "2.5.1",
      pythons: ["3.9", "3.10", "3.11", "3.12"],
      glibc: { aarch64: "2.17", x86_64: "2.17" },
      source: "PyPI"
    },
    {
      version: "2.4.0",
      torchvision: "0.19.0",
      torchaudio: "2.4.0",
      pythons: ["3.8", "3.9", "3.10", "3.11", "3.12"],
      glibc: { aarch64: "2.17", x86_64: "2.17" },
      source: "PyPI"
    },
    {
      version: "2.3.1",
      torchvision: "0.18.1",
      torchaudio: "2.3.1",
      pythons: ["3.8", "3.9", "3.10", "3.11", "3.12"],
      glibc: { aarch64: "2.17", x86_64: "2.17" },
      source: "PyPI"
    },
    {
      version: "2.2.0",
      torchvision: "0.17.0",
      torchaudio: "2.2.0",
      pythons: ["3.8", "3.9", "3.10", "3.11", "3.12"],
      glibc: { aarch64: "2.17", x86_64: "2.17" },
      source: "PyPI"
    },
    {
      version: "2.1.0",
      torchvision: "0.16.0",
      torchaudio: "2.1.0",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      glibc: { aarch64: "2.17", x86_64: "2.17" },
      source: "PyPI"
    }
  ]
};

// src/stack/tables/torch-npu.json
var torch_npu_default = {
  format: 1,
  builds: [
    {
      version: "2.14.0",
      release: "26.2.0",
      cann: "9.2.0",
      pythons: ["3.10", "3.11", "3.12", "3.13", "3.14"],
      pypi: {
        aarch64: ["3.10", "3.11", "3.12", "3.13", "3.14"],
        x86_64: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      },
      source: "Ascend/pytorch 790544fa2 COMPATIBILITY.en.md"
    },
    {
      version: "2.13.0",
      release: "26.2.0",
      cann: "9.2.0",
      pythons: ["3.10", "3.11", "3.12", "3.13", "3.14"],
      pypi: {
        aarch64: ["3.10", "3.11", "3.12", "3.13", "3.14"],
        x86_64: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      },
      source: "Ascend/pytorch 790544fa2 COMPATIBILITY.en.md"
    },
    {
      version: "2.13.0rc1",
      pythons: ["3.10", "3.11", "3.12", "3.13", "3.14"],
      pypi: {
        aarch64: ["3.10", "3.11", "3.12", "3.13", "3.14"],
        x86_64: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      },
      source: "PyPI"
    },
    {
      version: "2.12.0.post3",
      release: "26.2.0",
      cann: "9.2.0",
      pythons: ["3.10", "3.11", "3.12", "3.13", "3.14"],
      pypi: {
        aarch64: ["3.10", "3.11", "3.12", "3.13", "3.14"],
        x86_64: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      },
      source: "Ascend/pytorch 790544fa2 COMPATIBILITY.en.md"
    },
    {
      version: "2.12.0.post2",
      release: "26.1.1",
      cann: "9.1.x",
      pythons: ["3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.10", "3.11", "3.12", "3.13"], x86_64: ["3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 790544fa2 COMPATIBILITY.en.md"
    },
    {
      version: "2.12.0",
      release: "26.1.0",
      cann: "9.1.0",
      pythons: ["3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.10", "3.11", "3.12", "3.13"], x86_64: ["3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.12.0rc1",
      pythons: ["3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.10", "3.11", "3.12", "3.13"], x86_64: ["3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch edcfe72a6 README.md"
    },
    {
      version: "2.11.0.post3",
      release: "26.2.0",
      cann: "9.2.0",
      pythons: ["3.10", "3.11", "3.12", "3.13", "3.14"],
      pypi: {
        aarch64: ["3.10", "3.11", "3.12", "3.13", "3.14"],
        x86_64: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      },
      source: "Ascend/pytorch 790544fa2 COMPATIBILITY.en.md"
    },
    {
      version: "2.11.0.post2",
      release: "26.1.1",
      cann: "9.1.x",
      pythons: ["3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.10", "3.11", "3.12", "3.13"], x86_64: ["3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 790544fa2 COMPATIBILITY.en.md"
    },
    {
      version: "2.11.0",
      release: "26.1.0",
      cann: "9.1.0",
      pythons: ["3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.10", "3.11", "3.12", "3.13"], x86_64: ["3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.11.0rc1",
      pythons: ["3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.10", "3.11", "3.12", "3.13"], x86_64: ["3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 2b1cc5ea2 README.md"
    },
    {
      version: "2.10.0.post7",
      release: "26.2.0",
      cann: "9.2.0",
      pythons: ["3.10", "3.11", "3.12", "3.13", "3.14"],
      pypi: {
        aarch64: ["3.10", "3.11", "3.12", "3.13", "3.14"],
        x86_64: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      },
      source: "Ascend/pytorch 790544fa2 COMPATIBILITY.en.md"
    },
    {
      version: "2.10.0.post6",
      release: "26.1.1",
      cann: "9.1.x",
      pythons: ["3.10", "3.11", "3.12"],
      pypi: { aarch64: ["3.10", "3.11", "3.12"], x86_64: ["3.10", "3.11"] },
      source: "Ascend/pytorch 790544fa2 COMPATIBILITY.en.md"
    },
    {
      version: "2.10.0.post4",
      release: "26.1.0",
      cann: "9.1.0",
      pythons: ["3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.10", "3.11", "3.12", "3.13"], x86_64: ["3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.10.0.post2",
      release: "26.0.1",
      pythons: ["3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.10", "3.11", "3.12", "3.13"], x86_64: ["3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 8751b36d5 version.txt"
    },
    {
      version: "2.10.0",
      release: "26.0.0",
      cann: "9.0.0",
      pythons: ["3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.10", "3.11", "3.12", "3.13"], x86_64: ["3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 89d88d456 docs/zh/release_notes/release_notes.md"
    },
    {
      version: "2.10.0rc2",
      pythons: ["3.10", "3.11", "3.12"],
      pypi: { aarch64: ["3.10", "3.11", "3.12"], x86_64: ["3.10", "3.11", "3.12"] },
      source: "Ascend/pytorch 2b1cc5ea2 README.md"
    },
    {
      version: "2.10.0rc1",
      pythons: ["3.10", "3.11", "3.12"],
      pypi: { aarch64: ["3.10", "3.11", "3.12"], x86_64: ["3.10", "3.11", "3.12"] },
      source: "PyPI"
    },
    {
      version: "2.9.1",
      pythons: ["3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.10", "3.11", "3.12", "3.13"], x86_64: ["3.10", "3.11", "3.12", "3.13"] },
      source: "PyPI"
    },
    {
      version: "2.9.0.post9",
      release: "26.2.0",
      cann: "9.2.0",
      pythons: ["3.10", "3.11", "3.12", "3.13", "3.14"],
      pypi: {
        aarch64: ["3.10", "3.11", "3.12", "3.13", "3.14"],
        x86_64: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      },
      source: "Ascend/pytorch 790544fa2 COMPATIBILITY.en.md"
    },
    {
      version: "2.9.0.post8",
      release: "26.1.1",
      cann: "9.1.x",
      pythons: ["3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.10", "3.11", "3.12", "3.13"], x86_64: ["3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 790544fa2 COMPATIBILITY.en.md"
    },
    {
      version: "2.9.0.post6",
      release: "26.1.0",
      cann: "9.1.0",
      pythons: ["3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.10", "3.11", "3.12", "3.13"], x86_64: ["3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.9.0.post4",
      release: "26.0.1",
      pythons: ["3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.10", "3.11", "3.12", "3.13"], x86_64: ["3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 22891d911 version.txt"
    },
    {
      version: "2.9.0.post2",
      release: "26.0.0",
      cann: "9.0.0",
      pythons: ["3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.10", "3.11", "3.12", "3.13"], x86_64: ["3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.9.0.post1",
      release: "7.3.1",
      pythons: ["3.10", "3.11", "3.12"],
      pypi: false,
      source: "Ascend/pytorch 1927d9749 version.txt"
    },
    {
      version: "2.9.0",
      release: "7.3.0",
      cann: "8.5.0",
      pythons: ["3.10", "3.11", "3.12"],
      pypi: { aarch64: ["3.10", "3.11", "3.12"], x86_64: ["3.10", "3.11", "3.12"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.9.0rc1",
      pythons: ["3.10", "3.11"],
      pypi: { aarch64: ["3.10", "3.11"], x86_64: ["3.10", "3.11"] },
      source: "Ascend/pytorch ecc66139c README.md"
    },
    {
      version: "2.8.0.post5",
      release: "26.0.1",
      pythons: ["3.9", "3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.9", "3.10", "3.11", "3.12", "3.13"], x86_64: ["3.9", "3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 0a3141fd8 version.txt"
    },
    {
      version: "2.8.0.post4",
      release: "26.0.0",
      cann: "9.0.0",
      pythons: ["3.9", "3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.9", "3.10", "3.11", "3.12", "3.13"], x86_64: ["3.9", "3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.8.0.post3",
      release: "7.3.1",
      pythons: ["3.9", "3.10", "3.11", "3.12"],
      pypi: false,
      source: "Ascend/pytorch 613a02980 version.txt"
    },
    {
      version: "2.8.0.post2",
      release: "7.3.0",
      cann: "8.5.0",
      pythons: ["3.9", "3.10", "3.11", "3.12"],
      pypi: { aarch64: ["3.9", "3.10", "3.11", "3.12"], x86_64: ["3.9", "3.10", "3.11", "3.12"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.8.0.post1",
      release: "7.2.0.1",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch da848bbc3 version.txt"
    },
    {
      version: "2.8.0",
      release: "7.2.0",
      cann: "8.3.RC1",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.8.0rc1",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 090d1a0bf README.md"
    },
    {
      version: "2.7.1.post11",
      release: "26.2.0",
      cann: "9.2.0",
      pythons: ["3.9", "3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.9", "3.10", "3.11", "3.12", "3.13"], x86_64: ["3.9", "3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 790544fa2 COMPATIBILITY.en.md"
    },
    {
      version: "2.7.1.post10",
      release: "26.1.1",
      cann: "9.1.x",
      pythons: ["3.9", "3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.9", "3.10", "3.11", "3.12", "3.13"], x86_64: ["3.9", "3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 790544fa2 COMPATIBILITY.en.md"
    },
    {
      version: "2.7.1.post8",
      release: "26.1.0",
      cann: "9.1.0",
      pythons: ["3.9", "3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.9", "3.10", "3.11", "3.12", "3.13"], x86_64: ["3.9", "3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.7.1.post6",
      release: "26.0.1",
      pythons: ["3.9", "3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.9", "3.10", "3.11", "3.12", "3.13"], x86_64: ["3.9", "3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 582210a6f version.txt"
    },
    {
      version: "2.7.1.post4",
      release: "26.0.0",
      cann: "9.0.0",
      pythons: ["3.9", "3.10", "3.11", "3.12", "3.13"],
      pypi: { aarch64: ["3.9", "3.10", "3.11", "3.12", "3.13"], x86_64: ["3.9", "3.10", "3.11", "3.12", "3.13"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.7.1.post3",
      release: "7.3.1",
      pythons: ["3.9", "3.10", "3.11", "3.12"],
      pypi: false,
      source: "Ascend/pytorch b2f0c058b version.txt"
    },
    {
      version: "2.7.1.post2",
      release: "7.3.0",
      cann: "8.5.0",
      pythons: ["3.9", "3.10", "3.11", "3.12"],
      pypi: { aarch64: ["3.9", "3.10", "3.11", "3.12"], x86_64: ["3.9", "3.10", "3.11", "3.12"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.7.1.post1",
      release: "7.2.0.1",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch 294cdf533 version.txt"
    },
    {
      version: "2.7.1",
      release: "7.2.0",
      cann: "8.3.RC1",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.7.1rc1",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch d33df559f README.md"
    },
    {
      version: "2.6.0.post6",
      release: "7.3.1",
      pythons: ["3.9", "3.10", "3.11", "3.12"],
      pypi: false,
      source: "Ascend/pytorch e67e735a9 version.txt"
    },
    {
      version: "2.6.0.post5",
      release: "7.3.0",
      cann: "8.5.0",
      pythons: ["3.9", "3.10", "3.11", "3.12"],
      pypi: { aarch64: ["3.9", "3.10", "3.11", "3.12"], x86_64: ["3.9", "3.10", "3.11", "3.12"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.6.0.post4",
      release: "7.2.0.1",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch 521205254 version.txt"
    },
    {
      version: "2.6.0.post3",
      release: "7.2.0",
      cann: "8.3.RC1",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.6.0.post2",
      release: "7.1.0.2",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch eef1d5ae6 version.txt"
    },
    {
      version: "2.6.0.post1",
      release: "7.1.0.1",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch ac3b116ce version.txt"
    },
    {
      version: "2.6.0",
      release: "7.1.0",
      cann: "8.2.RC1",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.6.0rc1",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch f8b422e05 README.md"
    },
    {
      version: "2.5.1.post3",
      release: "7.1.0.2",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch 31c6152c6 version.txt"
    },
    {
      version: "2.5.1.post2",
      release: "7.1.0.1",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch 2cffa3e42 version.txt"
    },
    {
      version: "2.5.1.post1",
      release: "7.1.0",
      cann: "8.2.RC1",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.5.1",
      release: "7.0.0",
      cann: "8.1.RC1",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.5.1rc1",
      pythons: ["3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch a3b75fc0a README.md"
    },
    {
      version: "2.4.0.post5",
      release: "7.0.0.1",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch 3788e4f7c version.txt"
    },
    {
      version: "2.4.0.post4",
      release: "7.0.0",
      cann: "8.1.RC1",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.8", "3.9", "3.10", "3.11"], x86_64: ["3.8", "3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.4.0.post3",
      release: "6.0.0.1",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch 38dc4eecb version.txt"
    },
    {
      version: "2.4.0.post2",
      release: "6.0.0",
      cann: "8.0.0",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.8", "3.9", "3.10", "3.11"], x86_64: ["3.8", "3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.4.0",
      release: "6.0.rc3",
      cann: "8.0.RC3",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.8", "3.9", "3.10", "3.11"], x86_64: ["3.8", "3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.4.0rc1",
      pythons: ["3.8", "3.9", "3.10"],
      pypi: { aarch64: ["3.8", "3.9", "3.10"], x86_64: ["3.8", "3.9", "3.10"] },
      source: "Ascend/pytorch a2c3f9d64 README.md"
    },
    {
      version: "2.3.1.post6",
      release: "7.0.0",
      cann: "8.1.RC1",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.8", "3.9", "3.10", "3.11"], x86_64: ["3.8", "3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.3.1.post5",
      release: "6.0.0.1",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch c77b8ae3b version.txt"
    },
    {
      version: "2.3.1.post4",
      release: "6.0.0",
      cann: "8.0.0",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.8", "3.9", "3.10", "3.11"], x86_64: ["3.8", "3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.3.1.post2",
      release: "6.0.rc3",
      cann: "8.0.RC3",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.8", "3.9", "3.10", "3.11"], x86_64: ["3.8", "3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.3.1.post1",
      release: "6.0.rc2.1",
      pythons: ["3.8", "3.9", "3.10"],
      pypi: false,
      source: "Ascend/pytorch 3d71a8ba9 version.txt"
    },
    {
      version: "2.3.1",
      release: "6.0.rc2",
      cann: "8.0.RC2",
      pythons: ["3.8", "3.9", "3.10"],
      pypi: { aarch64: ["3.8", "3.9", "3.10"], x86_64: ["3.8", "3.9", "3.10"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.3.1rc1",
      pythons: ["3.8", "3.9", "3.10"],
      pypi: { aarch64: ["3.8", "3.9", "3.10"], x86_64: ["3.8", "3.9", "3.10"] },
      source: "Ascend/pytorch cb73edfbe README.md"
    },
    {
      version: "2.2.0.post3",
      release: "6.0.rc2.1",
      pythons: ["3.8", "3.9", "3.10"],
      pypi: false,
      source: "Ascend/pytorch fd9c67484 version.txt"
    },
    {
      version: "2.2.0.post2",
      release: "6.0.rc2",
      cann: "8.0.RC2",
      pythons: ["3.8", "3.9", "3.10"],
      pypi: { aarch64: ["3.8", "3.9", "3.10"], x86_64: ["3.8", "3.9", "3.10"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.2.0",
      release: "6.0.rc1",
      cann: "8.0.RC1",
      pythons: ["3.8", "3.9", "3.10"],
      pypi: { aarch64: ["3.8", "3.9", "3.10"], x86_64: ["3.8", "3.9", "3.10"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.2.0rc1",
      pythons: ["3.8", "3.9", "3.10"],
      pypi: { aarch64: ["3.8", "3.9", "3.10"], x86_64: ["3.8", "3.9", "3.10"] },
      source: "PyPI"
    },
    {
      version: "2.1.0.post18",
      release: "7.2.0.1",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch d74d52875 setup.py"
    },
    {
      version: "2.1.0.post17",
      release: "7.2.0",
      cann: "8.3.RC1",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.8", "3.9", "3.10", "3.11"], x86_64: ["3.8", "3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.1.0.post16",
      release: "7.1.0.2",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch ef59fd4b5 setup.py"
    },
    {
      version: "2.1.0.post15",
      release: "7.0.0.1",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch 76913c983 setup.py"
    },
    {
      version: "2.1.0.post14",
      release: "7.1.0.1",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch ed4c514d4 setup.py"
    },
    {
      version: "2.1.0.post13",
      release: "7.1.0",
      cann: "8.2.RC1",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.8", "3.9", "3.10", "3.11"], x86_64: ["3.8", "3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.1.0.post12",
      release: "7.0.0",
      cann: "8.1.RC1",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.8", "3.9", "3.10", "3.11"], x86_64: ["3.8", "3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.1.0.post11",
      release: "6.0.0.1",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch 2dd1e508c setup.py"
    },
    {
      version: "2.1.0.post10",
      release: "6.0.0",
      cann: "8.0.0",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.8", "3.9", "3.10", "3.11"], x86_64: ["3.8", "3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.1.0.post8",
      release: "6.0.rc3",
      cann: "8.0.RC3",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: { aarch64: ["3.8", "3.9", "3.10", "3.11"], x86_64: ["3.8", "3.9", "3.10", "3.11"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.1.0.post7",
      release: "6.0.rc2.1",
      pythons: ["3.8", "3.9", "3.10"],
      pypi: false,
      source: "Ascend/pytorch 617ae119e setup.py"
    },
    {
      version: "2.1.0.post6",
      release: "6.0.rc2",
      cann: "8.0.RC2",
      pythons: ["3.8", "3.9", "3.10"],
      pypi: { aarch64: ["3.8", "3.9", "3.10"], x86_64: ["3.8", "3.9", "3.10"] },
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.1.0.post5",
      release: "6.0.rc1.1",
      pythons: ["3.8", "3.9", "3.10"],
      pypi: false,
      source: "Ascend/pytorch 7204abe50 setup.py"
    },
    {
      version: "2.1.0.post4",
      release: "6.0.rc1",
      cann: "8.0.RC1",
      pythons: ["3.8", "3.9", "3.10", "3.11"],
      pypi: false,
      source: "Ascend/pytorch 9e73e708a COMPATIBILITY.en.md"
    },
    {
      version: "2.1.0.post3",
      release: "6.0.rc1",
      pythons: ["3.8", "3.9", "3.10"],
      pypi: { aarch64: ["3.8", "3.9", "3.10"], x86_64: ["3.8", "3.9", "3.10"] },
      source: "Ascend/pytorch 4ecd50b29 setup.py"
    },
    {
      version: "2.1.0",
      pythons: ["3.8", "3.9", "3.10"],
      pypi: { aarch64: ["3.8", "3.9", "3.10"], x86_64: ["3.8", "3.9", "3.10"] },
      source: "PyPI"
    },
    {
      version: "2.1.0rc1",
      pythons: ["3.8", "3.9", "3.10"],
      pypi: { aarch64: ["3.8", "3.9", "3.10"], x86_64: ["3.8", "3.9", "3.10"] },
      source: "PyPI"
    }
  ],
  lines: [
    {
      release: "26.2",
      cann: ["8.5.x", "9.0.x", "9.1.x", "9.2.x"],
      source: "Ascend/pytorch release notes of 26.2.0"
    },
    {
      release: "26.1",
      cann: ["8.5.x", "9.0.x", "9.1.x", "9.2.x"],
      source: "Ascend/pytorch release notes of 26.1.0 and 26.2.0"
    },
    {
      release: "26.0",
      cann: ["8.1.RC1", "8.2.RC1", "8.3.RC1", "8.5.x", "9.0.x", "9.1.x", "9.2.x"],
      source: "Ascend/pytorch release notes of 26.0.0 to 26.2.0"
    },
    {
      release: "7.3",
      cann: ["8.0.0", "8.1.RC1", "8.2.RC1", "8.3.RC1", "8.5.x", "9.0.x", "9.1.x", "9.2.x"],
      source: "Ascend/pytorch release notes of 7.3.0 to 26.2.0"
    },
    {
      release: "7.2",
      cann: ["8.0.RC2", "8.0.RC3", "8.0.0", "8.1.RC1", "8.2.RC1", "8.3.RC1"],
      source: "Ascend/pytorch release notes of 7.3.0"
    },
    {
      release: "7.1",
      cann: ["8.0.RC2", "8.0.RC3", "8.0.0", "8.1.RC1", "8.2.RC1", "8.3.RC1"],
      source: "Ascend/pytorch release notes of 7.3.0"
    },
    {
      release: "7.0",
      cann: ["8.0.RC2", "8.0.RC3", "8.0.0", "8.1.RC1", "8.2.RC1", "8.3.RC1"],
      source: "Ascend/pytorch release notes of 7.3.0"
    }
  ]
};

// src/stack/tables/triton-ascend.json
var triton_ascend_default = {
  format: 1,
  releases: [
    {
      version: "3.6.0",
      cann: "9.2.x",
      torch: ["2.10.0", "2.13.0"],
      pypi: false,
      source: "Ascend/pytorch release notes of 26.2.0"
    },
    {
      version: "3.2.2",
      cann: "9.2.x",
      torch: ["2.7.1"],
      pypi: false,
      source: "Ascend/pytorch release notes of 26.2.0"
    },
    {
      version: "3.2.2",
      cann: "9.1.x",
      pypi: false,
      source: "vllm-project/vllm-ascend requirements.txt of v0.23.0"
    },
    {
      version: "3.2.1",
      cann: "9.0.x",
      pypi: false,
      source: "vllm-project/vllm-ascend requirements.txt of v0.22.1rc1"
    },
    {
      version: "3.2.0",
      cann: "8.5.x",
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend requirements.txt of v0.13.0"
    },
    {
      version: "3.2.0rc4",
      cann: "8.3.x",
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "verl-project/verl requirements-npu.txt of v0.7.0"
    }
  ]
};

// src/stack/tables/verl.json
var verl_default = {
  format: 1,
  releases: [
    {
      version: "0.9.1",
      python: ">=3.10,<3.13",
      cann: "9.1.0",
      torchNpu: "2.10.0.post4",
      alsoAttested: [{ cann: "9.0.0", torchNpu: "2.10.0.post2" }],
      vllmAscend: "0.23.0",
      pins: { "triton-ascend": "==3.2.2", transformers: "==5.10.4" },
      source: "PyPI",
      inheritedFrom: "0.9.0"
    },
    {
      version: "0.9.0",
      python: ">=3.10,<3.13",
      cann: "9.1.0",
      torchNpu: "2.10.0.post4",
      alsoAttested: [{ cann: "9.0.0", torchNpu: "2.10.0.post2" }],
      vllmAscend: "0.23.0",
      pins: { "triton-ascend": "==3.2.2", transformers: "==5.10.4" },
      source: "verl-project/verl v0.9.0 install_guidance.rst"
    },
    {
      version: "0.8.0",
      python: ">=3.10,<3.12",
      cann: "9.0.0",
      torchNpu: "2.9.0.post2",
      vllmAscend: "0.18.0",
      pins: { "triton-ascend": "==3.2.1", transformers: "==5.3.0" },
      source: "verl-project/verl v0.8.0 install_guidance.rst"
    },
    {
      version: "0.7.1",
      python: ">=3.10,<3.12",
      cann: "8.5.0",
      torchNpu: "2.8.0.post2",
      alsoAttested: [{ cann: "8.5.0", torchNpu: "2.8.0" }],
      vllmAscend: "0.13.0",
      pins: { "triton-ascend": "==3.2.0", transformers: "==4.57.6" },
      source: "verl-project/verl v0.7.1 ascend_quick_start.rst"
    },
    {
      version: "0.7.0",
      python: ">=3.10,<3.12",
      cann: "8.3.RC1",
      torchNpu: "2.7.1",
      vllmAscend: "0.11.0rc1",
      pins: { "triton-ascend": "==3.2.0rc4" },
      source: "verl-project/verl v0.7.0 ascend_quick_start.rst"
    },
    {
      version: "0.6.1",
      python: "==3.10.*",
      cann: "8.2.RC1",
      torchNpu: "2.5.1.post1",
      alsoAttested: [{ cann: "8.2.RC1", torchNpu: "2.5.1" }],
      vllmAscend: "0.9.1",
      pins: { transformers: "==4.52.4" },
      source: "verl-project/verl v0.6.1 ascend_quick_start.rst"
    },
    {
      version: "0.6.0",
      python: "==3.10.*",
      cann: "8.1.RC1",
      torchNpu: "2.5.1",
      vllmAscend: "0.7.3.post1",
      pins: { transformers: "==4.52.4" },
      source: "verl-project/verl v0.6.0 ascend_quick_start.rst"
    },
    {
      version: "0.5.0",
      python: "==3.10.*",
      cann: "8.1.RC1",
      torchNpu: "2.5.1",
      alsoAttested: [{ cann: "8.1.RC1", torchNpu: "2.5.1rc1" }],
      vllmAscend: "0.7.3.post1",
      pins: { transformers: "==4.52.4" },
      source: "verl-project/verl v0.5.0 ascend_quick_start.rst"
    },
    {
      version: "0.4.1",
      python: "==3.10.*",
      cann: "8.1.RC1",
      torchNpu: "2.5.1",
      alsoAttested: [{ cann: "8.1.RC1", torchNpu: "2.5.1rc1" }],
      vllmAscend: "0.7.3.post1",
      pins: { transformers: ">=4.52.4" },
      source: "verl-project/verl v0.4.1 ascend_quick_start.rst"
    },
    {
      version: "0.4.0",
      python: "==3.10.*",
      cann: "8.1.RC1",
      torchNpu: "2.5.1",
      alsoAttested: [{ cann: "8.1.RC1", torchNpu: "2.5.1rc1" }],
      vllmAscend: "0.7.3",
      pins: { transformers: ">=4.52.0" },
      source: "verl-project/verl v0.4.0 ascend_quick_start.rst"
    }
  ]
};

// src/stack/tables/vllm-ascend.json
var vllm_ascend_default = {
  format: 1,
  releases: [
    {
      version: "0.25.1rc1",
      vllm: "0.25.1",
      cann: "9.0.1",
      torchNpu: "2.10.0.post2",
      pins: { torchvision: "==0.25.0", "triton-ascend": "==3.2.1", transformers: "==5.14.1" },
      pypi: { aarch64: ["3.10", "3.11", "3.12"], x86_64: ["3.10", "3.11", "3.12"] },
      source: "vllm-project/vllm-ascend v0.25.1rc1 Dockerfile, requirements.txt"
    },
    {
      version: "0.24.0rc1",
      vllm: "0.24.0",
      python: ">=3.10,<3.13",
      cann: "9.0.1",
      torchNpu: "2.10.0.post2",
      pins: { torchvision: "==0.25.0", "triton-ascend": "==3.2.1", transformers: "==5.13.0" },
      pypi: { aarch64: ["3.10", "3.11", "3.12"], x86_64: ["3.10", "3.11", "3.12"] },
      source: "vllm-project/vllm-ascend v0.24.0rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.23.0",
      vllm: "0.23.0",
      python: ">=3.10,<3.13",
      cann: "9.1.0",
      torchNpu: "2.10.0.post4",
      pins: { torchvision: "==0.25.0", "triton-ascend": "==3.2.2", transformers: "==5.5.4" },
      pypi: { aarch64: ["3.10", "3.11", "3.12"], x86_64: ["3.10", "3.11", "3.12"] },
      source: "vllm-project/vllm-ascend v0.23.0 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.23.0rc1",
      vllm: "0.23.0",
      python: ">=3.10,<3.13",
      cann: "9.0.1",
      torchNpu: "2.10.0.post2",
      pins: { torchvision: "==0.25.0", "triton-ascend": "==3.2.1", transformers: "==5.5.4" },
      pypi: { aarch64: ["3.10", "3.11", "3.12"], x86_64: ["3.10", "3.11", "3.12"] },
      source: "vllm-project/vllm-ascend v0.23.0rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.22.1rc1",
      vllm: "0.22.1",
      python: ">=3.10,<3.13",
      cann: "9.0.0",
      torchNpu: "2.10.0",
      pins: { torchvision: "==0.25.0", "triton-ascend": "==3.2.1", transformers: "==5.5.4" },
      pypi: { aarch64: ["3.10", "3.11", "3.12"], x86_64: ["3.10", "3.11", "3.12"] },
      source: "vllm-project/vllm-ascend v0.22.1rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.21.0rc1",
      vllm: "0.21.0",
      python: ">=3.10,<3.13",
      cann: "9.0.0",
      torchNpu: "2.10.0",
      pins: { torchvision: "==0.25.0", "triton-ascend": "==3.2.1", transformers: "==5.5.4" },
      pypi: { aarch64: ["3.10", "3.11", "3.12"], x86_64: ["3.10", "3.11", "3.12"] },
      source: "vllm-project/vllm-ascend v0.21.0rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.20.2rc1",
      vllm: "0.20.2",
      python: ">=3.10,<3.12",
      cann: "9.0.0",
      torchNpu: "2.10.0",
      pins: { torchvision: "==0.25.0", "triton-ascend": "==3.2.1", transformers: "==5.5.3" },
      pypi: { aarch64: ["3.10", "3.11"], x86_64: ["3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.20.2rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.19.1rc1",
      vllm: "0.19.1",
      python: ">=3.10,<3.12",
      cann: "8.5.1",
      torchNpu: "2.9.0",
      pins: { torchvision: "==0.24.0", "triton-ascend": "==3.2.0", transformers: "==5.5.3", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.10", "3.11"], x86_64: ["3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.19.1rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.18.0",
      vllm: "0.18.0",
      python: ">=3.10,<3.12",
      cann: "8.5.1",
      torchNpu: "2.9.0",
      alsoAttested: [{ cann: "8.5.1", torchNpu: "2.9.0.post1+git4c901a4" }],
      pins: { torchvision: "==0.24.0", "triton-ascend": "==3.2.0", transformers: ">=4.57.4", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.10", "3.11"], x86_64: ["3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.18.0 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.18.0rc1",
      vllm: "0.18.0",
      python: ">=3.10,<3.12",
      cann: "8.5.1",
      torchNpu: "2.9.0",
      pins: { torchvision: "==0.24.0", "triton-ascend": "==3.2.0", transformers: ">=4.57.4", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.10", "3.11"], x86_64: ["3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.18.0rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.17.0rc1",
      vllm: "0.17.0",
      python: ">=3.10,<3.12",
      cann: "8.5.1",
      torchNpu: "2.9.0",
      pins: { "triton-ascend": "==3.2.0", transformers: ">=4.57.4", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.10", "3.11"], x86_64: ["3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.17.0rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.16.0rc1",
      vllm: "0.16.0",
      python: ">=3.10,<3.12",
      cann: "8.5.1",
      torchNpu: "2.9.0",
      pins: { "triton-ascend": "==3.2.0", transformers: ">=4.57.4", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.10", "3.11"], x86_64: ["3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.16.0rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.15.0rc1",
      vllm: "0.15.0",
      python: ">=3.10,<3.12",
      cann: "8.5.0",
      torchNpu: "2.9.0",
      pins: { "triton-ascend": "==3.2.0", transformers: ">=4.57.4", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.10", "3.11"], x86_64: ["3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.15.0rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.14.0rc1",
      vllm: "0.14.1",
      python: ">=3.10,<3.12",
      cann: "8.5.0",
      torchNpu: "2.9.0",
      pins: { "triton-ascend": "==3.2.0", transformers: ">=4.57.3", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.10", "3.11"], x86_64: ["3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.14.0rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.13.0",
      vllm: "0.13.0",
      python: ">=3.10,<3.12",
      cann: "8.5.0",
      torchNpu: "2.8.0.post2",
      pins: { "triton-ascend": "==3.2.0", transformers: ">=4.57.4,<5", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.10", "3.11"], x86_64: ["3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.13.0 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.13.0rc3",
      vllm: "0.13.0",
      python: ">=3.10,<3.12",
      cann: "8.5.1",
      torchNpu: "2.8.0.post2",
      pins: { "triton-ascend": "==3.2.0", transformers: ">=4.57.4,<5", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.10", "3.11"], x86_64: ["3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.13.0rc3 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.13.0rc2",
      vllm: "0.13.0",
      python: ">=3.10,<3.12",
      cann: "8.5.0",
      torchNpu: "2.8.0",
      alsoAttested: [{ cann: "8.5.0", torchNpu: "2.8.0.post1" }],
      pins: { "triton-ascend": "==3.2.0", transformers: ">=4.57.3", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.10", "3.11"], x86_64: ["3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.13.0rc2 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.13.0rc1",
      vllm: "0.13.0",
      python: ">=3.10,<3.12",
      cann: "8.3.RC2",
      torchNpu: "2.8.0",
      pins: { transformers: ">=4.57.3", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.10", "3.11"], x86_64: ["3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.13.0rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.12.0rc1",
      vllm: "0.12.0",
      python: ">=3.10,<3.12",
      cann: "8.3.RC2",
      torchNpu: "2.8.0",
      pins: { transformers: "<=4.57.1", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.10", "3.11"], x86_64: ["3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.12.0rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.11.0",
      vllm: "0.11.0",
      python: ">=3.9,<3.12",
      cann: "8.3.RC2",
      torchNpu: "2.7.1",
      alsoAttested: [{ cann: "8.3.RC2", torchNpu: "2.7.1.post1" }],
      pins: { transformers: "<=4.57.1", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.11.0 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.11.0rc3",
      vllm: "0.11.0",
      python: ">=3.9,<3.12",
      cann: "8.3.RC2",
      torchNpu: "2.7.1",
      alsoAttested: [{ cann: "8.3.RC2", torchNpu: "2.7.1.post1" }],
      pins: { transformers: "<=4.57.1", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.11.0rc3 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.11.0rc2",
      vllm: "0.11.0",
      python: ">=3.9,<3.12",
      cann: "8.3.RC2",
      torchNpu: "2.7.1",
      pins: { numpy: "<2.0.0" },
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.11.0rc2 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.11.0rc1",
      vllm: "0.11.0",
      python: ">=3.9,<3.12",
      cann: "8.3.RC1",
      torchNpu: "2.7.1",
      pins: { numpy: "<2.0.0" },
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.11.0rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.11.0rc0",
      vllm: "0.11.0rc3",
      python: ">=3.9,<3.12",
      cann: "8.2.RC1",
      torchNpu: "2.7.1.dev20250724",
      pins: { numpy: "<2.0.0" },
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.11.0rc0 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.10.2rc1",
      vllm: "0.10.2",
      python: ">=3.9,<3.12",
      cann: "8.2.RC1",
      torchNpu: "2.7.1.dev20250724",
      pins: { numpy: "<2.0.0" },
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.10.2rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.10.1rc1",
      vllm: "0.10.1.1",
      python: ">=3.9,<3.12",
      cann: "8.2.RC1",
      torchNpu: "2.7.1.dev20250724",
      pins: { numpy: "<2.0.0" },
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.10.1rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.10.0rc1",
      vllm: "0.10.0",
      python: ">=3.9,<3.12",
      cann: "8.2.RC1",
      torchNpu: "2.7.1.dev20250724",
      pins: { transformers: "<4.54.0", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.10.0rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.9.2rc1",
      vllm: "0.9.2",
      python: ">=3.9,<3.12",
      cann: "8.1.RC1",
      torchNpu: "2.5.1.post1.dev20250619",
      pins: { torchvision: "<0.21.0", transformers: "==4.52.4", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.9.2rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.9.1",
      vllm: "0.9.1",
      python: ">=3.9,<3.12",
      cann: "8.2.RC1",
      torchNpu: "2.5.1.post1",
      pins: { torchvision: "<0.21.0", transformers: "<4.53.0", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.9.1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.9.1rc3",
      vllm: "0.9.1",
      python: ">=3.9,<3.12",
      cann: "8.2.RC1",
      torchNpu: "2.5.1.post1",
      pins: { torchvision: "<0.21.0", transformers: "<4.53.0", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.9.1rc3 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.9.1rc2",
      vllm: "0.9.1",
      python: ">=3.9,<3.12",
      cann: "8.2.RC1",
      torchNpu: "2.5.1.post1",
      pins: { torchvision: "<0.21.0", transformers: "<4.53.0", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.9.1rc2 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.9.1rc1",
      vllm: "0.9.1",
      python: ">=3.9,<3.12",
      cann: "8.1.RC1",
      torchNpu: "2.5.1.post1.dev20250528",
      pins: { torchvision: "<0.21.0", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.9.1rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.9.0rc2",
      vllm: "0.9.0",
      python: ">=3.9,<3.12",
      cann: "8.1.RC1",
      torchNpu: "2.5.1",
      pins: { torchvision: "<0.21.0", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.9.0rc2 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.9.0rc1",
      vllm: "0.9.0",
      python: ">=3.9,<3.12",
      cann: "8.1.RC1",
      torchNpu: "2.5.1",
      pins: { torchvision: "<0.21.0", numpy: "<2.0.0" },
      pypi: { aarch64: ["3.9", "3.10", "3.11"], x86_64: ["3.9", "3.10", "3.11"] },
      source: "vllm-project/vllm-ascend v0.9.0rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.8.5rc1",
      vllm: "0.8.5.post1",
      python: ">=3.9,<3.12",
      cann: "8.1.RC1",
      torchNpu: "2.5.1",
      pins: { torchvision: "<0.21.0", numpy: "<2.0.0" },
      pypi: {},
      source: "vllm-project/vllm-ascend v0.8.5rc1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.8.4rc2",
      vllm: "0.8.4",
      python: ">=3.9,<3.12",
      cann: "8.0.0",
      torchNpu: "2.5.1",
      pins: { torchvision: "<0.21.0", numpy: "<2.0.0" },
      pypi: {},
      source: "vllm-project/vllm-ascend v0.8.4rc2 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.7.3.post1",
      vllm: "0.7.3",
      python: ">=3.9,<3.12",
      cann: "8.1.RC1",
      torchNpu: "2.5.1",
      pins: { torchvision: "<0.21.0", numpy: "<2.0.0" },
      pypi: {},
      source: "vllm-project/vllm-ascend v0.7.3.post1 versioning_policy.md, requirements.txt"
    },
    {
      version: "0.7.3",
      vllm: "0.7.3",
      python: ">=3.9,<3.12",
      cann: "8.1.RC1",
      torchNpu: "2.5.1",
      pins: { torchvision: "<0.21.0", numpy: "<2.0.0" },
      pypi: {},
      source: "vllm-project/vllm-ascend v0.7.3 versioning_policy.md, requirements.txt"
    }
  ],
  eras: [
    {
      since: "0.20.2rc1",
      socSpelling: "lower-case",
      submodules: true,
      operatorStage: "honours-max-jobs",
      source: "vllm-project/vllm-ascend setup.py, csrc/build.sh of v0.20.2rc1"
    },
    {
      since: "0.12.0rc1",
      socSpelling: "lower-case",
      submodules: true,
      operatorStage: "ignores-max-jobs",
      source: "vllm-project/vllm-ascend setup.py, csrc/build.sh of v0.12.0rc1"
    },
    {
      since: "0.8.4rc1",
      socSpelling: "upper-case",
      submodules: false,
      operatorStage: "none",
      source: "vllm-project/vllm-ascend setup.py of v0.8.4rc1"
    },
    {
      since: "0.7.1rc1",
      socSpelling: "npu-smi",
      submodules: false,
      operatorStage: "none",
      source: "vllm-project/vllm-ascend setup.py of v0.7.3"
    }
  ]
};

// src/stack/tables.ts
var BUILT_IN = {
  cann: cann_default.releases,
  torchNpu: torch_npu_default.builds,
  releaseLines: torch_npu_default.lines,
  torch: torch_default.releases,
  tritonAscend: triton_ascend_default.releases,
  vllmAscend: vllm_ascend_default.releases,
  vllmAscendEras: vllm_ascend_default.eras,
  verl: verl_default.releases,
  mindspeedRl: mindspeed_rl_default.releases,
  colossalai: colossalai_default.releases
};
function tablesWith(stackFile) {
  const rows = stackFile?.rows ?? {};
  return {
    ...BUILT_IN,
    cann: overlay(BUILT_IN.cann, rows.cann, compareCann),
    torchNpu: overlay(BUILT_IN.torchNpu, rows.torchNpu, compareWheels),
    vllmAscend: overlay(BUILT_IN.vllmAscend, rows.vllmAscend, compareWheels),
    verl: overlay(BUILT_IN.verl, rows.verl, compareWheels)
  };
}
function overlay(builtIn, added, compare) {
  if (!added?.length) return builtIn;
  const kept = builtIn.filter((row) => !added.some(({ version }) => version === row.version));
  return [...added, ...kept].sort((a, b) => compare(b.version, a.version));
}
function cannRequest(tables, text) {
  return narrowLatest(parseCannRequest(text), tables.cann.find(({ version }) => !isCannPreview(version))?.version);
}
function cannByPattern(version, source) {
  const operators = compareCann(version, "8.5.0") < 0 ? "kernels" : "ops";
  return { version, directory: `CANN/CANN ${version}`, operators, chips: CHIPS, images: {}, source };
}
function coversCann(entry, version) {
  return entry === version || entry === `${cannSeries(version)}.x` && !isCannPreview(version);
}
function nearestRow(rows, version) {
  const exact = rows.find((row) => row.version === version);
  const numbers = /\d+\.\d+(\.\d+)?/.exec(version)?.[0];
  if (exact || numbers === void 0) return exact ?? rows[0];
  return rows.find((row) => /^\d/.test(row.version) && compareWheels(baseVersion(row.version), numbers) <= 0);
}

export {
  parseCannVersion,
  compareCann,
  isCannPreview,
  cannSeries,
  parseCannRequest,
  tablesWith,
  cannRequest,
  cannByPattern,
  coversCann,
  nearestRow
};
