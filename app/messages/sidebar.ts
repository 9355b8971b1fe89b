import type { Catalogue } from './catalogue.ts';

export const sidebar = {
  'sidebar.workspaces': ['Workspaces', '工作区'],
  'sidebar.empty': ['No workspaces yet', '暂无工作区'],
  'sidebar.emptyHint': [
    'Workspaces and their sessions appear here. Drop folders or press {{key}}.',
    '工作区及其会话将显示在这里。拖入文件夹或按 {{key}} 即可新建。',
  ],
  'sidebar.unassigned': ['Unassigned', '未分配'],
  'sidebar.folders_one': ['{{count}} folder', '{{count}} 个文件夹'],
  'sidebar.folders_other': ['{{count}} folders', '{{count}} 个文件夹'],
  'sidebar.fold': ['Collapse', '折叠'],
  'sidebar.unfold': ['Expand', '展开'],
  'sidebar.noSessions': ['No sessions', '暂无会话'],
  'sidebar.showMore': ['Show more ({{count}})', '显示更多（{{count}}）'],
  'sidebar.showFewer': ['Show less', '收起'],
  'sidebar.showArchived': ['Archived ({{count}})', '已归档（{{count}}）'],
  'sidebar.hideArchived': ['Hide archived', '隐藏已归档'],
  'sidebar.pinned': ['Pinned', '已置顶'],
  'sidebar.archived': ['Archived', '已归档'],

  'activity.waiting': ['Waiting for approval', '等待确认'],
  'activity.running': ['Working', '正在工作'],
  'activity.command': ['Running a command', '正在运行命令'],
  'activity.unread': ['Finished, not yet viewed', '已完成，尚未查看'],
  'activity.background': ['Running in the background', '有后台进程'],
  'activity.terminal': ['Has an open terminal', '有打开的终端'],
} as const satisfies Catalogue;
