import { z } from 'zod';
import { type Activity, MAX_ATTACHMENTS } from '../agent.ts';
import { MAX_INPUT_LENGTH } from '../session.ts';
import { id, mayStop, path, takes } from './declare.ts';

export const turnCalls = {
  /** Resolves when the turn has ended. During another turn it waits for that one. `files` are attached. */
  'sessions.send': takes({
    id,
    text: z.string().min(1).max(MAX_INPUT_LENGTH),
    files: z.array(path).max(MAX_ATTACHMENTS).default([]),
  }).gives<{ outcome: 'done' | 'stopped' | 'interrupted' }>(),
  /** A turn with no new message: the model goes on from where the log ends. */
  'sessions.retry': takes({ id }).gives<{ outcome: 'done' | 'stopped' | 'interrupted' }>(),
  /** Ends the turn, and whatever its commands left running. */
  'sessions.stop': takes({ id }).gives(),
  /** Ends the turn, the commands and the terminals. */
  'sessions.stopAll': takes({ id, stopRunning: mayStop }).gives(),
  /** `stopRunning` is for the commit that allowing makes. */
  'sessions.answer': takes({ id, callId: id, isAllowed: z.boolean(), stopRunning: mayStop }).gives(),
  'sessions.activity': takes({}).gives<Record<string, Activity>>(),
} as const;

export interface TurnEvents {
  /** By session id. */
  'activity.changed': Readonly<Record<string, Activity>>;
  /** The user clicked a system notification about this session. */
  'notification.clicked': { readonly sessionId: string };
}
