import { z } from 'zod';
import type { RunningItem } from '../sandbox.ts';
import { id, stopByDefault, takes } from './declare.ts';

export const runningCalls = {
  'running.list': takes({}).gives<RunningItem[]>(),
  /** Stops an item of the Running list, and resolves when its process tree has ended. A command's id is its call id. */
  'running.stop': takes({ id, stopRunning: stopByDefault }).gives(),
  /**
   * Lists the programs that run in a workspace, in a session or, with neither id, anywhere. Pass the names as `stopRunning`
   * to confirm that the user agreed to stop them. `sparesTerminals` leaves out programs in terminals, and `withTurns` adds the running turns.
   */
  'running.names': takes({
    workspaceId: id.optional(),
    sessionId: id.optional(),
    sparesTerminals: z.boolean().optional(),
    withTurns: z.boolean().optional(),
  }).gives<string[]>(),
} as const;

export interface RunningEvents {
  'running.changed': readonly RunningItem[];
}
