import { spawnSync } from 'node:child_process';
import { existsSync, globSync, statSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { CONDA_ELECTRON, fetchCondaElectron, TOOLCHAIN } from './conda-forge.mjs';
import { ROOT, run, SetupError } from './run.ts';

/** Runs the npm that started this script, on this Node. */
export function npm(...args: string[]): void {
  const cli = process.env.npm_execpath;
  const PATH = dirname(process.execPath) + delimiter + process.env.PATH;
  run(cli ? [process.execPath, cli, ...args] : ['npm', ...args], { PATH });
}

export function ensureDependencies(): void {
  const installed = statSync(join(ROOT, 'node_modules/.package-lock.json'), { throwIfNoEntry: false });
  if (!installed || installed.mtimeMs < statSync(join(ROOT, 'package-lock.json')).mtimeMs) npm('ci', '--include=dev');
}

/** The path of the Electron executable: the user's override, else the official download, else conda-forge's. */
export function ensureElectron(): string {
  const name = process.platform === 'win32' ? 'electron.exe' : 'electron';
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) return join(override, name);

  const isDownloaded = existsSync(join(ROOT, 'node_modules/electron/path.txt'));
  if (isDownloaded || !existsSync(CONDA_ELECTRON)) {
    // Loading the package downloads the binary if need be, and gives its path.
    const official = spawnSync(process.execPath, ['-p', "require('electron')"], { cwd: ROOT, encoding: 'utf8' });
    if (official.status === 0) return official.stdout.trim().split('\n').at(-1) as string;
    if (process.platform !== 'linux') throw new SetupError(`Electron could not be downloaded.\n${official.stderr}`);
    if (!existsSync(CONDA_ELECTRON)) fetchCondaElectron();
  }
  return join(CONDA_ELECTRON, name);
}

/** The peer that benchmarks compare with. At 400 MB it is no dependency, and is fetched only for them. */
export function ensureCodex(): string {
  const prefix = join(TOOLCHAIN, 'codex');
  const find = (): string | undefined => globSync(join(prefix, 'node_modules/@openai/*/vendor/*/bin/codex'))[0];
  if (!find()) npm('install', '--prefix', prefix, '@openai/codex@0.177.4');
  const codex = find();
  if (!codex) throw new SetupError('Codex has no build for this system.');
  return codex;
}
