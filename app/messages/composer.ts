import type { Catalogue } from './catalogue.ts';

export const composer = {
  'composer.label': ['Message', '消息'],
  'composer.placeholder': ['Ask anything, @ for files, ! for commands', '描述任务，@ 引用文件，! 运行命令'],
  'composer.placeholderBusy': ['Queue a follow-up, or press Esc to stop', '输入后续消息加入队列，或按 Esc 停止'],
  'composer.run': ['Run', '运行'],
  'composer.send': ['Send', '发送'],
  'composer.queue': ['Add to queue', '加入队列'],
  'composer.needsModel': [
    'Connect a model in Settings to talk to the agent.',
    '请先在“设置”中连接模型，再与智能体对话。',
  ],
  'composer.tooLong': [
    'This message is too long ({{length, number}} characters; the limit is {{limit, number}}). Save it as a file in the workspace and attach it with @.',
    '消息过长（{{length, number}} 个字符，上限为 {{limit, number}} 个）。请将其保存为工作区中的文件，再用 @ 引用。',
  ],
  'composer.noImages': [
    'Images are not supported. Only text is sent to the model.',
    '不支持发送图片，只能向模型发送文本。',
  ],
  'composer.runAsCommand': ['Run as command', '作为命令运行'],
  'composer.needsCommand': ['Type a command after the “!”.', '请在“!”之后输入命令。'],
  'composer.keys': ['Enter to run · Shift+Enter for a new line', 'Enter 运行 · Shift+Enter 换行'],

  'queue.label': ['Queue', '消息队列'],
  'queue.waiting_one': ['{{count}} message will be sent after this turn', '{{count}} 条消息将在本轮结束后发送'],
  'queue.waiting_other': ['{{count}} messages will be sent after this turn', '{{count}} 条消息将在本轮结束后发送'],
  'queue.paused_one': ['{{count}} message paused', '{{count}} 条消息已暂停发送'],
  'queue.paused_other': ['{{count}} messages paused', '{{count}} 条消息已暂停发送'],
  'queue.resume': ['Send now', '立即发送'],
  'queue.text': ['Queued text', '排队中的消息'],
  'queue.edit': ['Edit', '编辑'],
  'failure.notQueued': ['This message has already been sent or removed.', '此消息已发送或已移除。'],
  'queue.remove': ['Remove from queue', '从队列中移除'],

  'modelPicker.label': ['Model: {{model}}', '模型：{{model}}'],
  'modelPicker.connect': ['Connect a model', '连接模型'],
  'modelPicker.choose': ['Choose a model', '选择模型'],
  'modelPicker.search': ['Search models', '搜索模型'],
  'modelPicker.none': ['No matching models.', '没有匹配的模型。'],
  'modelPicker.more': ['{{count}} more. Type to narrow the list.', '还有 {{count}} 个，输入关键词可缩小范围。'],
  'modelPicker.manage': ['Manage models…', '管理模型…'],

  'tokens.label': ['Context used: {{share}}', '上下文已用 {{share}}'],
  'tokens.used': ['{{used}} of {{window}} tokens', '已用 {{used}} / {{window}} 个 token'],
  'tokens.cached': ['{{share}} of the last request was cached', '上次请求的缓存命中率为 {{share}}'],
  'tokens.compacts': [
    'Earlier messages are summarised before the context fills up',
    '上下文用满之前会自动压缩较早的消息',
  ],
} as const satisfies Catalogue;
