import { execFileSync, spawnSync } from 'node:child_process';
import { chownSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { ORDINARY_ID, SCRATCH_PARENT } from './stage.ts';

export const IS_ROOT = process.getuid?.() === 0;
export const IS_WINDOWS = process.platform === 'win32';

/** The variables that a program inherits from the tests' environment. Windows programs need all of them. */
export const BASE_ENV = IS_WINDOWS ? process.env : { PATH: process.env.PATH, LANG: 'C.UTF-8' };

/** A test's own folder, with a home directory and a data folder. All of it belongs to the user that the app runs as. */
export class Disk {
  readonly root = mkdtempSync(join(SCRATCH_PARENT, 'banyan-test-'));
  readonly home = this.path('home');
  readonly data = this.path('data');
  /** The options that make child_process run a command as the app's user. */
  readonly owner: { uid?: number; gid?: number };

  constructor(readonly user: 'current' | 'ordinary') {
    this.owner = user === 'ordinary' && IS_ROOT ? { uid: ORDINARY_ID, gid: ORDINARY_ID } : {};
    this.own(this.root);
    this.write('home/.gitconfig', '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n');
    this.write('home/.bashrc', "PS1='\\W$ '\n");
  }

  /** The environment of an app that has this home directory. `firstOnPath` is a folder to search before all others. */
  appVariables(overrides: Record<string, string> = {}, firstOnPath?: string) {
    const variables = { ...BASE_ENV, HOME: this.home, SHELL: '/bin/bash', ...overrides };
    const path = overrides.PATH ?? BASE_ENV.PATH;
    return { ...variables, PATH: firstOnPath ? `${firstOnPath}${delimiter}${path}` : path };
  }

  /** The absolute path of `name`, which is either relative to the test's folder or already absolute. */
  path(name: string) {
    return resolve(this.root, name);
  }

  folder(name: string) {
    const path = this.path(name);
    if (!existsSync(path)) {
      this.folder(dirname(path));
      mkdirSync(path);
      this.own(path);
    }
    return path;
  }

  write(name: string, content: string | Uint8Array, mode = 0o644) {
    const path = this.path(name);
    this.folder(dirname(path));
    writeFileSync(path, content, { mode });
    this.own(path);
    return path;
  }

  /** The file's text, or undefined if the file does not exist. */
  read(name: string) {
    return this.has(name) ? readFileSync(this.path(name), 'utf8') : undefined;
  }

  has(name: string) {
    return existsSync(this.path(name));
  }

  /**
   * The files below `folder` that contain `text`. Another process reads them, because closing a file in this process
   * would release SQLite's locks.
   */
  filesWith(text: string, folder: string) {
    const { stdout } = spawnSync('grep', ['-rlaFs', '-D', 'skip', '--', text, folder], {
      cwd: this.root,
      encoding: 'utf8',
    });
    return stdout.split('\n').filter(Boolean).sort();
  }

  /** Runs a command outside any sandbox, and returns its output. */
  sh(command: string, cwd = this.root) {
    const env = { ...BASE_ENV, HOME: this.home };
    return execFileSync('bash', ['-ec', command], {
      cwd: this.path(cwd),
      env,
      encoding: 'utf8',
      stdio: 'pipe',
      ...this.owner,
    });
  }

  /** Creates a Git repository with one commit, and returns its path. */
  repository(name: string) {
    this.write(join(name, 'README.md'), `# ${name}\n`);
    this.sh('git init -q && git add . && git commit -qm first', name);
    return this.path(name);
  }

  remove() {
    if (!IS_WINDOWS) execFileSync('chmod', ['-R', 'u+rwX', this.root]);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  private own(path: string) {
    if (this.owner.uid) chownSync(path, this.owner.uid, this.owner.gid);
  }
}
