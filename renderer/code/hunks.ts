export interface DiffLine {
  readonly kind: 'added' | 'removed' | 'same';
  readonly text: string;
  /** The line number in the old file. An added line has none. */
  readonly before?: number;
  /** The line number in the new file. A removed line has none. */
  readonly after?: number;
  /** True for a file's last line if it has no trailing newline. */
  readonly isUnterminated?: boolean;
}

export type Hunk = readonly DiffLine[];

/** Parses one file's unified diff. Anything before the first hunk, such as file headers, is ignored. */
export function parseHunks(diff: string): Hunk[] {
  const hunks: DiffLine[][] = [];
  let before = 0;
  let after = 0;
  for (const line of diff.split(/\r?\n/)) {
    const header = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(line);
    const hunk = hunks.at(-1);
    const last = hunk?.at(-1);
    const text = line.slice(1);
    if (header) {
      before = Number(header[1]);
      after = Number(header[2]);
      hunks.push([]);
    } else if (line[0] === '+') hunk?.push({ kind: 'added', text, after: after++ });
    else if (line[0] === '-') hunk?.push({ kind: 'removed', text, before: before++ });
    else if (line[0] === ' ') hunk?.push({ kind: 'same', text, before: before++, after: after++ });
    else if (line[0] === '\\' && last) hunk?.splice(-1, 1, { ...last, isUnterminated: true });
  }
  return hunks;
}

/** Truncates a list of hunks to `limit` lines in total. */
export function firstLines(hunks: readonly Hunk[], limit: number): Hunk[] {
  let remaining = limit;
  return hunks.flatMap((hunk) => {
    const part = remaining >= hunk.length ? hunk : hunk.slice(0, remaining);
    remaining -= part.length;
    return part.length > 0 ? [part] : [];
  });
}
