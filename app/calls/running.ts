import { z } from 'zod';
import type { RunningItem } from '../sandbox.ts';
import { id, mayStop, takes } from './declare.ts';

export const runningCalls = {
  'running.list': takes({}).gives<RunningItem[]>(),
  /** A command's id is its call id. Resolves when its whole process tree has ended. */
  'running.stop': takes({ id, stopRunning: mayStop }).gives(),
  /** The names of the programs that run in a workspace or a session, as `stopRunning` takes them. */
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
