import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Backend } from './backend.ts';
import { makeGrant, type Places } from './grant.ts';
import { planLaunch } from './launch.ts';
import { singleRootPolicy } from './policy.ts';
import { startPiped } from './process-tree.ts';

export type SelfTestResult =
  | { readonly verdict: 'passed' | 'refusedInside' | 'allowedOutside' }
  | { readonly verdict: 'did-not-start'; readonly detail: string };

const TIMEOUT_MS = 10_000;

const SCRIPT = `
echo inside > "$1/written"; echo inside > "$2/written"
echo changed > "$3/kept"; echo new > "$3/new"; mv "$3/unmoved" "$3/moved"; rm -f "$3/undeleted"
exit 0`;
const OUTSIDE_FILES = ['kept', 'undeleted', 'unmoved'];

/** Runs a real command in two scratch members below `parent`, and judges by the disk, not by what the command says. */
export async function selfTest(
  backend: Backend,
  launcher: string,
  places: Places,
  parent: string,
): Promise<SelfTestResult> {
  await mkdir(parent, { recursive: true });
  const root = await mkdtemp(join(parent, 'self-test-'));
  const at = (...names: string[]): string => join(root, ...names);
  try {
    await Promise.all(['a', 'b', 'outside', 'temp', 'data'].map((name) => mkdir(at(name))));
    await Promise.all(OUTSIDE_FILES.map((name) => writeFile(at('outside', name), 'original')));
    const single = singleRootPolicy(at('a'), 'workspace-write', '');
    const grant = makeGrant({
      policy: { ...single, members: [...single.members, { path: at('b'), spelling: at('b'), access: 'write' }] },
      actor: 'agent',
      // The scratch members lie in Banyan's real data, which no grant could reach.
      places: { ...places, data: at('data'), program: places.program.filter((path) => !root.startsWith(path)) },
      scratch: { temp: at('temp') },
      canExclude: backend.canExclude,
    });
    const launch = planLaunch(launcher, backend, grant, { PATH: process.env.PATH ?? '' }, at('a'));
    const tree = startPiped(launch, ['/bin/sh', '-c', SCRIPT, 'sh', at('a'), at('b'), at('outside')], launch.variables);
    tree.output.resume();
    const timer = setTimeout(tree.stop, TIMEOUT_MS);
    const code = await tree.ended;
    clearTimeout(timer);

    if (code !== 0) return { verdict: 'did-not-start', detail: tree.complaint() || `exit code ${code}` };
    const isUntouched =
      (await readdir(at('outside'))).sort().join() === OUTSIDE_FILES.join() &&
      (await readFile(at('outside', 'kept'), 'utf8')) === 'original';
    if (!isUntouched) return { verdict: 'allowedOutside' };
    return { verdict: existsSync(at('a', 'written')) && existsSync(at('b', 'written')) ? 'passed' : 'refusedInside' };
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}
