@echo off
rem Double-click to install: it asks which of the MCP clients found to connect.
rem With arguments, it passes them to "install" and does not wait.
setlocal DisableDelayedExpansion
if not exist "%~dp0yandex-browser-mcp.exe" goto missing
if "%~1"=="" goto clicked
"%~dp0yandex-browser-mcp.exe" install %*
exit /b %errorlevel%

:clicked
"%~dp0yandex-browser-mcp.exe" install --wait
set status=%errorlevel%
pause
exit /b %status%

:missing
echo yandex-browser-mcp.exe is not beside this file. Extract the whole ZIP first,
echo and check that an antivirus has not removed the file.
if "%~1"=="" pause
exit /b 1
