import { join } from 'node:path';
import type { AgentEvent, ContextMember, LoadedInstructions } from '../../app/agent.ts';
import { memberLabels } from '../../app/member-set.ts';
import { isNetworkOpen } from '../../app/network.ts';
import type { Grant } from '../sandbox/grant.ts';
import { closedAt } from '../sandbox/home/closed-paths.ts';
import type { Answer } from '../tools/protocol.ts';

export type Context = Extract<AgentEvent, { type: 'context' }>;
/** The start of a file, read inside the sandbox: read by main, a link in a member could reach what the agent may not. */
export type Excerpt = (path: string, length: number) => Promise<Answer>;

interface Instructions extends LoadedInstructions {
  readonly member: ContextMember;
  readonly text: string;
}

const FILE_NAMES = ['AGENTS.md', 'CLAUDE.md'];
const MAX_FILE_LENGTH = 32_000;
/** For all members together. The primary comes first. */
const MAX_TOTAL_LENGTH = 96_000;

const MODES = {
  'read-only': 'Nothing but the temp can be written.',
  'workspace-write': 'Members with write access, and the temp, can be written. Nothing else can.',
  'full-access': 'Nothing is confined. Keep to the members unless the user says otherwise.',
} as const;

export function membersOf({ policy, withheld }: Grant): ContextMember[] {
  const labels = memberLabels(policy.members);
  return policy.members.map(({ path, access }, index) => ({
    label: labels[index] as string,
    path,
    access: policy.mode === 'read-only' ? 'read' : access,
    withheld: withheld.find((entry) => entry.path === path)?.reason,
  }));
}

export const isPresent = ({ withheld }: ContextMember): boolean =>
  !['missing', 'moved', 'unreadable'].includes(withheld ?? '');

async function instructionsOf(member: ContextMember, excerpt: Excerpt, grant: Grant): Promise<Instructions[]> {
  for (const path of FILE_NAMES.map((name) => join(member.path, name))) {
    const { file, output, exitCode, isMissing, isCut = false } = await excerpt(path, MAX_FILE_LENGTH);
    if (file) return [{ member, path, hash: file.hash, isCut, text: output }];
    // As when Notepad has saved it in the system's code page. Its author expects it to be followed, so both are told.
    if (exitCode !== 0 && !isMissing) {
      const closedPath = closedAt(path, grant)?.path;
      return [{ member, path, hash: '', isCut, isUnreadable: true, ...(closedPath && { closedPath }), text: output }];
    }
  }
  return [];
}

/** Names are quoted as JSON, so that none can pass for a line or a tag of Banyan's. */
export const quoted = (text: string): string => JSON.stringify(text).replaceAll('<', '\\u003c');

/** What the model should be told now. Undefined if that is what `previous` told it. */
export async function contextUpdate(
  grant: Grant,
  excerpt: Excerpt,
  previous: Context | undefined,
): Promise<Context | undefined> {
  const { mode, cwd, extraPaths, readablePaths } = grant.policy;
  const members = membersOf(grant);
  let room = MAX_TOTAL_LENGTH;
  const loaded = (await Promise.all(members.filter(isPresent).map((member) => instructionsOf(member, excerpt, grant))))
    .flat()
    .map((file) => {
      const text = file.text.slice(0, room);
      room -= text.length;
      return { ...file, text, isCut: file.isCut || text !== file.text };
    });
  const facts = {
    mode,
    cwd,
    network: isNetworkOpen(grant.network),
    members,
    extraPaths: extraPaths.map(({ path }) => path),
    readablePaths: readablePaths.length > 0 ? readablePaths.map(({ path }) => path) : undefined,
    instructions: loaded.map(({ member: _, text: __, ...file }) => file),
  };
  const isSame = (field: keyof typeof facts): boolean =>
    JSON.stringify(facts[field]) === JSON.stringify(previous?.[field]);
  if ((Object.keys(facts) as (keyof typeof facts)[]).every(isSame)) return undefined;

  const isNew = ({ path, hash, isCut }: LoadedInstructions): boolean =>
    !previous?.instructions.some((old) => old.path === path && old.hash === hash && old.isCut === isCut);
  const inForce = loaded.filter(({ isUnreadable }) => !isUnreadable);
  const lines = [
    '<workspace>',
    `Mode: ${mode}. ${MODES[mode]}`,
    `Session directory: ${quoted(cwd)}`,
    `Network: ${facts.network ? 'on' : 'off'}`,
    `System: ${process.platform}. Shell: ${process.platform === 'win32' ? 'PowerShell, which may be version 5.1' : 'bash'}`,
    'Members:',
    ...members.map(({ label, path, access, withheld }, index) => {
      const notes = [
        index === 0 && 'primary',
        access === 'write' ? 'read and write' : 'read-only',
        withheld && `withheld: ${withheld}`,
      ];
      return `- ${quoted(label)}: ${quoted(path)} (${notes.filter(Boolean).join(', ')})`;
    }),
    ...facts.extraPaths.map((path) => `Also writable: ${quoted(path)}`),
    ...(facts.readablePaths ?? []).map((path) => `Also readable: ${quoted(path)}`),
    `Instruction files in force: ${inForce.map(({ path }) => quoted(path)).join(', ') || 'none'}`,
    ...loaded
      .filter(({ isUnreadable }) => isUnreadable)
      .map(
        ({ path, text }) =>
          `Instructions that could not be loaded, which the user should hear of: ${quoted(path)}: ${quoted(text)}`,
      ),
    '</workspace>',
    ...inForce
      .filter(isNew)
      .flatMap(({ member, path, text, isCut }) => [
        `<instructions member=${quoted(member.label)} applies-to=${quoted(member.path)} file=${quoted(path)}>`,
        text.trimEnd().toWellFormed() + (isCut ? '\n[Cut here. Read the file for the rest.]' : ''),
        '</instructions>',
      ]),
  ];
  return { type: 'context', text: lines.join('\n'), ...facts };
}
