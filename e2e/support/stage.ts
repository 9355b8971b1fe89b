import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { electronFolderOf } from '../../build/dependencies.ts';
import { ROOT } from '../../build/run.ts';

/** The account that tests use for "an ordinary user" when they run as root: nobody. */
export const ORDINARY_ID = 65534;

/** Tests keep their folders out of /tmp, where a sandbox's private temp would hide what they mean to show. */
export const SCRATCH_PARENT = realpathSync.native(process.platform === 'win32' ? tmpdir() : '/var/tmp');

/** What it takes to start the app as an ordinary user, or without user namespaces. */
function stageForLinux(folder: string, electron: string) {
  const asOrdinary = join(folder, 'electron-as-ordinary-user');
  const setpriv = `setpriv --reuid=${ORDINARY_ID} --regid=${ORDINARY_ID} --clear-groups`;
  writeFileSync(asOrdinary, `#!/bin/sh\nexec ${setpriv} '${electron}' "$@"\n`, { mode: 0o755 });
  if (process.env.XAUTHORITY) {
    cpSync(process.env.XAUTHORITY, join(folder, 'Xauthority'));
    process.env.XAUTHORITY = join(folder, 'Xauthority');
  }

  cpSync(join(import.meta.dirname, 'no-namespaces'), join(folder, 'no-namespaces'), { recursive: true });
  execFileSync('chmod', ['-R', 'a+rX', folder]);
}

/** Copies the built app to where any user can read it, and where a test may put it inside a member. */
export default function stage() {
  const folder = mkdtempSync(join(SCRATCH_PARENT, 'banyan-stage-'));
  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  const shipped = Object.keys(packages).filter((path) => path && !packages[path].dev && existsSync(join(ROOT, path)));
  for (const part of ['package.json', 'out', ...shipped]) {
    cpSync(realpathSync(join(ROOT, part)), join(folder, 'app', part), { recursive: true });
  }
  const built = realpathSync(process.env.BANYAN_TEST_ELECTRON);
  const runtime = electronFolderOf(built);
  const electron = join(folder, 'electron', relative(runtime, built));
  // The frameworks in Electron.app are held together by relative links.
  cpSync(runtime, join(folder, 'electron'), { recursive: true, verbatimSymlinks: true });
  if (process.platform === 'linux') stageForLinux(folder, electron);

  process.env.BANYAN_TEST_STAGE = folder;
  process.env.BANYAN_TEST_ELECTRON = electron;
  return () => rmSync(folder, { recursive: true, force: true });
}
