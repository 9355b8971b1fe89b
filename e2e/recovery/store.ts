import { readdirSync } from 'node:fs';
import { Work } from '../support/work.ts';

/** The store's backups, oldest first. */
export const backupsIn = (disk) =>
  readdirSync(disk.path('data/backups'))
    .sort()
    .map((name) => disk.path(`data/backups/${name}`));

/** Runs the app once, with a new workspace of that name and one command. The quit makes a backup. */
export async function runAndQuit(launch, disk, name: string) {
  const app = await launch();
  await (await Work.create(app, [disk.folder(name)], { name })).run(`echo ${name}`);
  await app.quit();
}
