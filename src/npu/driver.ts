import { join } from 'node:path';
import { isFolder, readTextIfPresent } from '../system/files.ts';

const INSTALL_INFO = '/etc/ascend_install.info';

/** The driver's folder, whether or not it exists. */
export function driverHome(): string {
  return join(readSetting(INSTALL_INFO, 'Driver_Install_Path_Param') ?? '/usr/local/Ascend', 'driver');
}

export function driverLibraryFolders(): string[] {
  const lib64 = join(driverHome(), 'lib64');
  return [lib64, join(lib64, 'common'), join(lib64, 'driver')].filter(isFolder);
}

export function driverVersionOnDisk(): string | undefined {
  return readSetting(join(driverHome(), 'version.info'), 'Version');
}

function readSetting(file: string, key: string): string | undefined {
  return new RegExp(`^${key}=(.+)$`, 'm').exec(readTextIfPresent(file) ?? '')?.[1]?.trim();
}
