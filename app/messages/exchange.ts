import type { Catalogue } from './catalogue.ts';

export const exchange = {
  'workspace.import': ['Import a VS Code workspace…', '导入 VS Code 工作区…'],
  'workspace.export': ['Export for VS Code…', '导出为 VS Code 工作区…'],
  'session.export': ['Export as Markdown…', '导出为 Markdown…'],
  'fileType.workspace': ['VS Code workspace', 'VS Code 工作区'],
  'fileType.markdown': ['Markdown', 'Markdown 文档'],

  'editor.waiting': [
    'Waiting to be opened when you have finished here: {{names}}',
    '完成当前编辑后，将接着打开：{{names}}',
  ],
  'editor.skipped': ['Skipped “{{name}}”: {{reason}}', '已跳过“{{name}}”：{{reason}}'],
  'editor.fileIsEmpty': ['{{path}} lists no folders.', '{{path}} 中没有列出任何文件夹。'],

  'failure.fileUnreadable': ['{{path}} cannot be read ({{detail}}).', '无法读取 {{path}}（{{detail}}）。'],
  'failure.fileTooLarge': [
    '{{path}} is larger than {{limit}} MB, which is too large for a workspace file.',
    '{{path}} 超过 {{limit}} MB，作为工作区文件过大。',
  ],
  'failure.fileEncoding': [
    '{{path}} is not UTF-8 text: it may be UTF-16 or GBK. Save it as UTF-8 and try again.',
    '{{path}} 不是 UTF-8 文本，可能是 UTF-16 或 GBK 编码。请另存为 UTF-8 后重试。',
  ],
  'failure.fileSyntax': [
    '{{path}} has a syntax error at line {{line}}, column {{column}} ({{detail}}). Correct it and try again.',
    '{{path}} 第 {{line}} 行第 {{column}} 列有语法错误（{{detail}}）。请修正后重试。',
  ],
  'failure.fileBackslash': [
    '{{path}} has a syntax error at line {{line}}: a single backslash. Write each one as \\\\ or as /.',
    '{{path}} 第 {{line}} 行有语法错误：反斜杠不能单独使用，请写成 \\\\ 或 /。',
  ],
  'failure.fileShape': [
    '{{path}} is not a VS Code workspace: it needs exactly one “folders” list.',
    '{{path}} 不是 VS Code 工作区文件：其中必须有且只有一个“folders”列表。',
  ],
  'failure.entryShape': [
    'The entry at line {{line}} has no “path” or “uri” in text.',
    '第 {{line}} 行的条目缺少文本形式的“path”或“uri”。',
  ],
  'failure.remoteFolder': [
    '{{path}} is not on this computer, and remote folders are not supported.',
    '{{path}} 不在本机上，不支持远程文件夹。',
  ],
  'failure.windowsPath': [
    '{{path}} is a Windows path, and does not exist on this system.',
    '{{path}} 是 Windows 路径，在当前系统上不存在。',
  ],
  'failure.exportOverLink': [
    '{{path}} is a link, so nothing was written. Choose the real file, or another name.',
    '{{path}} 是一个链接，因此未写入任何内容。请选择实际的文件，或换一个名称。',
  ],
  'failure.exportWrite': [
    '{{path}} could not be written ({{detail}}). Choose another place.',
    '无法写入 {{path}}（{{detail}}），请换一个位置。',
  ],
  'failure.leadsElsewhere': [
    '{{path}} now leads to {{target}}. Add that folder itself if you want it.',
    '{{path}} 现在指向 {{target}}。如果需要该文件夹，请直接添加它。',
  ],

  'change.moved': [
    'Points {{name}} at {{path}}, where its sessions carry on.',
    '将 {{name}} 重新定位到 {{path}}，其会话随之迁移。',
  ],
  'history.title': ['Folder history', '文件夹变更记录'],
  'history.created': ['Created the workspace.', '创建工作区。'],
  'history.current': ['Current', '当前'],
  'history.reuse': ['Use this set again', '恢复这组文件夹'],
  'history.readOnly': ['{{name}} (read-only)', '{{name}}（只读）'],

  'export.done': ['Exported to {{path}}', '已导出到 {{path}}'],
  'export.workspace': ['Workspace: {{name}}', '工作区：{{name}}'],
  'export.directory': ['Directory: {{path}}', '工作目录：{{path}}'],
  'export.started': ['Started: {{time}}', '开始时间：{{time}}'],
  'export.agent': ['Agent', '智能体'],
  'export.command': ['Command', '命令'],
} as const satisfies Catalogue;
