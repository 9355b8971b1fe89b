import { join } from 'node:path';

/** Paths relative to the home folder. */
const IN_HOME = [
  ...['.ssh', '.gnupg', '.password-store', '.pki', '.netrc', '.git-credentials', '.pgpass', '.my.cnf', '.vault-token'],
  ...['.claude.json', '.p4tickets', '.m2/settings-security.xml'],
  ...['.aws', '.azure', '.kube', '.docker', '.oci', '.aliyun', '.tccli', '.terraform.d/credentials.tfrc.json'],
  ...['.pypirc', '.cargo/credentials', '.cargo/credentials.toml', '.gem/credentials'],
  ...['.codex', '.claude', '.gemini', '.cache/huggingface/token'],
  ...['.mozilla', '.thunderbird', '.var/app', 'snap/firefox', 'snap/chromium'],
  ...['.local/share/keyrings', '.local/share/kwalletd'],
  ...['Library/Keychains', 'Library/Cookies', 'Library/Safari'],
  ...['Google/Chrome', 'Microsoft/Edge', 'BraveSoftware', 'Microsoft/Credentials'].map(
    (name) => `AppData/Local/${name}`,
  ),
];

/** Paths relative to the user's configuration folder. */
const IN_CONFIG = [
  ...['gcloud', 'gh', 'glab-cli', 'hub', 'git/credentials', 'op', '1Password', 'Bitwarden', 'rclone', 'sops', 'doctl'],
  ...['google-chrome', 'chromium', 'BraveSoftware', 'microsoft-edge', 'vivaldi', 'opera', 'mozilla', 'github-copilot'],
  // The names that the same programs use on macOS and Windows.
  ...['Google/Chrome', 'Microsoft Edge', 'Firefox', 'Mozilla', 'GitHub CLI', 'Microsoft/Credentials'],
];

/**
 * The best-known files and folders that hold credentials, whether or not they exist. They stay closed even inside a
 * folder that the agent may read, and the window warns before one of them is added to a workspace.
 */
export function credentialStores(home: string, configHome: string): string[] {
  const configFolders = new Set([configHome, join(home, '.config')]);
  return [
    ...IN_HOME.map((name) => join(home, name)),
    ...[...configFolders].flatMap((folder) => IN_CONFIG.map((name) => join(folder, name))),
  ];
}
