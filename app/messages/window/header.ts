import type { Catalogue } from '../catalogue.ts';

export const header = {
  'header.directory': ['This session’s directory', '此会话的目录'],
  'header.members': ['Folders of this workspace', '此工作区的文件夹'],
  'header.showAccess': ['Show what this session can write and reach', '查看此会话可写入和访问的范围'],
  'header.formerDirectory': [
    '{{path}} is not a member of this workspace. This session still starts there, but cannot write there.',
    '{{path}} 不是此工作区的文件夹。此会话仍从该目录启动，但无法写入其中。',
  ],
  'header.formerUnconfined': [
    '{{path}} is not a member of this workspace. This session can write there only because it has full access.',
    '{{path}} 不是此工作区的文件夹。此会话仅因拥有完全访问权限才能写入其中。',
  ],
  'header.formerInside': [
    '{{path}} is no longer a member itself. It lies inside {{member}}, and has that folder’s access.',
    '{{path}} 本身已不在文件夹列表中。它位于 {{member}} 之内，权限与该文件夹相同。',
  ],

  'header.unassigned': [
    'This session’s workspace was removed, so it is read-only.',
    '此会话所属的工作区已被移除，因此它是只读的。',
  ],
  'header.archived': ['This session is archived.', '此会话已归档。'],
} as const satisfies Catalogue;
