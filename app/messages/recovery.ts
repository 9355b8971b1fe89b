import type { Catalogue } from './catalogue.ts';

export const recovery = {
  'failure.diskFull': [
    'The disk is full, so this was not saved and nothing was changed. Free some space, then try again.',
    '磁盘已满，因此未能保存，也未做任何更改。请释放一些空间后重试。',
  ],
  'failure.storeRead': ['Banyan’s data could not be read: {{detail}}', '无法读取 Banyan 的数据：{{detail}}'],
  'recovery.title': ['Banyan’s data was damaged', 'Banyan 的数据已损坏'],
  'recovery.restored': [
    'It was restored from the backup of {{time}}, which holds {{workspaces}} and {{sessions}}. Later messages and changes are missing, so check each workspace’s folders.',
    '已从 {{time}} 的备份还原，其中包含 {{workspaces}}和 {{sessions}}。此后的消息和更改已丢失，请检查各工作区的文件夹。',
  ],
  'recovery.workspaces_one': ['{{count}} workspace', '{{count}} 个工作区'],
  'recovery.workspaces_other': ['{{count}} workspaces', '{{count}} 个工作区'],
  'recovery.sessions_one': ['{{count}} session', '{{count}} 个会话'],
  'recovery.sessions_other': ['{{count}} sessions', '{{count}} 个会话'],
  'recovery.noBackup': [
    'There was no good backup, so Banyan starts with no workspaces.',
    '没有可用的备份，因此 Banyan 启动后没有任何工作区。',
  ],
  'recovery.damaged': [
    'Quit and start Banyan again to restore the newest good backup. Until then, what you do may not be kept.',
    '请退出并重新启动 Banyan，以还原最新的可用备份。在此之前，你的操作可能不会被保留。',
  ],
  'recovery.untouched': ['The files in your own folders were not touched.', '你自己文件夹中的文件未受影响。'],
  'recovery.showSetAside': ['Show the damaged file', '显示损坏的文件'],
  'recovery.understood': ['OK', '知道了'],
  'terminalLine.restored': ['Banyan was restarted, so this is a new shell.', 'Banyan 已重新启动，这是一个新的 Shell。'],
} as const satisfies Catalogue;
