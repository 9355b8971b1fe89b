import type { Catalogue } from '../catalogue.ts';

export const shell = {
  'firstRun.title': ['Drop your folders here', '把文件夹拖到这里'],
  'firstRun.body': [
    'They become one workspace. Its terminals and commands can write to all of them, and nowhere else.',
    '它们会组成一个工作区。其中的终端和命令可以写入所有这些文件夹，但不能写入其他位置。',
  ],
  'firstRun.choose': ['Choose folders…', '选择文件夹…'],
  'firstRun.type': ['Paste a path', '粘贴路径'],
  'firstRun.note': [
    'No account or key needed. Banyan leaves nothing in your folders.',
    '无需账号或密钥。Banyan 不会在你的文件夹里留下任何东西。',
  ],

  'drop.create': ['Drop folders to make a workspace', '松开即可用这些文件夹新建工作区'],
  'drop.notOnDisk': ['“{{name}}” is not a file or folder on this computer.', '“{{name}}”不是本机上的文件或文件夹。'],

  'crash.title': ['The window hit an error', '窗口遇到错误'],
  'crash.body': ['Your terminals and commands are still running.', '你的终端和命令仍在运行。'],
  'crash.reload': ['Reload', '重新加载'],
} as const satisfies Catalogue;
