import type { Catalogue } from './catalogue.ts';

export const recovery = {
  'failure.diskFull': [
    'Could not save because the disk is full. Nothing was changed. Free up some space and try again.',
    '磁盘已满，无法保存，未做任何更改。请释放空间后重试。',
  ],
  'failure.storeRead': ['Could not read Banyan’s data: {{detail}}', '无法读取 Banyan 的数据：{{detail}}'],
  'recovery.title': ['Banyan’s data was damaged', 'Banyan 的数据已损坏'],
  'recovery.restored': [
    'Your data was restored from a backup made on {{time}}, which contains {{workspaces}} and {{sessions}}. Later messages and changes were lost, so check each workspace’s folders.',
    '已从 {{time}} 的备份恢复，其中包含 {{workspaces}}和 {{sessions}}。此后的消息和更改已丢失，请检查各工作区的文件夹。',
  ],
  'recovery.workspaces_one': ['{{count}} workspace', '{{count}} 个工作区'],
  'recovery.workspaces_other': ['{{count}} workspaces', '{{count}} 个工作区'],
  'recovery.sessions_one': ['{{count}} session', '{{count}} 个会话'],
  'recovery.sessions_other': ['{{count}} sessions', '{{count}} 个会话'],
  'recovery.noBackup': [
    'No usable backup was found, so Banyan started with no workspaces.',
    '未找到可用的备份，工作区列表已重置为空。',
  ],
  'recovery.damaged': [
    'Restart Banyan to restore the latest usable backup. Until then, your changes may not be saved.',
    '请重启 Banyan 以恢复最新的可用备份。在此之前，你的更改可能无法保存。',
  ],
  'recovery.untouched': ['The files in your folders were not affected.', '你的文件夹中的文件未受影响。'],
  'recovery.showSetAside': ['Show damaged file', '显示损坏的文件'],
  'recovery.understood': ['OK', '确定'],
} as const satisfies Catalogue;
