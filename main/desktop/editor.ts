import { pathToFileURL } from 'node:url';
import { app, shell } from 'electron';

/** Editors that take `<scheme>://file/<path>:<line>`, in order of preference. */
const SCHEMES = ['vscode', 'cursor', 'windsurf', 'trae', 'trae-cn', 'vscodium', 'vscode-insiders', 'zed'];

/** Never the system's own "open", which runs a script or a program. Without an editor, the file is only shown. */
export async function openInEditor(path: string): Promise<void> {
  const scheme = SCHEMES.find((name) => app.getApplicationNameForProtocol(`${name}://`) !== '');
  if (!scheme) return shell.showItemInFolder(path);
  const { host, pathname } = pathToFileURL(path);
  // With a line, a .code-workspace file opens as text and not as a workspace, whose tasks could run.
  await shell.openExternal(`${scheme}://file${host && `//${host}`}${pathname}:1`);
}
