import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Grant } from './grant.ts';
import type { Scratch } from './scratch.ts';
import type { Variables } from './user-environment.ts';

export type { Variables };

const SECRET_NAME =
  /(^|_)(KEYS?|PASS|PWD(?<=_PWD)|PAT|AUTH|DSN|COOKIES?)(_|$)|TOKEN(?!IZER)|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|APIKEY/i;
const URL_WITH_PASSWORD = /:\/\/[^/\s:@]*:[^/\s@]+@/;

/** Whether an environment variable seems to hold a credential, going by its name or by a password in its URL. */
export function looksSecret(name: string, value: string): boolean {
  // Git fails outright if one of these numbered keys is missing. They hold the names of settings.
  if (name.startsWith('GIT_CONFIG_KEY_')) return false;
  return SECRET_NAME.test(name) || URL_WITH_PASSWORD.test(value);
}

/** They name services that a sandbox cannot reach. Without them, programs say so at once instead of waiting. */
const OUTSIDE_SERVICES = /^(DBUS_\w+|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DOCKER_HOST|SESSION_MANAGER|TMUX(_PANE)?|STY)$/;

/** Where tools keep their caches, below the workspace's. pip, uv, Go's builds and node-gyp follow the first. */
const CACHES: Variables = {
  XDG_CACHE_HOME: '.',
  npm_config_cache: 'npm',
  pnpm_config_store_dir: 'pnpm-store',
  XDG_STATE_HOME: 'state',
  YARN_CACHE_FOLDER: 'yarn',
  YARN_GLOBAL_FOLDER: 'yarn-berry',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  CARGO_HOME: 'cargo',
  GOPATH: 'go',
  GOMODCACHE: 'go/pkg/mod',
  GOCACHE: 'go-build',
  GRADLE_USER_HOME: 'gradle',
  NUGET_PACKAGES: 'nuget',
  CCACHE_DIR: 'ccache',
};

/** Up to version 10, pnpm reads only a name that makes npm print a warning, so it is set only where pnpm is in use. */
function olderPnpmCache({ PATH = '' }: Variables, { policy }: Grant): Variables {
  const signs = [
    ...PATH.split(delimiter).map((folder) => join(folder, 'pnpm')),
    ...policy.members.map(({ path }) => join(path, 'pnpm-lock.yaml')),
  ];
  return signs.some(existsSync) ? { npm_config_store_dir: 'pnpm-store' } : {};
}

/** The user's variables as one actor gets them in a confined mode. `inside` is the scratch as it sees it. */
export function confinedVariables(user: Variables, grant: Grant, { temp, cache, history }: Scratch): Variables {
  const { actor } = grant;
  const folders = { ...CACHES, ...olderPnpmCache(user, grant) };
  const caches = cache ? Object.entries(folders).map(([name, folder]) => [name, join(cache, folder)]) : [];
  const cacheNames = new Set(caches.map(([name]) => name?.toLowerCase()));
  const kept = Object.entries(user).filter(
    ([name, value]) =>
      !OUTSIDE_SERVICES.test(name) &&
      !cacheNames.has(name.toLowerCase()) &&
      (actor === 'person' || !looksSecret(name, value)),
  );
  return {
    ...Object.fromEntries([...kept, ...caches]),
    ...grant.home?.variables,
    TMPDIR: temp,
    TMP: temp,
    TEMP: temp,
    // zsh's here-documents ignore the three above.
    TMPPREFIX: join(temp, 'zsh'),
    ...(actor === 'person' && { HISTFILE: join(history ?? temp, 'shell_history') }),
    // Editors, pagers and database clients keep their histories here, so a terminal's is not shared with the agent.
    ...(history && { XDG_STATE_HOME: join(history, 'state') }),
  };
}
