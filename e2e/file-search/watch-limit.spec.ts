import { expect, test } from '../support/fixtures.ts';
import { launchInUserNamespace } from '../support/user-namespace.ts';
import { searchIn } from './search-in.ts';

test('changes are still seen when the inotify watches run out', async ({ launch, disk }) => {
  for (let index = 0; index < 60; index++) disk.write(`game/${index}/file`, '');
  // A user namespace has a limit of its own, so the machine's limit is untouched.
  const app = await launchInUserNamespace(launch, disk, 'echo 20 > /proc/sys/user/max_inotify_watches');
  const { find } = await searchIn(app, disk, ['game']);
  expect(await find('needle')).toEqual([]);
  for (const index of [0, 30, 59]) {
    disk.write(`game/${index}/needle`, '');
    expect(await find('needle')).toContain(`game/${index}/needle`);
  }
});
