// A minimal Electron app: one window, of Banyan's size, with one word in it.
const { app, BrowserWindow, Menu } = require('electron');

Menu.setApplicationMenu(null);
app.whenReady().then(() => new BrowserWindow({ width: 1240, height: 820 }).loadFile(`${__dirname}/blank.html`));
