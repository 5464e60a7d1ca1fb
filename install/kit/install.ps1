#Requires -Version 5.1
# This file is ASCII, because Windows PowerShell reads a script without a BOM in the ANSI code page.

<#
.SYNOPSIS
Installs Yandex Browser MCP for the current user. It needs no administrator rights.
.PARAMETER RegisterCodex
Adds the server to Codex's config. The same as -Client codex.
.PARAMETER Client
Adds the server to these clients' configs: codex, claude-code, claude-desktop, cursor, vscode, gemini, devin, windsurf,
opencode, kilo, qwen, cline, zed, antigravity; or all that are found. Without it, a person at a terminal is asked.
.PARAMETER Browser
Registers the host only for these browsers: yandex, chrome, chromium, edge, brave, vivaldi, opera.
.PARAMETER ExtensionId
Also allows these extensions, such as a store's copy.
.PARAMETER Wait
Waits until the browser has connected.
.PARAMETER DryRun
Says what would change, and changes nothing.
.EXAMPLE
.\install.ps1 -RegisterCodex -Wait
#>
[CmdletBinding(PositionalBinding = $false)]
param(
    [switch] $RegisterCodex,
    [string[]] $Client = @(),
    [string[]] $Browser = @(),
    [string[]] $ExtensionId = @(),
    [switch] $Wait,
    [switch] $DryRun
)

$program = Join-Path $PSScriptRoot 'yandex-browser-mcp.exe'
if (-not (Test-Path -LiteralPath $program)) {
    Write-Output 'yandex-browser-mcp.exe is not beside this script. Extract the whole ZIP first, and check that an antivirus has not removed the file.'
    exit 1
}

function Get-Flag([string] $Flag, [string[]] $Values) {
    # "powershell -File" passes a,b as one string.
    foreach ($value in $Values -split ',') {
        if ($value.Trim()) { $Flag; $value.Trim() }
    }
}

if ($RegisterCodex) { $Client += 'codex' }
$arguments = @('install') + @(Get-Flag '--client' $Client) + @(Get-Flag '--browser' $Browser) + @(Get-Flag '--extension-id' $ExtensionId)
if ($Wait) { $arguments += '--wait' }
if ($DryRun) { $arguments += '--dry-run' }

# The program writes UTF-8, and paths are often Cyrillic. A locked-down shell may refuse the change.
$encoding = $null
try {
    $encoding = [Console]::OutputEncoding
    [Console]::OutputEncoding = New-Object System.Text.UTF8Encoding $false
} catch {
    $encoding = $null
}

# Under "Stop", Windows PowerShell would end at the program's first line on stderr.
$ErrorActionPreference = 'Continue'
$status = 1
try {
    & $program @arguments
    $status = $LASTEXITCODE
} catch {
    Write-Output "yandex-browser-mcp.exe did not start: $_"
} finally {
    if ($encoding) { [Console]::OutputEncoding = $encoding }
}
exit $status
