import { spawnSync } from 'node:child_process';
import { run, SetupError } from './run.ts';

interface Need {
  readonly isMet: () => boolean;
  /** Package names for apt-get. Where Debian and Ubuntu differ, the first name that the system knows is taken. */
  readonly apt: readonly string[];
  readonly dnf: string;
  readonly pacman: string;
}

const output = (program: string, ...args: string[]): string => spawnSync(program, args).stdout?.toString() ?? '';
const hasProgram = (name: string): boolean => output('sh', '-c', 'command -v "$1"', 'sh', name) !== '';

function program(name: string, apt = name, dnf = apt, pacman = dnf): Need {
  return { isMet: () => hasProgram(name), apt: [apt], dnf, pacman };
}

function library(file: string, apt: string, dnf: string, pacman = dnf): Need {
  return { isMet: () => output('/sbin/ldconfig', '-p').includes(file), apt: [`${apt}t64`, apt], dnf, pacman };
}

const NEEDS = {
  build: [program('g++', 'g++', 'gcc-c++', 'gcc'), program('make'), program('python3', 'python3', 'python3', 'python')],
  run: [
    program('bwrap', 'bubblewrap'),
    program('git'),
    library('libgtk-3.so.0', 'libgtk-3-0', 'gtk3'),
    library('libnss3.so', 'libnss3', 'nss'),
    library('libasound.so.2', 'libasound2', 'alsa-lib'),
    library('libgbm.so.1', 'libgbm1', 'mesa-libgbm', 'mesa'),
    library('libXss.so.1', 'libxss1', 'libXScrnSaver', 'libxss'),
  ],
  test: [
    program('xvfb-run', 'xvfb', 'xorg-x11-server-Xvfb', 'xorg-server-xvfb'),
    program('xauth', 'xauth', 'xorg-x11-xauth', 'xorg-xauth'),
    program('zsh'),
  ],
} satisfies Record<string, readonly Need[]>;

function installCommand(missing: readonly Need[]): [string, ...string[]] {
  if (hasProgram('dnf')) return ['dnf', 'install', '-y', ...missing.map((need) => need.dnf)];
  if (hasProgram('pacman')) return ['pacman', '-S', '--noconfirm', ...missing.map((need) => need.pacman)];
  const isKnown = (name: string): boolean => output('apt-cache', 'show', name) !== '';
  return ['apt-get', 'install', '-y', ...missing.flatMap(({ apt }) => apt.find(isKnown) ?? apt.slice(-1))];
}

/** Installs what is missing when run by root. Anyone else gets the one command that does. */
export function ensureSystemPackages(...purposes: (keyof typeof NEEDS)[]): void {
  if (process.platform !== 'linux') return;
  const missing = purposes.flatMap((purpose) => NEEDS[purpose]).filter((need) => !need.isMet());
  if (missing.length === 0) return;
  const advice = (): SetupError =>
    new SetupError(`System packages are missing. Install them with:\n\n  sudo ${installCommand(missing).join(' ')}\n`);
  if (process.getuid?.() !== 0) throw advice();
  try {
    if (hasProgram('apt-get')) run(['apt-get', 'update', '-qq']);
    run(installCommand(missing), { DEBIAN_FRONTEND: 'noninteractive' });
  } catch {
    throw advice();
  }
}
