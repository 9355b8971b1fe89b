import { expect, test } from '../support/fixtures.ts';
import { processesWith } from '../support/work.ts';

for (const [hook, status] of [
  ['pre-commit', 'A  staged\n?? new\n'],
  ['post-commit', 'A  staged\n'],
]) {
  test(`a crash during a ${hook} hook leaves no lock, and an index that agrees with HEAD`, async ({ start, disk }) => {
    const game = disk.repository('game');
    disk.sh('echo 1 > staged; git add staged', game);
    disk.write(`game/.git/hooks/${hook}`, '#!/bin/sh\ntouch .git/waiting; sleep 100\n', 0o755);
    const { app, work } = await start([game]);
    const request = { workspaceId: work.workspace.id, message: `In ${game}`, paths: [disk.write('game/new', 'x')] };
    app.attempt('changes.commit', request).catch(() => undefined);
    await expect.poll(() => disk.has('game/.git/waiting'), { intervals: [10] }).toBe(true);
    const state = () => disk.sh('git --no-optional-locks status -s; find .git -name "*.lock"', game);
    // The index is brought up to date while a post-commit hook is still running.
    await expect.poll(state).toBe(status);
    await app.kill();
    await expect.poll(() => processesWith(request.message)).toEqual([]);
    await expect.poll(state).toBe(status);
  });
}
