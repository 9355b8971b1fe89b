// The log files of the agent's background commands. They are kept in the checkout's private temp.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { namesIn } from '../disk/read.ts';

const LOG_NAME = /^background-(.+)\.log$/;

export const backgroundLogOf = (temp: string, callId: string): string => join(temp, `background-${callId}.log`);

/**
 * The log files in `temp` that belong to one session. `callIds` reads the session's events, so it is called only if
 * `temp` has any log file.
 */
export function backgroundLogsIn(temp: string, callIds: () => readonly string[]): string[] {
  const logged = namesIn(temp).flatMap((name) => LOG_NAME.exec(name)?.[1] ?? []);
  const own = new Set(logged.length > 0 ? callIds() : []);
  return logged.filter((callId) => own.has(callId)).map((callId) => backgroundLogOf(temp, callId));
}

/**
 * Deletes log files. Errors are only logged: a command may have replaced a file with anything, and deleting the session
 * must still succeed.
 */
export async function removeLogs(files: readonly string[]): Promise<void> {
  await Promise.all(files.map((file) => rm(file, { force: true }).catch(console.error)));
}
