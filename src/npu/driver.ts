import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const INSTALL_INFO = '/etc/ascend_install.info';

/** The driver's folder, whether or not it exists. */
export function driverHome(): string {
  return join(readSetting(INSTALL_INFO, 'Driver_Install_Path_Param') ?? '/usr/local/Ascend', 'driver');
}

export function driverLibraryFolders(): string[] {
  const lib64 = join(driverHome(), 'lib64');
  return [lib64, join(lib64, 'common'), join(lib64, 'driver')].filter((folder) => existsSync(folder));
}

export function driverVersionOnDisk(): string | undefined {
  return readSetting(join(driverHome(), 'version.info'), 'Version');
}

function readSetting(file: string, key: string): string | undefined {
  try {
    return new RegExp(`^${key}=(.+)$`, 'm').exec(readFileSync(file, 'utf8'))?.[1]?.trim();
  } catch {
    // Docker makes an empty folder of this file when asked to mount it from a host that lacks it.
    return undefined;
  }
}
