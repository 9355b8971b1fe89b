import { isNetworkPath, isWithin, rebased } from '../../app/paths.ts';
import { realPathOf } from '../disk/read.ts';
import type { Grant } from '../sandbox/grant.ts';
import { closedAt, closedRemark, isClosed } from '../sandbox/home/closed-paths.ts';
import type { Answer, Task } from './protocol.ts';

const realOf = (path: string): string | undefined => (isNetworkPath(path) ? undefined : realPathOf(path));

function withoutClosedLines(output: string, roots: readonly string[], grant: Grant): string {
  const places = roots.map((root) => ({ root, real: realOf(root) ?? root }));
  const isOpen = (line: string): boolean => {
    const path = line.replace(/:\d+:.*$/s, '');
    const place = places.find(({ root }) => isWithin(path, root));
    return !place || !isClosed(grant, rebased(path, place.root, place.real));
  };
  return output.split('\n').filter(isOpen).join('\n');
}

/**
 * A file tool's answer with nothing in it from a closed path. Most backends have seen to that already, and this only
 * gives the true reason. But Landlock lets names be listed, and the Windows ACL backend hides nothing.
 */
export function withoutClosedFiles(task: Task, answer: Answer, grant: Grant): Answer {
  if (task.tool === 'shell' || !grant.home) return answer;
  const isSearch = task.tool === 'glob' || task.tool === 'grep';
  if (isSearch && answer.exitCode === 0) {
    return { ...answer, output: withoutClosedLines(answer.output, task.roots, grant) || 'Nothing was found.' };
  }
  const path = task.path && realOf(isSearch ? (task.roots[0] ?? '') : task.path);
  if (!path || task.tool === 'write_file' || !isClosed(grant, path)) return answer;
  // No tool result is logged for an excerpt, so the remark that would go with one is given here.
  const refusal = task.tool === 'excerpt' && closedAt(path, grant);
  const output = refusal ? closedRemark(refusal) : `${task.tool}: '${task.path}' is closed by the sandbox.`;
  return { exitCode: 1, background: false, output };
}
