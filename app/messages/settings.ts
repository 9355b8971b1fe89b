import type { Catalogue } from './catalogue.ts';

export const settings = {
  'settings.title': ['Settings', '设置'],
  'settings.open': ['Open Settings', '打开设置'],
  'settings.models': ['Models', '模型'],
  'settings.modelsHint': [
    'Your messages and the files that the agent reads are sent to the provider of the model you choose.',
    '你的消息和智能体读取的文件将发送给所选模型的服务商。',
  ],

  'provider.compatible': ['OpenAI-compatible', 'OpenAI 兼容接口'],
  'provider.add': ['Connect {{name}}', '连接 {{name}}'],
  'provider.edit': ['Edit {{name}}', '编辑 {{name}}'],
  'provider.remove': ['Remove {{name}}', '移除 {{name}}'],
  'provider.remove.title': ['Remove {{name}}?', '要移除 {{name}} 吗？'],
  'provider.remove.body': [
    'Its API key will be deleted. Sessions that used this provider keep their transcripts, but you will need to choose another model for them.',
    '其 API 密钥将被删除。使用过此服务商的会话会保留记录，但继续对话前需要重新选择模型。',
  ],
  'provider.remove.confirm': ['Remove', '移除'],
  'provider.discard.title': ['Discard your changes?', '要放弃更改吗？'],
  'provider.discard.confirm': ['Discard', '放弃'],
  'provider.environment': ['From environment variables', '来自环境变量'],
  'provider.environmentHint': [
    'To change this provider, edit BANYAN_BASE_URL, BANYAN_MODEL and BANYAN_API_KEY.',
    '如需修改，请编辑环境变量 BANYAN_BASE_URL、BANYAN_MODEL 和 BANYAN_API_KEY。',
  ],
  'provider.hasKey': ['API key set', '已设置密钥'],
  'provider.noKey': ['No API key', '未设置密钥'],
  'provider.address': ['Base URL', '接口地址'],
  'provider.key': ['API key', 'API 密钥'],
  'provider.keyPaste': ['Paste your API key', '粘贴 API 密钥'],
  'provider.keyOptional': ['Optional, unless the server requires one', '可选，服务器不需要时留空'],
  'provider.keyKept': ['Saved. Enter a new key to replace it', '已保存，输入新密钥可替换'],
  'provider.keyAgain': ['The URL changed. Enter the API key again', '接口地址已更改，请重新输入 API 密钥'],
  'provider.dropKey': ['Remove key', '移除密钥'],
  'provider.keysDoNotPersist': [
    'This system has no secure key storage, so API keys are kept only until Banyan quits.',
    '此系统没有安全的密钥存储，API 密钥将在 Banyan 退出后清除。',
  ],
  'provider.modelsHint': [
    'Leave empty to fetch the list, or enter one model per line',
    '留空则自动获取，也可以每行填写一个模型名称',
  ],
  'provider.context': ['Context window', '上下文窗口'],
  'provider.contextHint': ['tokens. Long sessions are summarised to fit.', '个 token。会话过长时会自动压缩。'],
  'provider.badContext': [
    'The context window must be a whole number from {{min}} to {{max}}.',
    '上下文窗口必须是 {{min}} 到 {{max}} 之间的整数。',
  ],
  'provider.test': ['Test connection', '测试连接'],
  'provider.connecting': ['Connecting…', '正在连接…'],
  'provider.connected_one': ['Connected. Found {{count}} model.', '连接成功，找到 {{count}} 个模型。'],
  'provider.connected_other': ['Connected. Found {{count}} models.', '连接成功，找到 {{count}} 个模型。'],
  'provider.listsNone': [
    'The server responded but lists no models. Enter a model name under Models.',
    '服务器已响应，但未返回任何模型。请在“模型”中填写模型名称。',
  ],

  'appearance.title': ['Appearance', '外观'],
  'appearance.language': ['Language', '语言'],
  'appearance.theme': ['Theme', '主题'],
  'appearance.system': ['System', '跟随系统'],
  // Each language is shown under its own name, so that its readers can find it in either language.
  'appearance.en': ['English', 'English'],
  'appearance.zh-CN': ['中文', '中文'],
  'appearance.light': ['Light', '浅色'],
  'appearance.dark': ['Dark', '深色'],
  'failure.preferencesWrite': [
    'Could not write {{path}} ({{detail}}). Check that the disk has free space and try again.',
    '无法写入 {{path}}（{{detail}}）。请确认磁盘有剩余空间后重试。',
  ],
} as const satisfies Catalogue;
