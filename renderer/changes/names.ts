import type { Member } from '../../app/workspace.ts';
import { banyan, displayPath, t } from '../bridge.ts';
import { labelledPath } from '../state/member-paths.ts';
import { formatList } from '../ui/format.ts';

/** From its member's label on or, in a former member, in full. */
export const nameIn = (members: readonly Member[], path: string): string =>
  labelledPath(members, path) ?? displayPath(path);

const NAMED = 3;

/** The first few of `count` paths, and how many more there are. */
export function someNamesIn(members: readonly Member[], paths: readonly string[], count: number): string {
  const names = paths.slice(0, NAMED).map((path) => nameIn(members, path));
  if (count > names.length) names.push(t('common.andMore', { count: count - names.length }));
  return formatList(names, banyan.environment.language, t);
}
