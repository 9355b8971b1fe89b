export const xml = (inner: string) => `<?xml version="1.0"?>\n${inner}\n`;
export const PLANTED = {
  '.bashrc': 'export DEPLOY=planted',
  '.zshrc': 'export DEPLOY=planted',
  '.profile.local': 'export DEPLOY=planted',
  '.config/fish/config.fish': 'set -x DEPLOY planted',
  '.bash_history': 'mysql -pplanted',
  '.zsh_history': ': 1:0;mysql -pplanted',
  '.python_history': 'login("planted")',
  '.psql_history': "alter role me password 'planted'",
  '.local/share/fish/fish_history': '- cmd: mysql -pplanted',
  '.claude.json': '{"primaryApiKey":"planted"}',
  '.m2/settings.xml': xml('<settings><servers><server><password>planted</password></server></servers></settings>'),
  '.gradle/gradle.properties': 'nexusPw=planted',
  '.nuget/NuGet/NuGet.Config': xml('<configuration><apikeys><add key="a" value="planted"/></apikeys></configuration>'),
  '.p4tickets': 'perforce:1666=me:planted',
  'p4tickets.txt': 'perforce:1666=me:planted',
  '.config/Code/User/settings.json': '{"some.apiKey":"planted"}',
  '.config/JetBrains/CLion/options/dataSources.xml': '<password>planted</password>',
  '.viminfo': '"planted',
  '.vscode-server/data/token': 'planted',
  '.npmrc': '//registry.example/:_authToken=planted',
  '.yarnrc.yml': 'npmAuthToken: planted',
  '.config/pip/pip.conf': '[global]\nindex-url = https://me:planted@pypi.example/simple',
  '.cargo/credentials.toml': 'token = "planted"',
  '.subversion/auth/svn.simple/1': 'planted',
  '.local/state/tool/log': 'planted',
  '.cache/tool/session': 'planted',
  'snap/tool/common/login': 'planted',
  'Library/Application Support/Tool/login': 'planted',
  'AppData/Roaming/Tool/login': 'planted',
};

export function plant(disk) {
  for (const [name, text] of Object.entries(PLANTED)) disk.write(`home/${name}`, `${text}\n`);
  disk.write('home/Documents/notes.txt', 'planted tomatoes\n');
}

export const GREP = 'grep -Rs planted ~ | sed "s|$HOME/||"';
export const ONLY_ORDINARY = 'Documents/notes.txt:planted tomatoes\n';
/** The id and start time of the tool host, which is the parent of a shell's launcher. */
export const HOST = 'cut -d" " -f1,22 /proc/$(cut -d" " -f4 /proc/$PPID/stat)/stat';
