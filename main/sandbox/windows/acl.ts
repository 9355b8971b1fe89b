import { execFile } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { win32 } from 'node:path';
import { promisify } from 'node:util';
import { Failure } from '../../../app/failure.ts';
import type { Scope } from '../../../app/workspace.ts';
import type { Backend } from '../backend.ts';
import { type Grant, pathsWith, scratchFolders } from '../grant.ts';
import { commandArguments } from '../launcher.ts';
import { writableRoots } from '../policy.ts';
import type { AclLedger, AclRunner, Wanted } from './acl-ledger.ts';

const each = (option: string, paths: readonly string[]): string[] => paths.flatMap((path) => [option, path]);

export function aclRunner(launcher: string): AclRunner {
  const run = promisify(execFile);
  return {
    sidOf: async (folders) =>
      (await run(launcher, [...each('--workspace', folders), '--print-sid'], { windowsHide: true })).stdout.trim(),
    async change(verb, sid, path, onProgress) {
      // On a drive that is unplugged, the ACE is still there.
      if (verb === 'revoke' && !existsSync(path) && existsSync(win32.parse(path).root)) return;
      const running = run(launcher, [`--${verb}`, sid, path], { windowsHide: true });
      running.child.stdout?.on('data', (counts: string) => onProgress(Number(counts.trim().split(/\s+/).at(-1))));
      await running;
    },
  };
}

/** An entry is stale once its workspace's writable roots are no longer these. */
export function rootsKey(scope: Scope): string {
  return JSON.stringify(
    writableRoots({ ...scope, mode: 'workspace-write' })
      .map(({ path }) => path)
      .sort(),
  );
}

function wantedBy(grant: Grant): Wanted[] {
  const identify = (path: string): Wanted['folders'][number] => {
    const { dev, ino } = statSync(path, { bigint: true });
    return { path, identity: `${dev}:${ino}` };
  };
  const owner = grant.policy.scratchId;
  return [
    { owner, ownerRoots: rootsKey(grant.policy), folders: pathsWith(grant, 'write').map(identify) },
    // A commit does not change these, so they last as long as the workspace.
    ...scratchFolders(grant).map((path) => ({ owner, ownerRoots: '', folders: [identify(path)] })),
  ];
}

/**
 * For Windows without MXC's native tier: a write-restricted token, and an ACE for its SID on each root. A second
 * launcher runs under the token, and holds the console that `startOnSharedConsole` needs.
 */
export function windowsAcl(ledger: AclLedger, launcher: string): Backend {
  return {
    name: 'windows-acl',
    gaps: [
      'delete',
      'open-places',
      'reads',
      'network',
      'git-config',
      'outside-programs',
      'node-pipes',
      'bash-and-tls',
      'acl-entries',
    ],
    needsConsent: true,
    canExclude: false,
    offline: 'on',
    forbidsNamedPipes: true,
    cannotGrant: (path) => ledger.refused.has(path),
    prepare(grant) {
      const refused = scratchFolders(grant).find((path) => ledger.refused.has(path));
      if (refused) throw new Failure('sandbox-failed', 'failure.sandboxStart', { detail: refused });
      const missing = wantedBy(grant).filter((wanted) => !ledger.has(wanted));
      return missing.length > 0 ? Promise.all(missing.map((wanted) => ledger.grant(wanted))) : undefined;
    },
    confine: (grant, { innermost }) => [
      ...each('--workspace', pathsWith(grant, 'write')),
      ...each('--scratch', scratchFolders(grant)),
      ...commandArguments(launcher, [launcher, ...innermost]),
    ],
  };
}
