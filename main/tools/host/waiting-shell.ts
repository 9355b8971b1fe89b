// A shell that is started ahead of its command, and reads a directory and a command from its input. Neither is ever
// spliced into shell text.

export interface WaitingShell {
  readonly argv: readonly string[];
  /** Whether it reads its own input and not a byte more, so that the next one can be started on the same. */
  readonly sharesInput: boolean;
  input(cwd: string, command: string): string;
}

const BASH = [
  `IFS= read -r -d '' banyan_dir && IFS= read -r -d '' banyan_command || exit`,
  'exec </dev/null',
  'cd -- "$banyan_dir" || exit 126',
  'eval "unset banyan_dir banyan_command OLDPWD; $banyan_command"',
].join('; ');

/** It exits as bash would: with the code of a last program that failed, 1 for a cmdlet that failed, and otherwise 0. */
const POWERSHELL = [
  '$OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)',
  "$ProgressPreference = 'SilentlyContinue'",
  // Version 5.1 would read UTF-8 files in the system's code page, and write UTF-16 for `>`.
  "if ($PSVersionTable.PSVersion.Major -lt 6) { $PSDefaultParameterValues['*:Encoding'] = 'utf8' }",
  // On a pipe, Python writes in the system's code page whatever the console's is.
  "$env:PYTHONIOENCODING = 'utf-8'",
  '$banyanLine = [Console]::In.ReadLine(); if (-not $banyanLine) { exit }',
  "$banyanDir, $banyanCommand = $banyanLine.Split(' ') | ForEach-Object { $OutputEncoding.GetString([Convert]::FromBase64String($_)) }",
  'Set-Location -LiteralPath $banyanDir -ErrorAction Stop',
  '[Environment]::CurrentDirectory = $PWD.ProviderPath',
  "$banyanBlock = [ScriptBlock]::Create($banyanCommand + [char]10 + '$banyanOk = $?')",
  'if (-not $banyanBlock) { exit 2 }',
  '$banyanOk = $true',
  '. $banyanBlock | Out-Default',
  'if ($banyanOk) { exit 0 } elseif ($LASTEXITCODE) { exit $LASTEXITCODE }',
  // To version 5.1, a program that writes to `2>&1` has failed, even if it exits with 0.
  "if ($Error.Count -and $Error[0].FullyQualifiedErrorId -like 'NativeCommandError*') { exit 0 } else { exit 1 }",
].join('; ');

export function waitingShell(program: string): WaitingShell {
  if (program === 'bash') {
    // Without --norc, bash takes a socket on its input for a remote login, and reads ~/.bashrc.
    return {
      argv: [program, '--norc', '-c', BASH],
      sharesInput: true,
      input: (cwd, command) => `${cwd}\0${command}\0`,
    };
  }
  return {
    // npm and many other tools are scripts there, which Windows by default refuses to run.
    argv: [program, '-NoLogo', '-NoProfile', '-NonInteractive', '-ExecutionPolicy', 'Bypass', '-Command', POWERSHELL],
    sharesInput: false,
    // Base64, because PowerShell reads its input in the console's code page.
    input: (...texts) => `${texts.map((text) => Buffer.from(text).toString('base64')).join(' ')}\n`,
  };
}
