// node-pty in main and xterm.js in the page, with no sandbox, and only the flow control that xterm.js needs to survive.
const { app, BrowserWindow, ipcMain } = require('electron');
const { spawn } = require('node-pty');

const HIGH_WATER = 10_000_000;

/** Runs in the page. */
function openTerminal(xterm, size) {
  const { ipcRenderer } = require('electron');
  document.head.append(
    Object.assign(document.createElement('link'), { rel: 'stylesheet', href: `${xterm}/css/xterm.css` }),
  );
  const terminal = new (require(xterm).Terminal)({ ...size, fontSize: 13, scrollback: 10_000 });
  terminal.open(document.body);
  ipcRenderer.on('data', (_event, data) => terminal.write(data, () => ipcRenderer.send('drawn', data.length)));
  window.type = (data) => ipcRenderer.send('type', data);
}

app.whenReady().then(async () => {
  const size = JSON.parse(process.env.TERMINAL_SIZE);
  const window = new BrowserWindow({
    width: 1240,
    height: 820,
    webPreferences: { nodeIntegration: true, contextIsolation: false },
  });
  await window.loadFile(`${__dirname}/blank.html`);
  const xterm = require.resolve('@xterm/xterm/package.json').replace(/.package\.json$/, '');
  await window.webContents.executeJavaScript(`(${openTerminal})(${JSON.stringify(xterm)}, ${JSON.stringify(size)}); 0`);
  const pty = spawn('bash', [], size);
  let behind = 0;
  pty.onData((data) => {
    if (window.isDestroyed()) return;
    window.webContents.send('data', data);
    behind += data.length;
    if (behind > HIGH_WATER) pty.pause();
  });
  ipcMain.on('drawn', (_event, length) => {
    behind -= length;
    if (behind < HIGH_WATER / 2) pty.resume();
  });
  ipcMain.on('type', (_event, data) => pty.write(data));
});
