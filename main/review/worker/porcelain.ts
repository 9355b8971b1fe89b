// Git's machine-readable output. Names are as Git gives them: relative, with forward slashes.
import type { Status } from '../../../app/changes.ts';
import type { Counts } from '../../disk/compare.ts';

export interface StatusLine {
  readonly name: string;
  readonly from?: string;
  readonly status: Status;
  readonly isSubmodule?: boolean;
  /** The index already holds what a commit would take. Git may not be looking at the disk at all: skip-worktree. */
  readonly isStaged?: boolean;
  /** The id of its object in the last commit. Zeros or undefined if it has none. */
  readonly committedId?: string;
}

interface StatusRecord {
  readonly kind: string;
  /** Two letters: the index against the last commit, and the disk against the index. */
  readonly letters: string;
  readonly line: Omit<StatusLine, 'status'>;
}

/** By the kind of record, the number of fields before the name. */
const FIELDS: Readonly<Record<string, number>> = { '1': 8, '2': 9, u: 10, '?': 1 };

function statusOf(kind: string, letters: string): Status {
  if (kind === '?') return 'untracked';
  if (kind === 'u') return 'conflicted';
  // Removed from the index, and then marked with `add --intent-to-add`.
  if (letters === 'DA') return 'modified';
  if (letters.includes('D')) return 'deleted';
  if (letters.includes('R')) return 'renamed';
  return /[AC]/.test(letters) ? 'added' : 'modified';
}

/** One line for each name, which says what a commit of it would do. */
function linesOf(records: readonly StatusRecord[]): StatusLine[] {
  const movedOnDisk = new Set(records.flatMap(({ letters, line }) => (letters === '.R' ? line.from : [])));
  const lines = new Map<string, StatusLine>();
  for (const { kind, line, ...record } of records) {
    const { name, from } = line;
    const letters = movedOnDisk.has(name) ? `${record.letters[0]}D` : record.letters;
    const status = statusOf(kind, letters);
    // Added to the index and then deleted, it is in neither the commit nor the folder.
    if (kind !== 'u' && /^[AC]D$/.test(letters)) continue;
    // After `git rm --cached`, Git lists the file again as untracked. It is the removal that the user asked for.
    if (kind === '?' && lines.has(name)) continue;
    // Moved and then deleted, it is the old name that the commit would lose.
    if (from && status === 'deleted') lines.set(from, { name: from, status, committedId: line.committedId });
    // A name with a slash at its end is another repository, which has a group of its own.
    else if (!name.endsWith('/')) lines.set(name, { ...line, from: status === 'renamed' ? from : undefined, status });
  }
  return [...lines.values()];
}

/** Of `status --porcelain=v2 --branch -z`. */
export function parseStatus(output: string): { head?: string; branch?: string; lines: StatusLine[] } {
  const headers = new Map<string | undefined, string | undefined>();
  const records: StatusRecord[] = [];
  const texts = output.split('\0').values();
  for (const text of texts) {
    const fields = text.split(' ');
    const [kind = '', letters = '', submodule = ''] = fields;
    if (kind === '#' && !submodule.startsWith('(')) headers.set(letters, submodule);
    if (!(kind in FIELDS)) continue;
    const name = fields.slice(FIELDS[kind]).join(' ');
    if (kind === '?') records.push({ kind, letters: '', line: { name } });
    else {
      const from = kind === '2' ? texts.next().value : undefined;
      const facts = { isSubmodule: submodule.startsWith('S'), isStaged: letters.endsWith('.'), committedId: fields[6] };
      records.push({ kind, letters, line: { name, from, ...facts } });
    }
  }
  return { head: headers.get('branch.oid'), branch: headers.get('branch.head'), lines: linesOf(records) };
}

/** Of `diff --numstat -z`, by name. */
export function parseCounts(output: string): Map<string, Counts> {
  const counts = new Map<string, Counts>();
  const records = output.split('\0').values();
  for (const record of records) {
    const [, added, removed, name] = /^(\S+)\t(\S+)\t(.*)$/s.exec(record) ?? [];
    if (name === undefined) continue;
    // A rename has no name here: the old one and the new one follow.
    if (name === '') records.next();
    const count: Counts = added === '-' ? { form: 'binary' } : { added: Number(added), removed: Number(removed) };
    counts.set(name || (records.next().value ?? ''), count);
  }
  return counts;
}
