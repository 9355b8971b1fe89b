import type { Catalogue } from './catalogue.ts';

export const search = {
  'search.title': ['Go to file', '转到文件'],
  'search.placeholder': ['Find a file in any folder of this workspace', '在工作区的所有文件夹中查找文件'],
  'search.results': ['Files and folders', '文件和文件夹'],
  'search.indexing': ['Indexing…', '正在建立索引…'],
  'search.nothing': [
    'No file or folder matches. Ignored files are left out.',
    '没有匹配的文件或文件夹（不含已忽略的文件）。',
  ],
  'search.mentionKeys': [
    '↑↓ choose · Enter attach · Tab open folder · Esc close',
    '↑↓ 选择 · Enter 附加 · Tab 进入文件夹 · Esc 关闭',
  ],
  'search.pickerKeys': ['↑↓ choose · Enter preview · Esc close', '↑↓ 选择 · Enter 预览 · Esc 关闭'],
  'search.tooManyMentions': [
    'A message can attach {{limit}} files and folders. Remove some, or mention their folder.',
    '一条消息最多附加 {{limit}} 个文件或文件夹。请删去一些，或改为引用它们所在的文件夹。',
  ],
  'preview.content': ['File content', '文件内容'],
  'preview.back': ['Back', '返回'],
  'preview.mention': ['Add to message', '添加到消息'],
  'preview.openInEditor': ['Open in editor', '在编辑器中打开'],
  'preview.notUtf8': ['This file is not UTF-8 text, so there is no preview.', '此文件不是 UTF-8 文本，无法预览。'],
  'preview.empty': ['This file is empty.', '这是一个空文件。'],
  'preview.cut': ['Only the beginning is shown', '仅显示开头部分'],
  'failure.searchIndex': ['The files could not be listed: {{detail}}', '无法列出文件：{{detail}}'],
  'failure.searchClosed': ['This workspace is no longer open.', '此工作区已关闭。'],
  'failure.notInMember': [
    '{{path}} is not in any available folder of this workspace.',
    '{{path}} 不在此工作区的任何可用文件夹中。',
  ],
  'failure.previewNotFile': ['{{path}} is not a regular file.', '{{path}} 不是普通文件。'],
  'failure.previewUnreadable': [
    '{{path}} could not be read ({{detail}}). It may have been moved or deleted.',
    '无法读取 {{path}}（{{detail}}）。它可能已被移动或删除。',
  ],
} as const satisfies Catalogue;
