// Unpacks a data folder that a released version wrote. README.md in this folder describes the fixtures.
import { globSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { Disk } from '../support/disk.ts';

export const RELEASES = ['store-v1', 'store-v2'];

/** Writes the release's data folder and member folders to `disk`, and returns what a test should find there. */
export function unpack(release: string, disk: Disk, modelUrl: string) {
  const folder = join(import.meta.dirname, release);
  const read = (name: string) =>
    readFileSync(join(folder, name), 'utf8')
      .replaceAll('{{ROOT}}', disk.root)
      .replaceAll('{{MODEL_URL}}', modelUrl)
      .replace(/\{\{(\d+) y\}\}/g, (_, count) => 'y'.repeat(Number(count)));
  const readJson = (name: string) => JSON.parse(read(name));

  for (const [name, content] of Object.entries(readJson('files.json'))) {
    if (typeof content === 'string') disk.write(name, content);
    else if (content.hex) disk.write(name, Buffer.from(content.hex, 'hex'));
    else symlinkSync(content.link, disk.path(name));
  }
  for (const dump of globSync('data/**/*.sql', { cwd: folder })) {
    disk.folder(dirname(dump));
    // The dump fills the full-text index's own tables, which SQLite's defensive mode forbids.
    using database = new DatabaseSync(disk.path(dump.replace(/\.sql$/, '')), { defensive: false });
    database.exec(read(dump));
  }

  using store = new DatabaseSync(disk.path('data/banyan.db'));
  const lists = readJson('lists.json');
  return {
    ...lists,
    requests: readJson('requests.json'),
    /** The events exactly as they were stored. */
    events: store
      .prepare('SELECT * FROM events ORDER BY seq')
      .all()
      .map(({ session_id, seq, at, event }) => ({ sessionId: session_id, seq, at, event: JSON.parse(event) })),
    sessionTitled: (title: string) => lists.sessions.find((session) => session.title === title),
  };
}
