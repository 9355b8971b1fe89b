import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, globSync, statSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { CONDA_ELECTRON, condaProgram, fetchCondaElectron, TOOLCHAIN } from './conda-forge.mjs';
import { ROOT, run, SetupError } from './run.ts';

const EXECUTABLES: Partial<Record<NodeJS.Platform, string>> = {
  win32: 'electron.exe',
  darwin: 'Electron.app/Contents/MacOS/Electron',
};
/** The executable's path within the folder of an Electron runtime. */
const EXECUTABLE = EXECUTABLES[process.platform] ?? 'electron';

export const electronFolderOf = (executable: string): string => executable.slice(0, -EXECUTABLE.length - 1);

/** Runs the npm that started this script, on this Node. */
export function npm(...args: string[]): void {
  const cli = process.env.npm_execpath;
  const PATH = dirname(process.execPath) + delimiter + process.env.PATH;
  run(cli ? [process.execPath, cli, ...args] : ['npm', ...args], { PATH });
}

/** Runs `npm ci` if node_modules is missing or older than the lockfile. */
export function ensureDependencies(): void {
  const installed = statSync(join(ROOT, 'node_modules/.package-lock.json'), { throwIfNoEntry: false });
  if (!installed || installed.mtimeMs < statSync(join(ROOT, 'package-lock.json')).mtimeMs) npm('ci', '--include=dev');
  // node-pty's package ships this file without its execute permission, and then no terminal starts on macOS.
  const spawnHelper = join(ROOT, `node_modules/node-pty/prebuilds/${process.platform}-${process.arch}/spawn-helper`);
  if (existsSync(spawnHelper)) chmodSync(spawnHelper, 0o755);
}

/** The path of the Electron executable: the user's override, else the official download, else conda-forge's. */
export function ensureElectron(): string {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) return resolve(override, EXECUTABLE);

  const isDownloaded = existsSync(join(ROOT, 'node_modules/electron/path.txt'));
  if (isDownloaded || !existsSync(CONDA_ELECTRON)) {
    // Loading the package downloads the binary if it is missing, and exports its path.
    const official = spawnSync(process.execPath, ['-p', "require('electron')"], { cwd: ROOT, encoding: 'utf8' });
    if (official.status === 0) return official.stdout.trim().split('\n').at(-1) as string;
    if (process.platform !== 'linux') throw new SetupError(`Electron could not be downloaded.\n${official.stderr}`);
    if (!existsSync(CONDA_ELECTRON)) fetchCondaElectron();
  }
  return join(CONDA_ELECTRON, EXECUTABLE);
}

/** The actionlint on PATH, else conda-forge's. Undefined if neither is available. */
export function findActionlint(): string | undefined {
  return spawnSync('actionlint', ['-version']).error ? condaProgram('actionlint') : 'actionlint';
}

/** A PATH whose Git supports reftable: the current PATH, else one with conda-forge's Git first. Empty if neither works. */
export function pathWithReftableGit(): string {
  const { PATH = '' } = process.env;
  const [, major, minor] = /(\d+)\.(\d+)/.exec(String(spawnSync('git', ['--version']).stdout)) ?? [];
  if (Number(major) > 2 || Number(minor) >= 45) return PATH;
  const git = condaProgram('git', '>=2.45');
  return git ? dirname(git) + delimiter + PATH : '';
}

/** The path of Codex, which the benchmarks compare Banyan with. It takes 400 MB, so only the benchmarks install it. */
export function ensureCodex(): string {
  const prefix = join(TOOLCHAIN, 'codex');
  const find = (): string | undefined => globSync(join(prefix, 'node_modules/@openai/*/vendor/*/bin/codex'))[0];
  if (!find()) npm('install', '--prefix', prefix, '@openai/codex@0.177.4');
  const codex = find();
  if (!codex) throw new SetupError('Codex has no build for this system.');
  return codex;
}
