// Work that relies on the session's directory is refused while that directory is missing. Run anywhere else, it would
// seem to succeed and leave its files in the wrong place.
import { isAbsolute } from 'node:path';
import type { ToolResult } from '../../app/agent.ts';
import { Failure } from '../../app/failure.ts';
import { isInPlace } from '../disk/read.ts';
import type { Policy } from '../sandbox/policy.ts';
import type { ToolUse } from './definitions.ts';

/** Throws if the session's directory is missing. Only a current member can be located, so only then is `path` set. */
export function requireDirectory({ cwd, members }: Policy): string {
  if (isInPlace(cwd)) return cwd;
  if (members.some(({ path }) => path === cwd)) throw new Failure('invalid', 'failure.cwdMissing', { path: cwd });
  throw new Failure('invalid', 'failure.formerCwdMissing', { target: cwd });
}

/** The result for a call of the model's that needs the session's directory while it is missing. */
export function refusalWithoutDirectory(use: ToolUse, { cwd }: Policy): ToolResult | undefined {
  const path = use.name === 'shell' ? use.input.directory || '.' : use.input.path;
  const isRelative = path && !isAbsolute(path) && !/^~($|[\\/])/.test(path);
  if (!isRelative || isInPlace(cwd)) return undefined;
  return {
    outcome: 'failed',
    output: '',
    remark: `Not run: the session directory, ${cwd}, is missing. Tell the user, who can locate it if it has moved. Do not recreate it. Other members can still be reached by absolute paths, and by the shell's directory field.`,
    missingDirectory: cwd,
  };
}
