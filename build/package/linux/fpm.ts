#!/usr/bin/env node
// A replacement for fpm, built on dpkg-deb and rpmbuild, for machines that lack it. It knows the options that electron-builder
// passes for Banyan, and refuses any other.
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { parseArgs } from 'node:util';

const text = { type: 'string', default: '' } as const;
const { values: options, positionals: mappings } = parseArgs({
  allowPositionals: true,
  options: {
    source: { ...text, short: 's' },
    target: { ...text, short: 't' },
    force: { type: 'boolean' },
    depends: { type: 'string', short: 'd', multiple: true, default: [] },
    name: text,
    version: text,
    iteration: text,
    architecture: text,
    description: text,
    maintainer: text,
    vendor: text,
    url: text,
    license: text,
    category: text,
    package: text,
    'after-install': text,
    'after-remove': text,
    'deb-compression': text,
    'deb-priority': text,
    'deb-recommends': { type: 'string', multiple: true, default: [] },
    'rpm-compression': text,
    'rpm-os': text,
    'rpm-summary': text,
    'rpm-rpmbuild-define': { type: 'string', multiple: true, default: [] },
    directories: { type: 'string', multiple: true, default: [] },
  },
});

const fields = (entries: Record<string, string>): string =>
  Object.entries(entries)
    .filter(([, value]) => value !== '')
    .map(([name, value]) => `${name}: ${value}\n`)
    .join('');

const pathsIn = (root: string): string[] => readdirSync(root, { recursive: true, encoding: 'utf8' });

function buildDeb(root: string): void {
  const bytes = pathsIn(root).reduce((sum, path) => sum + lstatSync(join(root, path)).size, 0);
  const control = fields({
    Package: options.name,
    Version: options.iteration ? `${options.version}-${options.iteration}` : options.version,
    Architecture: options.architecture,
    Maintainer: options.maintainer,
    'Installed-Size': String(Math.ceil(bytes / 1024)),
    Depends: options.depends.join(', '),
    Recommends: options['deb-recommends'].join(', '),
    Section: options.category,
    Priority: options['deb-priority'],
    Homepage: options.url,
    Description: options.description,
  });
  mkdirSync(join(root, 'DEBIAN'));
  writeFileSync(join(root, 'DEBIAN/control'), control);
  for (const [name, script] of Object.entries({
    postinst: options['after-install'],
    postrm: options['after-remove'],
  })) {
    cpSync(script, join(root, 'DEBIAN', name));
    chmodSync(join(root, 'DEBIAN', name), 0o755);
  }
  const compression = options['deb-compression'] === 'gz' ? ['-Zgzip', '-z1'] : ['-Zxz'];
  execFileSync('dpkg-deb', ['--root-owner-group', ...compression, '--build', root, options.package]);
}

function buildRpm(root: string, work: string): void {
  // Shared folders such as /usr/share belong to the system, so only those named by --directories are listed.
  const isOwned = (path: string): boolean => options.directories.some((own) => `${path}/`.startsWith(`${own}/`));
  const files = pathsIn(root).flatMap((name) => {
    if (!lstatSync(join(root, name)).isDirectory()) return `"/${name}"`;
    return isOwned(`/${name}`) ? `%dir "/${name}"` : [];
  });
  const script = (path: string): string => readFileSync(path, 'utf8').replaceAll('%', '%%');
  const header = fields({
    Name: options.name,
    Version: options.version,
    Release: options.iteration || '1',
    Summary: options['rpm-summary'],
    License: options.license,
    Vendor: options.vendor,
    Packager: options.maintainer,
    URL: options.url,
    AutoReqProv: 'no',
    Requires: options.depends.join(', '),
  });
  const spec = [
    header,
    `%description\n${options.description}`,
    `%post\n${script(options['after-install'])}`,
    `%postun\n${script(options['after-remove'])}`,
    '%files\n%defattr(-,root,root,-)',
    ...files,
  ];
  writeFileSync(join(work, 'package.spec'), `${spec.join('\n')}\n`);
  const defines = [
    `_topdir ${work}`,
    `_rpmdir ${dirname(options.package)}`,
    `_rpmfilename ${basename(options.package)}`,
    `_binary_payload ${options['rpm-compression'] === 'gzip' ? 'w1.gzdio' : 'w6T.xzdio'}`,
    ...options['rpm-rpmbuild-define'],
  ].flatMap((define) => ['--define', define]);
  const target = `${options.architecture === 'amd64' ? 'x86_64' : options.architecture}-${options['rpm-os']}`;
  execFileSync('rpmbuild', [
    '-bb',
    '--quiet',
    '--target',
    target,
    '--buildroot',
    root,
    ...defines,
    join(work, 'package.spec'),
  ]);
}

const work = mkdtempSync(join(tmpdir(), 'banyan-fpm-'));
try {
  const root = join(work, 'root');
  for (const mapping of mappings) {
    const at = mapping.lastIndexOf('=');
    cpSync(mapping.slice(0, at), join(root, mapping.slice(at + 1)), { recursive: true, verbatimSymlinks: true });
  }
  if (options.target === 'deb') buildDeb(root);
  else if (options.target === 'rpm') buildRpm(root, work);
  else throw new Error(`Only deb and rpm can be built without fpm, not "${options.target}".`);
} finally {
  rmSync(work, { recursive: true, force: true });
}
