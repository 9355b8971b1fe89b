import { Failure } from '../../app/failure.ts';
import { RIPGREP_OUTSIDE_REPOSITORY } from '../git/ignore-rules.ts';
import { repositoryAround } from '../git/layout.ts';
import { type PipedTree, startPiped } from '../sandbox/process-tree.ts';
import type { Spawner } from '../sandbox/spawner.ts';
import type { Checkout } from '../workspace/checkout.ts';
import { VERSION_CONTROL_FOLDERS } from './protocol.ts';

const LIST = [
  ...['--no-config', '--files', '--null', '--hidden', '--no-messages', '--no-ignore-messages'],
  ...VERSION_CONTROL_FOLDERS.map((name) => `--glob=!${name}`),
];
/** Files were found, none were, or some folder was unreadable. */
const FINISHED = [0, 1, 2];

/** Lists members with ripgrep, confined, since their ignore files and links are not to be trusted. */
export class Listings {
  private readonly running = new Set<PipedTree>();
  /** By member, the options with which it was last listed whole. */
  private readonly rules = new Map<string, readonly string[]>();
  private isStopped = false;

  constructor(
    private readonly spawner: Spawner,
    private readonly ripgrep: string,
    private readonly checkout: Checkout,
  ) {}

  /** False if it was cut short, as by a commit. */
  async list(root: string, skipped: readonly string[], onChunk: (chunk: Buffer) => void): Promise<boolean> {
    if (skipped.length > 0) {
      return this.run(
        [...(this.rules.get(root) ?? []), ...skipped.map((folder) => `--glob=!/${folder}`)],
        root,
        onChunk,
      );
    }
    let isEmpty = true;
    const take = (chunk: Buffer): void => {
      isEmpty = false;
      onChunk(chunk);
    };
    if (repositoryAround(root)) {
      this.rules.delete(root);
      const isComplete = await this.run([], root, take);
      // Empty, it may be a member that the repository around it ignores altogether.
      if (!isComplete || !isEmpty) return isComplete;
    }
    this.rules.set(root, RIPGREP_OUTSIDE_REPOSITORY);
    return this.run(RIPGREP_OUTSIDE_REPOSITORY, root, take);
  }

  stop(): void {
    this.isStopped = true;
    for (const tree of this.running) tree.stop();
  }

  private async run(rules: readonly string[], root: string, onChunk: (chunk: Buffer) => void): Promise<boolean> {
    if (this.isStopped) return false;
    let wasStopped = false;
    const tree = await this.spawner.spawnInCheckout(
      this.checkout,
      { mode: 'read-only', actor: 'agent', cwd: root },
      (launch) => {
        const started = startPiped(launch, [this.ripgrep, ...LIST, ...rules, '--', '.'], launch.variables);
        // In place of a member that has just gone missing, it lists the private temp.
        started.output.on('data', (chunk: Buffer) => launch.isCwdMissing || onChunk(chunk));
        const stop = (): void => {
          wasStopped = true;
          started.stop();
        };
        return { ...started, stop, revoke: stop };
      },
    );
    this.running.add(tree);
    const code = await tree.ended;
    this.running.delete(tree);
    if (wasStopped) return false;
    // ripgrep has been told to keep quiet, so a complaint is the sandbox's.
    if (code === 0 || (FINISHED.includes(code) && !tree.stderr())) return true;
    throw new Failure('sandbox-failed', 'failure.searchIndex', { detail: tree.stderr() || `exit code ${code}` });
  }
}
