// What main and a tool host say to each other: one JSON value a line. The host imports only the types.
import { z } from 'zod';
import { MAX_OUTPUT_LENGTH } from './bounded-output.ts';

export type HostRequest =
  /** Comes first. The variables are for commands; the host's own environment holds none of the user's. */
  | { readonly type: 'configure'; readonly launcher: string; readonly variables: Readonly<Record<string, string>> }
  | { readonly type: 'run'; readonly id: string; readonly command: string; readonly cwd: string }
  | { readonly type: 'stop'; readonly id: string };

const id = z.string();
const text = z.string().max(MAX_OUTPUT_LENGTH);

/** A command can take over its host, so replies are untrusted. */
export const hostReply = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('output'), id, text, replace: z.boolean() }),
  /** The shell has exited. With `background`, processes remain, and `ended` follows when they are gone. */
  z.object({ type: z.literal('exited'), id, exitCode: z.int(), output: text, background: z.boolean() }),
  z.object({ type: z.literal('ended'), id }),
]);

export type HostReply = z.infer<typeof hostReply>;

/** JSON spends up to six characters on one. */
export const MAX_REPLY_LENGTH: number = MAX_OUTPUT_LENGTH * 6 + 1000;
