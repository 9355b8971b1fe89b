// Starts the app in a user namespace, where even an ordinary user can mount a drive or lower a kernel limit.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { test } from '@playwright/test';
import { IS_ROOT } from './disk.ts';

/** Launches the app in new user and mount namespaces, after running the shell command `setup` in them. */
export function launchInUserNamespace(launch, disk, setup: string, options = {}) {
  const isForbidden = !IS_ROOT && spawnSync('unshare', ['-rm', 'true']).status !== 0;
  test.skip(isForbidden, 'This system does not let an ordinary user create a user namespace');
  const script = `#!/bin/sh\nexec unshare -rm sh -c '${setup} && exec "$0" "$@"' ${process.env.BANYAN_TEST_ELECTRON} "$@"\n`;
  return launch({ ...options, executablePath: disk.write('electron-in-namespace', script, 0o755) });
}

/** Launches the app with a drive of 40 MB, which only the app can see, mounted at `folder`. */
export async function launchOnSmallDisk(launch, disk, folder = 'data', options = {}) {
  const mount = `mount -t tmpfs -o size=40m tmpfs ${disk.folder(folder)}`;
  const app = await launchInUserNamespace(launch, disk, mount, options);
  const filler = `/proc/${app.pid}/root${disk.path(folder)}/filler`;
  return {
    app,
    fill: () => disk.sh(`cat /dev/zero > ${filler} 2>/dev/null || true`),
    makeRoom: () => rmSync(filler),
  };
}
