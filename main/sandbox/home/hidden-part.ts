// Which places make up the hidden part of the home: dotfiles and application data, wherever they really lie.
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { ancestorsOf, baseName, isWithin, joinPath, samePath, segmentsOf } from '../../../app/paths.ts';
import { realPathOf } from '../../disk/read.ts';
import { repositoryAround } from '../../git/layout.ts';
import type { Variables } from '../user-environment.ts';
import { entriesIn, type HomeWatch } from './watch.ts';

/** The entries of the home that are hidden although their names have no dot. The last three are Windows's dotfiles. */
export const HIDDEN_NAMES: readonly string[] = ['Library', 'AppData', 'snap', '_netrc', '_viminfo', 'p4tickets.txt'];

/** Variables that move a dotfile or a dot-folder out of its usual place. */
const MOVING_VARIABLES = [
  ...['XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME', 'XDG_CACHE_HOME', 'XDG_RUNTIME_DIR'],
  ...['APPDATA', 'LOCALAPPDATA', 'ZDOTDIR', 'HISTFILE', 'GNUPGHOME', 'PASSWORD_STORE_DIR', 'NETRC', 'PGPASSFILE'],
  ...['KUBECONFIG', 'DOCKER_CONFIG', 'AWS_SHARED_CREDENTIALS_FILE', 'AWS_CONFIG_FILE', 'AZURE_CONFIG_DIR'],
  ...['CLOUDSDK_CONFIG', 'GOOGLE_APPLICATION_CREDENTIALS', 'GH_CONFIG_DIR', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME'],
  ...['P4TICKETS', 'P4ENVIRO', 'CARGO_HOME', 'GRADLE_USER_HOME'],
];

/** What programs need in order to run. A link into it, such as a history that leads to /dev/null, closes nothing. */
const SYSTEM =
  /^\/(private\/)?((usr|etc|opt|bin|sbin|lib\w*|nix|gnu|snap|dev|proc|sys|System|Library|Applications)(\/|$)|(var\/)?(tmp|run)$|var$)/;
const DOTFILES_FOLDER = /^(my[-_]?)?dot[-_]?(files|s)$/i;

/** The user's home, with the places that applications use in it on any system. */
export class Home {
  readonly configFolders: readonly string[];
  readonly dataFolders: readonly string[];
  /** Folders that hold the data of many applications, and so are never opened whole by default. */
  private readonly sharedFolders: readonly string[];

  constructor(
    readonly path: string,
    configHome: string,
    readonly variables: Variables,
  ) {
    const folders = (variables: string[], names: string[]): string[] => [
      ...new Set([...variables.flatMap((name) => this.pathsIn(name)), ...names.map((name) => resolve(path, name))]),
    ];
    const [mac, roaming, local] = ['Library/Application Support', 'AppData/Roaming', 'AppData/Local'];
    this.configFolders = folders(['XDG_CONFIG_HOME', 'APPDATA'], ['.config', configHome, mac, roaming]);
    this.dataFolders = folders(['XDG_DATA_HOME', 'APPDATA', 'LOCALAPPDATA'], ['.local/share', mac, roaming, local]);
    const others = folders(
      ['XDG_STATE_HOME', 'XDG_CACHE_HOME', 'XDG_RUNTIME_DIR'],
      ['.local/state', '.cache', '.var/app', 'snap', 'Library/Caches', 'Library/Preferences', 'AppData/LocalLow'],
    );
    const shared = [...this.configFolders, ...this.dataFolders, ...others];
    this.sharedFolders = [path, ...shared, ...shared.flatMap((folder) => realPathOf(folder) ?? [])];
  }

  /** The absolute paths in a variable, which may be a list like PATH. */
  pathsIn(variable: string): string[] {
    const paths = this.variables[variable]?.split(delimiter) ?? [];
    return paths.filter((path) => isAbsolute(path)).map((path) => resolve(path));
  }

  /** Whether a folder is, or holds, one in which many applications keep their data. */
  isShared(folder: string): boolean {
    return this.sharedFolders.some((shared) => isWithin(shared, folder));
  }

  /** The file or folder of the one application that a path belongs to, such as `~/.config/tool`. */
  applicationAt(path: string): string {
    const inside = [...ancestorsOf(path), path].filter((step) => this.isShared(dirname(step)) && !this.isShared(step));
    return this.sharedFolders.some((shared) => isWithin(path, shared)) ? (inside.at(-1) ?? path) : path;
  }
}

/** The entry of the home at or above a path, if its name makes it hidden. */
export function hiddenEntryOf(home: string, path: string): string | undefined {
  const name = isWithin(path, home) ? segmentsOf(path)[segmentsOf(home).length] : undefined;
  if (name === undefined) return undefined;
  const entry = joinPath(home, name);
  return name.startsWith('.') || HIDDEN_NAMES.some((hidden) => samePath(entry, joinPath(home, hidden)))
    ? entry
    : undefined;
}

export interface HiddenPart {
  /** Real paths of the hidden entries, and of the places that variables name. */
  readonly places: readonly string[];
  /** Real paths that dotfiles link to, with the folders and repositories that hold other versions of them. */
  readonly linked: readonly string[];
}

/** Dotfile managers link whole entries of the home, entries of `~/.config`, or the files in an application's folder. */
function linksAmongDotfiles(home: Home, watch: HomeWatch): string[] {
  // The applications' own folders are many and busy, so they are not watched.
  const linksIn = (folder: string, depth: number): string[] =>
    (depth > 0 ? watch.list(folder) : entriesIn(folder)).flatMap((entry) => {
      if (!entry.isSymbolicLink() && !(entry.isDirectory() && depth > 0)) return [];
      const path = join(folder, entry.name);
      if (folder === home.path && !hiddenEntryOf(home.path, path)) return [];
      return entry.isSymbolicLink() ? [path] : linksIn(path, depth - 1);
    });
  const configFolders = [...home.pathsIn('XDG_CONFIG_HOME'), join(home.path, '.config')];
  return [home.path, ...new Set(configFolders)].flatMap((folder) => linksIn(folder, 1));
}

export function findHiddenPart(home: Home, watch: HomeWatch): HiddenPart {
  const canClose = (path: string): boolean =>
    !isWithin(home.path, path) && dirname(path) !== path && (isWithin(path, home.path) || !SYSTEM.test(path));
  const elsewhere = (paths: readonly string[]): string[] =>
    paths.flatMap((path) => watch.resolve(path) ?? []).filter((path) => !hiddenEntryOf(home.path, path));
  const entries = watch
    .list(home.path)
    .filter((entry) => !entry.isSymbolicLink())
    .flatMap(({ name }) => hiddenEntryOf(home.path, join(home.path, name)) ?? []);
  const moved = elsewhere([...MOVING_VARIABLES.flatMap((name) => home.pathsIn(name)), ...home.configFolders]);

  const targets = elsewhere(linksAmongDotfiles(home, watch)).filter(canClose);
  const stores = targets.flatMap((target) => {
    const repository = repositoryAround(dirname(target));
    const folder = ancestorsOf(target).findLast((ancestor) => DOTFILES_FOLDER.test(baseName(ancestor)));
    return [folder ?? [], (repository && realPathOf(join(repository, '.git'))) ?? []].flat();
  });
  return {
    places: [...entries, ...moved.filter(canClose)],
    linked: [...new Set([...targets, ...stores.filter(canClose)])],
  };
}
