/** Each pattern is tried on the part of a line that comes before a signature. */

// vLLM always probes for its CUDA extension, and the reason that it prints looks like a broken torch.
const VLLM_CUDA_PROBE = /Failed to import from vllm\._C with \w+\([^)]*$/;

const WARNING = /\bWARN(?:ING)?\b|\b\w*Warning:|\[W\d* |\bwarning:|\b(?:INFO|DEBUG)\b|\bRetrying\b/;
const ERROR = /\b(?:ERROR|CRITICAL|FATAL)\b/;

// A traceback shows source lines, and pytest whole functions, with messages that were never raised.
const QUOTED_SOURCE = /(?: {4}|\braise [\w.]+\(|\bif |\belif )f?["'][^"']*$/;

export function isHarmless(before: string): boolean {
  return VLLM_CUDA_PROBE.test(before) || QUOTED_SOURCE.test(before);
}

/** Whether the program only mentioned the fault, and may well have carried on. */
export function isWarning(before: string): boolean {
  return WARNING.test(before) && !ERROR.test(before);
}
