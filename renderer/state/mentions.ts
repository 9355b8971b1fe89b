import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { deepestAt, isWithin, rebased } from '../../app/paths.ts';
import type { Workspace } from '../../app/workspace.ts';
import { useAppState, workspaceOf } from './app-state.ts';
import { labelledPath } from './member-paths.ts';
import { type Mentioned, mentionOf, pathsMentioned } from './mention-text.ts';
import { persistedAs } from './persisted.ts';

/** For each workspace. Far more than its drafts and queues hold. */
const MAX_REMEMBERED = 300;

/** By workspace id, then by a mention's text, oldest first: its path, which a later change of label cannot alter. */
const useMentionedPaths = create<Readonly<Record<string, Readonly<Record<string, string>>>>>()(
  persist(() => ({}), persistedAs('mentions')),
);

/** Returns the text that stands for the hit from now on. */
export function rememberMention(workspaceId: string, hit: Mentioned): string {
  const mention = mentionOf(hit);
  const all = useMentionedPaths.getState();
  const earlier = Object.entries(all[workspaceId] ?? {}).filter(([other]) => other !== mention);
  const mentions = Object.fromEntries([...earlier, [mention, hit.path]].slice(-MAX_REMEMBERED));
  const existing = Object.entries(all).filter(([id]) => workspaceOf(useAppState.getState(), id));
  useMentionedPaths.setState({ ...Object.fromEntries(existing), [workspaceId]: mentions }, true);
  return mention;
}

/** The same for a path that was not chosen from the list. Undefined if no member holds it. */
export function mentionForPath({ id, members }: Workspace, given: string, isDirectory: boolean): string | undefined {
  const member = members.find(({ spelling }) => isWithin(given, spelling));
  const path = member ? rebased(given, member.spelling, member.path) : given;
  const name = labelledPath(members, path);
  return name && rememberMention(id, { path, member: name, relativePath: '', isDirectory });
}

/** What a message attaches. A file whose member has been removed meanwhile is not sent. */
export function attachmentsOf(workspace: Workspace | undefined, text: string): string[] {
  if (!workspace) return [];
  const paths = pathsMentioned(text, useMentionedPaths.getState()[workspace.id] ?? {});
  return paths.filter((path) => deepestAt(workspace.members, path));
}
