import { _electron } from '@playwright/test';
import { App, commandLine } from '../support/app.ts';
import { expect, test } from '../support/fixtures.ts';
import { searchIn } from './search-in.ts';

test('changes are still seen when the watches run out', async ({ disk }) => {
  for (let index = 0; index < 60; index++) disk.write(`game/${index}/file`, '');
  // A user namespace has a limit of its own, so the machine's is untouched.
  const options = commandLine(disk, { args: ['--no-sandbox'] });
  const limited = `echo 20 > /proc/sys/user/max_inotify_watches && exec "$0" "$@"`;
  const script = `#!/bin/sh\nexec unshare --user --map-root-user sh -c '${limited}' '${options.executablePath}' "$@"\n`;
  const electron = await _electron.launch({ ...options, executablePath: disk.write('few-watches', script, 0o755) });
  try {
    const app = new App(electron, await electron.firstWindow());
    await app.page.waitForFunction(() => 'banyan' in window);
    const { find } = await searchIn(app, disk, ['game']);
    expect(await find('needle')).toEqual([]);
    for (const index of [0, 30, 59]) {
      disk.write(`game/${index}/needle`, '');
      expect(await find('needle')).toContain(`game/${index}/needle`);
    }
  } finally {
    await electron.close();
  }
});
