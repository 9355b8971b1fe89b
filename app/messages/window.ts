import type { Catalogue } from './catalogue.ts';

export const mainWindow = {
  'firstRun.title': ['Drop your folders here', '将文件夹拖到这里'],
  'firstRun.body': [
    'Together they form a workspace. Terminals and commands can write to all of them, and nowhere else.',
    '这些文件夹将组成一个工作区。终端和命令可以写入其中任何一个，但无法写入其他位置。',
  ],
  'firstRun.choose': ['Choose folders…', '选择文件夹…'],
  'firstRun.type': ['Paste a path', '粘贴路径'],
  'firstRun.note': [
    'No account or API key needed. Banyan adds no files of its own to your folders.',
    '无需账号或 API 密钥。Banyan 不会在你的文件夹中留下自己的文件。',
  ],

  'drop.create': ['Drop folders to create a workspace', '松开即可用这些文件夹新建工作区'],
  'drop.notOnDisk': ['“{{name}}” is not a file or folder on this computer.', '“{{name}}”不是本机上的文件或文件夹。'],

  'crash.title': ['Something went wrong', '窗口出现错误'],
  'crash.body': ['Your terminals and commands are still running.', '你的终端和命令仍在运行。'],
  'crash.reload': ['Reload', '重新加载'],
} as const satisfies Catalogue;
