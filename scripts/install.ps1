# Installs a released cabecao on Windows, once its checksum matches. For Windows PowerShell 5.1 and later.
#   CABECAO_REPOSITORY  owner/name. The copy of this script in a release has its own filled in.
#   CABECAO_VERSION     such as v0.1.0 (default: the latest release)
#   CABECAO_PREFIX      the executable goes to its bin\ (default: %LOCALAPPDATA%\Programs\cabecao, added to your PATH)
#   CABECAO_SERVER      a mirror with the same paths (default: https://github.com)

# In a block, so that `iex` leaves the user's session as it was.
& {
  $ErrorActionPreference = 'Stop'
  $ProgressPreference = 'SilentlyContinue'
  $released_from=""

  function Get-Setting($name, $fallback) {
    $value = [Environment]::GetEnvironmentVariable($name)
    if ($value) { $value } else { $fallback }
  }

  function Get-Download($address, $path) {
    try { [IO.File]::WriteAllBytes($path, (Invoke-WebRequest -UseBasicParsing -Uri $address).RawContentStream.ToArray()) }
    catch { throw "cabecao was not installed: $address could not be downloaded. $($_.Exception.Message)" }
  }

  $repository = Get-Setting CABECAO_REPOSITORY $released_from
  if (-not $repository) { throw 'cabecao was not installed: set CABECAO_REPOSITORY to the owner/name that publishes it.' }
  $version = Get-Setting CABECAO_VERSION latest
  $release = if ($version -eq 'latest') { 'latest/download' } else { "download/v$($version.TrimStart('v'))" }
  $address = "$(Get-Setting CABECAO_SERVER 'https://github.com')/$repository/releases/$release"
  # An emulated PowerShell reports the real processor in the first of these.
  $processor = Get-Setting PROCESSOR_ARCHITEW6432 $env:PROCESSOR_ARCHITECTURE
  $asset = if ($processor -eq 'ARM64') { 'cabecao-windows-arm64.exe' } else { 'cabecao-windows-x64.exe' }
  $bin = Join-Path (Get-Setting CABECAO_PREFIX "$env:LOCALAPPDATA\Programs\cabecao") bin
  $bin = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($bin)
  $target = Join-Path $bin cabecao.exe

  $stage = [IO.Directory]::CreateDirectory((Join-Path $bin ".cabecao.$([Guid]::NewGuid())")).FullName
  try {
    [Net.ServicePointManager]::SecurityProtocol = [Net.ServicePointManager]::SecurityProtocol -bor 'Tls12'
    $sums = Join-Path $stage sums
    $download = Join-Path $stage cabecao.exe
    Get-Download "$address/SHA256SUMS" $sums
    $line = @(Get-Content -LiteralPath $sums) -match "^[0-9a-f]{64} [ *]$([Regex]::Escape($asset))$"
    if (-not $line) { throw "cabecao was not installed: SHA256SUMS does not list $asset." }
    Get-Download "$address/$asset" $download
    if ((Get-FileHash -Algorithm SHA256 -LiteralPath $download).Hash -ne $line[0].Substring(0, 64)) {
      throw "cabecao was not installed: the checksum of $asset is wrong. Try again; if it stays, report it."
    }
    # A client may be running the old one, which Windows lets us rename but not replace or delete.
    if (Test-Path -LiteralPath $target) { [IO.File]::Move($target, "$target.$([Guid]::NewGuid()).old") }
    [IO.File]::Move($download, $target)
    Get-ChildItem -LiteralPath $bin -Filter 'cabecao.exe.*.old' | Remove-Item -ErrorAction SilentlyContinue
  } finally {
    Remove-Item -Recurse -Force -LiteralPath $stage
  }

  Write-Output "Installed cabecao in $bin"
  if (-not (Get-Command git -ErrorAction SilentlyContinue)) { Write-Output 'It needs git, which is missing.' }
  if (($env:PATH -split [IO.Path]::PathSeparator) -contains $bin) {
    Write-Output 'Next: cabecao init'
  } elseif ($env:CABECAO_PREFIX) {
    Write-Output "Add $bin to your PATH. Then: cabecao init"
  } else {
    # Through the registry, which keeps entries such as %USERPROFILE% unexpanded.
    $key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
    $folders = @($key.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' -ne '')
    if ($folders -notcontains $bin) { $key.SetValue('Path', (($folders + $bin) -join ';'), 'ExpandString') }
    # Setting any variable this way tells running programs to read them all again.
    [Environment]::SetEnvironmentVariable('CABECAO_INSTALLING', $null, 'User')
    $env:PATH += ";$bin"
    Write-Output 'It is on your PATH now. Next: cabecao init'
  }
}
