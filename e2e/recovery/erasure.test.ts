import { Database } from '../../main/store/database.ts';
import { MIGRATIONS } from '../../main/store/schema.ts';
import { SessionStore } from '../../main/store/session-store.ts';
import { expect, test } from '../support/windowless.ts';
import { GONE, twoSessions } from './erasure.ts';

test('a delete that a crash cut short is finished by the next run', async ({ launch, disk }) => {
  const { gone } = await twoSessions(launch, disk);
  const database = Database.open(disk.path('data/banyan.db'), MIGRATIONS);
  new SessionStore(database).delete(gone.id);
  database.close();
  await launch().quit();
  expect(disk.filesWith(GONE, 'data')).toEqual([]);
});
