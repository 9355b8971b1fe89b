import { compareScopes, defaultName, memberLabels } from '../../app/member-set.ts';
import type { Language, MessageKey, Translate } from '../../app/messages/index.ts';
import { baseName, samePath } from '../../app/paths.ts';
import type { RunningItem } from '../../app/sandbox.ts';
import type { Member, PinnedPath } from '../../app/workspace.ts';
import { stopSentences } from '../running/stops.ts';
import { formatList } from '../ui/format.ts';
import { type Draft, isListed } from './draft.ts';

/** Sentences that say what Save would do. */
export interface Summary {
  readonly changes: readonly string[];
  /** Removed folders that remain writable. */
  readonly caveats: readonly string[];
  /** What will be stopped. Showing any of these is what lets Save stop it without asking again. */
  readonly stops: readonly string[];
}

/** `running` is what is live in the draft's workspace. */
export function summarise(draft: Draft, running: readonly RunningItem[], language: Language, t: Translate): Summary {
  const { base, members } = draft;
  const [primary] = members;
  if (!base || !primary) return { changes: [], caveats: [], stops: [] };

  const change = compareScopes(base, draft);
  // Labelled together, so that swapping `x/app` for `y/app` does not read "Adds app. Removes app."
  const everyone = [...members, ...change.removed];
  const labels = memberLabels(everyone);
  const label = ({ path, spelling }: PinnedPath): string =>
    labels[everyone.findIndex((member) => samePath(member.path, path))] ?? baseName(spelling);
  const about = (key: MessageKey, folders: readonly PinnedPath[]): string | false =>
    folders.length > 0 && t(key, { names: formatList(folders.map(label), language, t) });
  const before = ({ path }: Member): Member | undefined => base.members.find((old) => samePath(old.path, path));

  const name = draft.name.trim() || defaultName(members);
  const kept = members.filter(before);
  const newPrimary = before(primary) !== base.members[0];
  const reordered = base.members
    .filter(({ path }) => isListed(kept, path))
    .some((old, index) => old.path !== kept[index]?.path);
  const changes = [
    name !== base.name && t('change.renamed', { name }),
    about('change.added', change.added),
    about('change.removed', change.removed),
    about(
      'change.writable',
      change.accessChanged.filter(({ access }) => access === 'write'),
    ),
    about(
      'change.readOnly',
      change.accessChanged.filter(({ access }) => access === 'read'),
    ),
    newPrimary ? t('change.primary', { name: label(primary) }) : reordered && t('change.reordered'),
    about(
      'change.aliases',
      kept.filter((member) => (member.alias?.trim() ?? '') !== (before(member)?.alias ?? '')),
    ),
    about(
      'change.gitOn',
      change.gitDataChanged.filter(({ gitData }) => gitData?.writable),
    ),
    about(
      'change.gitOff',
      change.gitDataChanged.filter(({ gitData }) => !gitData?.writable),
    ),
    about('change.extraAdded', change.extraPathsAdded),
    about('change.extraRemoved', change.extraPathsRemoved),
    change.networkChanged && t(draft.network ? 'change.networkOn' : 'change.networkOff'),
  ];

  return {
    changes: changes.filter((sentence) => sentence !== false),
    caveats: change.stillWritable.map(({ member, inside }) =>
      t('change.stillWritable', { name: label(member), inside: label(inside) }),
    ),
    stops: change.changesGrant ? stopSentences(running, language, t) : [],
  };
}
