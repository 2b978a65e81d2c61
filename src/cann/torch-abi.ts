import { join } from 'node:path';
import { findProgram, listFolder, readTextIfPresent } from '../system/files.ts';

export type CxxAbi = 0 | 1;

/**
 * The C++ ABI of the torch that `python3` would import. ATB's script imports torch twice to learn it, which takes
 * seconds; torch's CMake file says the same. From 2.8 it no longer does, and the answer is always 1.
 */
export function abiOfTorchOnPath(): CxxAbi | undefined {
  const python = findProgram('python3');
  if (python === undefined) return undefined;
  const abis = new Set<CxxAbi>();
  for (const lib of ['lib', 'lib64'].map((name) => join(python, '../..', name))) {
    for (const version of listFolder(lib).filter((name) => name.startsWith('python3'))) {
      const config = readTextIfPresent(join(lib, version, 'site-packages/torch/share/cmake/Torch/TorchConfig.cmake'));
      if (config !== undefined) abis.add(config.includes('_GLIBCXX_USE_CXX11_ABI=0') ? 0 : 1);
    }
  }
  return abis.size === 1 ? [...abis][0] : undefined;
}
