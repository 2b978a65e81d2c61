import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

// src/system/failure.ts
var BLAMES = ["runner", "environment", "code", "unknown"];
var Failure = class extends Error {
  constructor(message, details) {
    super(message);
    this.details = details;
  }
  details;
};
var BadInput = class extends Failure {
  constructor(message, fix) {
    super(message, { cause: "bad-input", blame: "code", fix });
  }
};
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
function errorCode(error) {
  return error instanceof Error ? error.code : void 0;
}

export {
  BLAMES,
  Failure,
  BadInput,
  messageOf,
  errorCode
};
