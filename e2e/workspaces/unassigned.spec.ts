import { expect, test } from '../support/fixtures.ts';
import { button, partsOf } from '../window/parts.ts';

/** A workspace whose sessions are called `name-0`, `name-1` and so on. Returns its id and theirs. */
async function fill(app, disk, name: string, count: number) {
  const { id } = await app.call('workspaces.create', { name, members: [{ path: disk.folder(name) }] });
  const ids = [];
  while (ids.length < count) {
    const session = await app.call('sessions.create', { workspaceId: id });
    await app.call('sessions.update', { id: session.id, title: `${name}-${ids.length}` });
    ids.push(session.id);
  }
  return { id, ids };
}

test('an expanded Unassigned list shows all sessions of a removed workspace, including those that were never loaded', async ({
  launch,
  disk,
}) => {
  const before = await launch();
  const [first, second] = [await fill(before, disk, 'old', 6), await fill(before, disk, 'new', 10)];
  await before.call('sessions.update', { id: first.ids[0], archived: true });
  await before.call('workspaces.remove', { id: first.id });
  await before.quit();

  const app = await launch();
  const { sidebar } = partsOf(app);
  await button(sidebar, /archived/i).click();
  await expect(button(sidebar, 'old-0')).toBeVisible();
  await app.call('workspaces.remove', { id: second.id });
  await expect(button(sidebar, /(old|new)-\d/)).toHaveCount(16);
});
