import { readdirSync, readFileSync } from 'node:fs';

function fromProc(pid: number | string, name: string) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    // The process has just exited.
    return '';
  }
}

/** The ids of a process and all its descendants. */
export function treeOf(root: number) {
  const parents = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => [Number(pid), Number(/PPid:\s+(\d+)/.exec(fromProc(pid, 'status'))?.[1])]);
  const tree = [root];
  for (const pid of tree) tree.push(...parents.filter(([, parent]) => parent === pid).map(([child]) => child));
  return tree;
}

/** The memory of these processes in megabytes (PSS), with each shared page divided among the processes that use it. */
export const memoryOf = (...pids: number[]) =>
  pids.reduce((sum, pid) => sum + Number(/^Pss:\s+(\d+)/m.exec(fromProc(pid, 'smaps_rollup'))?.[1] ?? 0), 0) / 1024;

export const descriptorsOf = (pid: number) => readdirSync(`/proc/${pid}/fd`).length;
