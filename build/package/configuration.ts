import { globSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Configuration } from 'electron-builder';
import manifest from '../../package.json' with { type: 'json' };
import { BUNDLED_LICENCES } from '../bundle.ts';

export interface Packaging {
  readonly output: string;
  /** Compresses less, to finish sooner. */
  readonly isQuick: boolean;
  readonly electronFolder: string;
  readonly electronVersion: string;
  readonly licencesFile: string;
}

const resource = (name: string): string => join(import.meta.dirname, name);

function linux({ isQuick }: Packaging): Configuration {
  // The launcher and node-pty are compiled here, so they may need a C library as new as this one.
  const glibc = (process.report.getReport() as { header: { glibcVersionRuntime: string } }).header.glibcVersionRuntime;
  const scripts = { afterInstall: resource('linux/after-install.sh'), afterRemove: resource('linux/after-remove.sh') };
  return {
    linux: {
      target: ['deb', 'rpm', 'tar.gz'],
      executableName: 'banyan',
      category: 'Development',
      synopsis: 'One workspace for several folders',
      maintainer: `${manifest.author} <authors@banyan.invalid>`,
      vendor: manifest.author,
      syncDesktopName: true,
      desktop: { entry: { 'Comment[zh_CN]': '多个文件夹，一个工作区', Keywords: 'workspace;terminal;agent;sandbox;' } },
    },
    deb: {
      ...scripts,
      compression: isQuick ? 'gz' : 'xz',
      packageCategory: 'devel',
      depends: [
        'bubblewrap',
        `libc6 (>= ${glibc})`,
        'libasound2t64 | libasound2',
        'libgbm1',
        'libgtk-3-0t64 | libgtk-3-0',
        'libnotify4',
        'libnss3',
        'libsecret-1-0',
        'libxss1',
        'xdg-utils',
      ],
      recommends: ['git'],
    },
    rpm: {
      ...scripts,
      compression: isQuick ? 'gzip' : 'xz',
      // Libraries are named by file, because each rpm-based system names their packages differently.
      depends: [
        'bubblewrap',
        `glibc >= ${glibc}`,
        'xdg-utils',
        ...['asound.so.2', 'gbm.so.1', 'gtk-3.so.0', 'notify.so.4', 'nss3.so', 'secret-1.so.0', 'Xss.so.1'].map(
          (file) => `lib${file}()(64bit)`,
        ),
      ],
      // Build-id links would clash with those of any other app on the same Electron.
      fpm: ['--directories', '/opt/Banyan', '--rpm-rpmbuild-define', '_build_id_links none'],
    },
  };
}

function windows(): Configuration {
  return {
    win: { target: 'nsis', executableName: 'banyan' },
    nsis: {
      oneClick: true,
      perMachine: false,
      deleteAppDataOnUninstall: false,
      multiLanguageInstaller: true,
      installerLanguages: ['en_US', 'zh_CN'],
      differentialPackage: false,
      packElevateHelper: false,
    },
  };
}

function mac({ electronFolder }: Packaging): Configuration {
  const hasCertificate = Boolean(process.env.CSC_LINK || process.env.CSC_NAME);
  const entitlements = resource(hasCertificate ? 'entitlements.plist' : 'entitlements-ad-hoc.plist');
  // The dock accepts a drop only of a declared type. `Alternate` does not make Banyan the type's default app.
  const role = { CFBundleTypeRole: 'Viewer', LSHandlerRank: 'Alternate' };
  return {
    mac: {
      target: 'dmg',
      category: 'public.app-category.developer-tools',
      // Changing the fuses breaks Electron's signature, and Apple silicon runs nothing unsigned.
      identity: hasCertificate ? undefined : '-',
      hardenedRuntime: true,
      entitlements,
      entitlementsInherit: entitlements,
      extendInfo: {
        CFBundleDocumentTypes: [
          { ...role, CFBundleTypeName: 'Folder', LSItemContentTypes: ['public.folder'] },
          { ...role, CFBundleTypeName: 'VS Code workspace', CFBundleTypeExtensions: ['code-workspace'] },
        ],
      },
      // This file is beside Electron.app, so it is not copied with the app.
      extraResources: [{ from: join(electronFolder, 'LICENSES.chromium.html'), to: 'LICENSES.chromium.html' }],
    },
    dmg: { writeUpdateInfo: false },
  };
}

/** electron-builder's configuration for the system that it runs on. */
export function configuration(packaging: Packaging): Configuration {
  const forSystem = process.platform === 'win32' ? windows : process.platform === 'darwin' ? mac : linux;
  return {
    appId: 'example.banyan',
    directories: { output: packaging.output, buildResources: import.meta.dirname },
    icon: resource('icons'),
    publish: null,
    compression: packaging.isQuick ? 'store' : 'normal',
    electronDist: packaging.electronFolder,
    electronVersion: packaging.electronVersion,
    // node-pty uses Node-API, so Electron loads it without a rebuild.
    npmRebuild: false,
    files: [
      'out',
      `!out/*/${BUNDLED_LICENCES}`,
      '!node_modules/node-addon-api',
      '!node_modules/node-pty/{deps,node-addon-api,scripts,src,third_party,typings}',
      `!node_modules/node-pty/prebuilds/!(${process.platform}-${process.arch})`,
      '!**/*.{map,pdb,test.js}',
    ],
    // Programs, and what a sandbox or a worker thread loads, must be real files.
    asarUnpack: ['out/!(main|renderer)/**', 'node_modules/**'],
    extraResources: [
      { from: 'LICENSE', to: 'LICENSE.txt' },
      { from: packaging.licencesFile, to: 'THIRD-PARTY-LICENSES.txt' },
    ],
    electronFuses: {
      // The tool host is this executable run as Node.
      runAsNode: true,
      enableNodeOptionsEnvironmentVariable: false,
      enableNodeCliInspectArguments: false,
      grantFileProtocolExtraPrivileges: false,
      loadBrowserProcessSpecificV8Snapshot: false,
      enableCookieEncryption: true,
      enableEmbeddedAsarIntegrityValidation: true,
      onlyLoadAppFromAsar: true,
    },
    // electron-builder leaves Electron's demonstration app in a runtime that it did not download itself.
    afterExtract({ appOutDir }) {
      for (const path of globSync('**/default_app.asar', { cwd: appOutDir })) rmSync(join(appOutDir, path));
    },
    ...forSystem(packaging),
  };
}
