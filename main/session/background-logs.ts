// The files in a workspace's temp that the output of the agent's background commands goes to.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { namesIn } from '../disk/read.ts';

const LOG_NAME = /^background-(.+)\.log$/;

export const backgroundLogOf = (temp: string, callId: string): string => join(temp, `background-${callId}.log`);

/** The logs in `temp` of one session's calls. `callIds` is only asked if there is any log, since it reads the session. */
export function backgroundLogsIn(temp: string, callIds: () => readonly string[]): string[] {
  const logged = namesIn(temp).flatMap((name) => LOG_NAME.exec(name)?.[1] ?? []);
  const own = new Set(logged.length > 0 ? callIds() : []);
  return logged.filter((callId) => own.has(callId)).map((callId) => backgroundLogOf(temp, callId));
}

/** A command may have put anything in a log's place. That must not fail the delete of a session. */
export async function removeLogs(files: readonly string[]): Promise<void> {
  await Promise.all(files.map((file) => rm(file, { force: true }).catch(console.error)));
}
