// Closes the hidden part of the home for the agent, and then opens what its work needs in there.
import { dirname, join } from 'node:path';
import { deepestAt, isWithin, samePath } from '../../../app/paths.ts';
import type { PinnedPath } from '../../../app/workspace.ts';
import { credentialStores } from '../../workspace/credential-stores.ts';
import { isHiddenBy, type Layer, type Layers } from '../layers.ts';
import { type Policy, writableRoots } from '../policy.ts';
import type { Variables } from '../user-environment.ts';
import { findHiddenPart, Home, hiddenEntryOf } from './hidden-part.ts';
import { findSettings } from './settings.ts';
import { credentialsIn, findToolchains } from './toolchains.ts';
import { HomeWatch, type Link, linksOnWayTo } from './watch.ts';

/** What a backend needs to know of a closed home, besides the layers. */
export interface ClosedHome {
  readonly path: string;
  /** The links in the hidden part that lead to something open. */
  readonly links: readonly Link[];
  /** Settings without their credentials, and the folder of those. It is readable, and never writable. */
  readonly copies: readonly { readonly copy: string; readonly text: string }[];
  readonly copiesFolder?: string;
  /** They lead tools to the copies, where those cannot take the place of the originals. */
  readonly variables: Variables;
  /** The file or folder to offer when a closed path is needed. */
  applicationAt(path: string): string;
}

/** The part of a request for a grant that decides about the home. */
export interface HomeRequest {
  readonly policy: Policy;
  readonly places: { readonly home: string; readonly configHome: string; readonly data: string };
  readonly backend: { readonly mountsCopies?: boolean };
  /** The user's, which say where toolchains and application data are. */
  readonly variables?: Variables;
  /** Where to keep the copies of tools' settings. Without it, the agent gets no settings. */
  readonly copiesFolder?: string;
}

/** Lays the home's layers for one grant: `close` before the writable roots are laid, and `open` after. */
export class HomeLayers {
  readonly watch: HomeWatch;
  private readonly home: Home;
  /** The folders that the user has put in the workspace, writable or not. */
  private readonly folders: readonly PinnedPath[];
  private readonly readable: readonly PinnedPath[];
  private readonly links: Link[] = [];

  constructor(
    private readonly request: HomeRequest,
    private readonly layers: Layers,
  ) {
    const { places, policy, variables = {} } = request;
    this.watch = new HomeWatch(places.home);
    this.home = new Home(places.home, places.configHome, variables);
    // Git data that merely encloses a member may be a repository of dotfiles, so it takes its switch to open it.
    const ownGitData = policy.members.flatMap(({ gitData }) =>
      gitData?.kind === 'own' ? [{ path: gitData.path, spelling: gitData.path }] : [],
    );
    this.folders = [...policy.members, ...ownGitData, ...writableRoots({ ...policy, mode: 'workspace-write' })];
    this.readable = policy.readablePaths;
  }

  close(): void {
    const { home, watch, layers } = this;
    const isNamed = (path: string): boolean =>
      [...this.folders, ...this.readable].some((named) => samePath(named.path, path));
    // Naming a credential store itself is an explicit choice, unlike naming a folder that happens to hold one.
    for (const store of credentialStores(home.path, this.request.places.configHome)) {
      const path = watch.resolve(store);
      if (path && !isNamed(path) && !isWithin(home.path, path) && !path.startsWith('/dev/')) {
        layers.add(path, 'hidden', 'credential');
      }
    }
    const { places, linked } = findHiddenPart(home, watch);
    // Looked up once more so that their own folders are watched.
    for (const path of linked) watch.resolve(path);
    const isReadable = (path: string): boolean => this.readable.some((readable) => isWithin(path, readable.path));
    for (const path of [...places, ...linked.filter((path) => !this.isInWorkspace(path) && !this.servesMember(path))]) {
      if (!isNamed(path) && !isReadable(path)) layers.add(path, 'hidden', 'home');
    }
  }

  open(): ClosedHome {
    const { home, watch } = this;
    for (const folder of this.folders) this.openPinned(folder, 'member');
    for (const readable of this.readable) this.openPinned(readable, 'readable');
    const toolchains = this.openToolchains(
      findToolchains({ home, watch, isHidden: this.isHidden, isWritable: this.isWritable }),
    );
    const settings = this.openSettings(toolchains);
    // Such as `~/.vimrc`, when it leads into a member.
    for (const entry of watch.list(home.path).filter((entry) => entry.isSymbolicLink())) {
      const spelling = join(home.path, entry.name);
      if (this.isInWorkspace(watch.resolve(spelling) ?? home.path)) this.links.push(...linksOnWayTo(spelling));
    }
    const links = this.links.filter(({ path }) => this.isHidden(path) && !this.isBanyans(path));
    return {
      path: home.path,
      links: [...new Map(links.map((link) => [link.path, link])).values()],
      ...settings,
      applicationAt: (path) => home.applicationAt(path),
    };
  }

  private readonly isHidden = (path: string): boolean => isHiddenBy(this.layers.list(), this.home.path, path);

  /** In any mode: what the agent wrote in another session counts too. */
  private readonly isWritable = (path: string): boolean =>
    writableRoots({ ...this.request.policy, mode: 'workspace-write' }).some(
      (root) => isWithin(path, root.path) && !(isWithin(this.home.path, root.path) && this.isHidden(path)),
    );

  private isBanyans(path: string): boolean {
    return isWithin(path, this.request.places.data);
  }

  /** A folder that holds the whole home does not count: it must not expose the hidden part. */
  private isInWorkspace(path: string): boolean {
    return this.folders.some((folder) => isWithin(path, folder.path) && !isWithin(this.home.path, folder.path));
  }

  /** Whether it is the data of a repository that a member lies in, other than one that holds the whole home. */
  private servesMember(path: string): boolean {
    return (
      !hiddenEntryOf(this.home.path, path) &&
      this.request.policy.members.some(({ gitData }) => gitData && samePath(gitData.path, path))
    );
  }

  /** What has come to lead elsewhere is not followed. */
  private openPinned({ path, spelling }: PinnedPath, kind: 'member' | 'readable'): void {
    if (this.isBanyans(path)) return;
    if (this.isHidden(path) && this.watch.resolve(path) === path) this.layers.add(path, 'read', kind);
    if (spelling !== path) this.links.push(...linksOnWayTo(spelling));
  }

  /** Returns the real paths that it opened. */
  private openToolchains(spellings: readonly string[]): string[] {
    const { home, watch, layers } = this;
    const isHomeWritable = this.isWritable(home.path);
    const found = [...new Set(spellings)].flatMap((spelling) => {
      const path = watch.resolve(spelling);
      // In a writable home the agent could have made the link itself.
      return path && !home.isShared(path) && (path === spelling || !isHomeWritable) ? [{ spelling, path }] : [];
    });
    const opened: string[] = [];
    for (const { spelling, path } of found.sort((a, b) => a.path.length - b.path.length)) {
      if (spelling !== path) this.links.push(...linksOnWayTo(spelling));
      const layer = deepestAt(layers.list(), path);
      if (layer?.kind === 'credential' || layer?.kind === 'data') continue;
      if (layer?.kind === 'toolchain') opened.push(path);
      if (!this.isHidden(path)) continue;
      layers.add(path, 'read', 'toolchain');
      opened.push(path);
    }
    for (const path of opened.flatMap((toolchain) => credentialsIn(toolchain, watch))) {
      if (!this.isChosen(path)) layers.add(path, 'hidden', 'credential');
    }
    return opened;
  }

  private isChosen(path: string): boolean {
    return this.isInWorkspace(path) || this.readable.some((readable) => samePath(readable.path, path));
  }

  private openSettings(toolchains: readonly string[]): Pick<ClosedHome, 'copies' | 'copiesFolder' | 'variables'> {
    const { home, watch, layers, isWritable } = this;
    const { copiesFolder: folder, backend } = this.request;
    if (folder === undefined) return { copies: [], variables: {} };
    const isInPlace = backend.mountsCopies ?? false;
    const isChosen = (path: string): boolean => this.isChosen(path);
    const nodeVersions = join(home.pathsIn('NVM_DIR')[0] ?? join(home.path, '.nvm'), 'versions/node');
    const installations = [...watch.list(nodeVersions).map(({ name }) => join(nodeVersions, name)), ...toolchains];
    const search = { home, watch, folder, toolchains: installations, isInPlace, isChosen, isWritable };
    const { files, needed, gitEntry } = findSettings(search);
    this.openToolchains(needed);

    const variables: Record<string, string> = isInPlace ? {} : { GIT_CONFIG_GLOBAL: gitEntry.copy };
    const allowed = files.filter(({ path }) => {
      const layer = deepestAt(layers.list(), path);
      return layer?.kind !== 'data' && layer?.kind !== 'credential';
    });
    for (const { spelling, path, copy, hasCredentials, redirect } of allowed) {
      if (spelling !== path) this.links.push(...linksOnWayTo(spelling));
      if (isChosen(path) || !(hasCredentials || this.isHidden(path))) continue;
      if (isInPlace) layers.add(path, 'read', 'settings', copy);
      else if (!hasCredentials) layers.add(path, 'read', 'settings');
      else {
        layers.add(path, 'hidden', 'home');
        Object.assign(variables, redirect);
      }
    }
    return { copies: isInPlace ? allowed : [...allowed, gitEntry], copiesFolder: folder, variables };
  }
}

/** Whether a layer would be within the agent's reach if it were missing, because the folder around it is. */
export function isExposed(layers: readonly Layer[], home: string | undefined, path: string): boolean {
  return !(home && hiddenEntryOf(home, path) === path) && !isHiddenBy(layers, home, dirname(path));
}
