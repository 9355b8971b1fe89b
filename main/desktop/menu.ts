// The native menus. They only display shortcuts: the page handles every shortcut, because only the page knows whether a
// terminal has the focus. macOS registers menu shortcuts regardless, but a key reaches the menu only if the page did
// not handle it.
import { app, type ContextMenuParams, Menu, type MenuItemConstructorOptions } from 'electron';
import { type CommandId, commandsIn, MENUS, type MenuName } from '../../app/commands.ts';
import type { MessageKey, Translate } from '../../app/messages/index.ts';

type Item = MenuItemConstructorOptions;
type RoleIn<Key> = Key extends `role.${infer Name}` ? Name : never;
type Role = RoleIn<MessageKey>;

const IS_MAC = process.platform === 'darwin';

function separated(groups: readonly Item[][]): Item[] {
  return groups
    .filter((group) => group.length > 0)
    .flatMap((group, index): Item[] => (index === 0 ? group : [{ type: 'separator' }, ...group]));
}

function roleItem(role: Role, t: Translate): Item {
  return { role, label: t(`role.${role}`), registerAccelerator: false };
}

export function installMenu(t: Translate, choose: (id: CommandId) => void, quit: () => void): void {
  const roles = (...names: Role[]): Item[] => names.map((role) => roleItem(role, t));
  const commands = (group: object): Item[] =>
    commandsIn([group]).map(([id, { message, shortcuts }]) => ({
      id,
      label: t(message),
      accelerator: shortcuts?.[0]?.replace('Mod', 'CommandOrControl'),
      registerAccelerator: false,
      click: () => choose(id),
    }));
  // Labels have no & mnemonics, because shells use Alt+F and similar keys.
  const menu = (name: MenuName, last: Item[]): Item => ({
    label: t(`menu.${name}`),
    submenu: separated([...MENUS[name].map(commands), last]),
  });
  const onMac = (...items: Item[]): Item[] => (IS_MAC ? items : []);
  const offMac = (...items: Item[]): Item[] => (IS_MAC ? [] : items);

  // Electron's `quit` role would not ask about running work, and would show Ctrl+Q, which is not a shortcut in Banyan.
  const quitItem: Item = { label: t('role.quit'), click: quit, ...(IS_MAC && { accelerator: 'Command+Q' }) };
  const appMenu = [roles('about'), roles('services'), roles('hide', 'hideOthers', 'unhide'), [quitItem]];
  const template: Item[] = [
    ...onMac({ label: app.name, submenu: separated(appMenu) }),
    menu('file', offMac(quitItem)),
    { label: t('menu.edit'), submenu: separated([roles('undo', 'redo'), roles('cut', 'copy', 'paste', 'selectAll')]) },
    menu('view', onMac(...roles('togglefullscreen'))),
    menu('go', []),
    ...onMac({ role: 'window', label: t('menu.window'), submenu: roles('minimize', 'zoom', 'front') }),
    { ...menu('help', offMac(...roles('about'))), role: 'help' },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

/** Shows the native context menu for a text box or selected text. The page draws its other context menus itself. */
export function showTextMenu({ isEditable, selectionText, editFlags, x, y }: ContextMenuParams, t: Translate): void {
  if (!isEditable && selectionText === '') return;
  const item = (role: Role, enabled: boolean): Item => ({ ...roleItem(role, t), enabled });
  const copy = item('copy', editFlags.canCopy);
  const editing = [
    [item('undo', editFlags.canUndo), item('redo', editFlags.canRedo)],
    [item('cut', editFlags.canCut), copy, item('paste', editFlags.canPaste), item('selectAll', editFlags.canSelectAll)],
  ];
  Menu.buildFromTemplate(isEditable ? separated(editing) : [copy]).popup({ x, y });
}
