import { isNetworkOpen } from '../../../app/network.ts';
import { ancestorsOf, isWithin, joinPath } from '../../../app/paths.ts';
import type { Backend } from '../backend.ts';
import type { Variables } from '../environment.ts';
import { type Grant, scratchFolders, sshAgentOf } from '../grant.ts';
import { HIDDEN_NAMES } from '../home/hidden-part.ts';
import type { Layer } from '../layers.ts';

const names = (filter: string, values: readonly string[]): string =>
  values.map((value) => `(${filter} "${value}")`).join(' ');

/** Users, preferences, logging and the per-user folders. Not Launch Services or Apple events, which start programs. */
const SERVICES = [
  'system.opendirectoryd.libinfo',
  'system.opendirectoryd.membership',
  'system.logger',
  'logd',
  'system.notification_center',
  'bsd.dirhelper',
  'cfprefsd.daemon',
  'cfprefsd.agent',
  'FSEvents',
  'PowerManagement.control',
];
/** Certificates, proxies and name look-up. */
const NETWORK_SERVICES = [
  'trustd',
  'trustd.agent',
  'ocspd',
  'networkd',
  'SystemConfiguration.configd',
  'SystemConfiguration.DNSConfiguration',
];
const SHARED_PREFERENCES = ['kCFPreferencesAnyApplication', 'com.apple.dt.Xcode'];
const KEYCHAIN_SERVICES = ['SecurityServer', 'securityd.xpc'];
const allowServices = (services: readonly string[]): string =>
  `(allow mach-lookup ${names(
    'global-name',
    services.map((name) => `com.apple.${name}`),
  )})`;

const BASE = [
  '(version 1)',
  '(deny default)',
  '(allow process-exec process-fork file-read* pseudo-tty ipc-posix-sem ipc-posix-shm system-socket)',
  '(allow signal process-info* (target same-sandbox))',
  // The launcher lists processes to find its own tree.
  '(allow process-info-listpids)',
  '(allow sysctl-read)',
  // It would show other processes' variables, a model's key among them.
  '(deny sysctl-read (sysctl-name-prefix "kern.procargs"))',
  `(allow file-write* file-ioctl ${names('literal', ['/dev/null', '/dev/zero', '/dev/tty', '/dev/ptmx', '/dev/dtracehelper'])} (subpath "/dev/fd") (regex #"^/dev/ttys[0-9]+$"))`,
  allowServices(SERVICES),
];

/**
 * The profile's text holds no path: each is a parameter. Paths are real ones, with /private and in the disk's own
 * case, because those are what the kernel compares. Of the rules that match, the last one decides.
 */
export function seatbeltProfile(grant: Grant, variables: Variables): { text: string; parameters: string[] } {
  const parameters: string[] = [];
  const at = (filter: 'subpath' | 'literal' | 'prefix', path: string): string =>
    `(${filter} (param "P${parameters.push(path) - 1}"))`;
  const rule = (verdict: 'allow' | 'deny', operations: string, path: string): string =>
    `(${verdict} ${operations} ${at('subpath', path)})`;
  const isPerson = grant.actor === 'person';
  const sshAgent = sshAgentOf(grant, variables);
  const protectedFolders = new Set(grant.layers.flatMap(({ path }) => [path, ...ancestorsOf(path)]));
  const layerRules = ({ path, access }: Layer): string[] => [
    rule(access === 'hidden' ? 'deny' : 'allow', 'file-read*', path),
    rule(access === 'write' ? 'allow' : 'deny', 'file-write* network-bind', path),
  ];
  const { home } = grant;
  const { around = [], others = [] } = Object.groupBy(grant.layers, ({ path }) =>
    home && isWithin(home.path, path) ? 'around' : 'others',
  );
  const copies = home?.copiesFolder ? [home.copiesFolder] : [];
  const links = home?.links.map(({ path }) => path) ?? [];
  const open = [...grant.layers.filter(({ access }) => access !== 'hidden').map(({ path }) => path), ...copies];
  const onTheWay = new Set([...links, ...[...open, ...links, ...scratchFolders(grant)].flatMap(ancestorsOf)]);

  const rules = [
    ...around.flatMap(layerRules),
    // By name, so that this also holds for a dotfile that is created later.
    ...(home
      ? [
          `(deny file-read* file-write* network-bind ${at('prefix', joinPath(home.path, '.'))})`,
          ...HIDDEN_NAMES.map((name) => rule('deny', 'file-read* file-write* network-bind', joinPath(home.path, name))),
        ]
      : []),
    ...others.flatMap(layerRules),
    ...scratchFolders(grant).map((path) => rule('allow', 'file-read* file-write* network-bind', path)),
    ...copies.map((path) => rule('allow', 'file-read*', path)),
    // What is open may lie in something hidden, and resolving a path looks at each folder and link on the way.
    ...[...onTheWay].map((path) => `(allow file-read-metadata ${at('literal', path)})`),
    ...grant.forbidden.map((path) => rule('deny', 'file-write*', path)),
    // Rules go by path, so renaming a folder would carry what is below it out from under its rule.
    ...[...protectedFolders].map((path) => `(deny file-write-unlink ${at('literal', path)})`),

    rule('allow', 'network-outbound', grant.scratch.temp),
    ...(sshAgent ? [rule('allow', 'network-outbound', sshAgent)] : []),
    // Preferences are application data too, and `defaults read` gets them from a service and not from their files.
    `(allow user-preference-read${home ? ` ${names('preference-domain', SHARED_PREFERENCES)}` : ''})`,
    ...(isPerson ? [allowServices(KEYCHAIN_SERVICES)] : []),
    ...(isNetworkOpen(grant.network)
      ? [
          '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
          '(allow network-bind network-inbound (local ip "*:*"))',
          allowServices(NETWORK_SERVICES),
        ]
      : [
          '(allow network-outbound (remote ip "localhost:*"))',
          '(allow network-bind network-inbound (local ip "localhost:*"))',
        ]),
  ];
  return { text: [...BASE, ...rules].join('\n'), parameters };
}

/** A second launcher runs inside, where the kernel itself tells it which processes are the sandbox's. */
export function seatbelt(launcher: string): Backend {
  return {
    name: 'seatbelt',
    gaps: ['host-loopback', 'temp-sockets', 'daemons', 'shared-memory'],
    needsConsent: true,
    canExclude: true,
    offline: 'loopback',
    variablesInside: (variables) => ({
      ...variables,
      // Apple's tools otherwise use the per-user folders below /var/folders, whatever TMPDIR says.
      CLANG_MODULE_CACHE_PATH: `${variables.TMPDIR}/clang`,
      xcrun_db: `${variables.TMPDIR}/xcrun_db`,
    }),
    confine(grant, { variables, innermost }) {
      const { text, parameters } = seatbeltProfile(grant, variables);
      return [
        ...['--', '/usr/bin/sandbox-exec', '-p', text],
        ...parameters.flatMap((path, index) => ['-D', `P${index}=${path}`]),
        ...[launcher, '--whole-sandbox', ...innermost],
      ];
    },
  };
}
