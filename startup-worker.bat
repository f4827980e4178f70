@echo off
rem Starts Drover. Try: startup-worker.bat demo
setlocal

rem ---- JVM flags: add yours here, or in JAVA_OPTS, which comes last and wins ----
rem For example: set "JVM_FLAGS=-Xmx2g -Dmail.imaps.fetchsize=4194304"
set "JVM_FLAGS="
rem -------------------------------------------------------------------------------

set "DROVER_HOME=%~dp0."
set "DROVER_JAVA=java"
if defined JAVA_HOME set "DROVER_JAVA=%JAVA_HOME%\bin\java.exe"
if exist "%DROVER_JAVA%" goto found
java -version >nul 2>&1
if not errorlevel 1 set "DROVER_JAVA=java" & goto found
echo Drover needs Java 17 or later. Install it, or set JAVA_HOME. 1>&2
exit /b 3

:found
set "DROVER_JARS=%DROVER_HOME%\lib\*"
set "DROVER_BUILT=%DROVER_HOME%\lib\drover-worker.jar"
set "DROVER_CACHE=%LOCALAPPDATA%\drover"
if not exist "%DROVER_HOME%\pom.xml" goto built

set "DROVER_JARS=%DROVER_HOME%\worker\target\drover-worker.jar;%DROVER_HOME%\worker\target\lib\*"
set "DROVER_BUILT=%DROVER_HOME%\worker\target\lib\libraries.txt"
set "DROVER_CACHE=%DROVER_HOME%\worker\target"
if not exist "%DROVER_BUILT%" goto build
powershell -NoProfile -Command "Set-Location -LiteralPath $env:DROVER_HOME; $built = (Get-Item -LiteralPath $env:DROVER_BUILT).LastWriteTime; $sources = @(Get-Item pom.xml, */pom.xml, connectors/*/pom.xml) + @(Get-Item */src/main, connectors/*/src/main | Get-ChildItem -Recurse); exit [int][bool]($sources | Where-Object LastWriteTime -gt $built)" <nul >nul 2>&1
if not errorlevel 1 goto built

:build
echo Building Drover... 1>&2
pushd "%DROVER_HOME%"
call mvn -q -B -Dquick -Dmaven.test.skip package <nul 1>&2
set "DROVER_EXIT=%ERRORLEVEL%"
popd
if "%DROVER_EXIT%"=="0" goto built
echo The build failed. It needs Maven, whose messages above say more. 1>&2
exit /b 3

:built
set "DROVER_FLAGS=-Dfile.encoding=UTF-8 -Djava.awt.headless=true --enable-native-access=ALL-UNNAMED"
set "DROVER_FLAGS=%DROVER_FLAGS% -Xlog:disable -Xlog:all=warning,cds*=off:stderr -XX:-UsePerfData"
set "DROVER_FLAGS=%DROVER_FLAGS% -XX:FreqInlineSize=35 -XX:MaxInlineLevel=3 -XX:InlineSmallCode=500"
set "DROVER_OWN=x %JVM_FLAGS% %JAVA_OPTS% %JAVA_TOOL_OPTIONS% %JDK_JAVA_OPTIONS%"
set "DROVER_OWN=%DROVER_OWN:"=%"
if "%DROVER_OWN:GC=%"=="%DROVER_OWN%" set "DROVER_FLAGS=%DROVER_FLAGS% -XX:+UseSerialGC"
if "%DROVER_OWN:GC=%"=="%DROVER_OWN%" if "%DROVER_OWN:-Xm=%"=="%DROVER_OWN%" set "DROVER_FLAGS=%DROVER_FLAGS% -XX:NewRatio=1"

rem A class-data archive halves the start-up time. It is recorded once, from a demo in a scratch
rem folder, and named after the build. If that fails, it stays empty and Java does without.
set "DROVER_SHARE="
if /i "%DROVER_CDS%"=="off" goto start
for %%F in ("%DROVER_BUILT%") do set "DROVER_STAMP=%%~zF-%%~tF"
set "DROVER_STAMP=%DROVER_STAMP::=%"
set "DROVER_STAMP=%DROVER_STAMP:/=%"
set "DROVER_ARCHIVE=%DROVER_CACHE%\classes-%DROVER_STAMP: =%.jsa"
if exist "%DROVER_ARCHIVE%" goto recorded
set "DROVER_SCRATCH=%DROVER_CACHE%\recording-%RANDOM%"
mkdir "%DROVER_SCRATCH%" 2>nul
if not exist "%DROVER_SCRATCH%" goto start
del /q /f "%DROVER_CACHE%\classes-*.jsa" >nul 2>&1
pushd "%DROVER_SCRATCH%"
"%DROVER_JAVA%" %DROVER_FLAGS% -XX:ArchiveClassesAtExit=classes.jsa "-Ddrover.home=%DROVER_HOME%" -cp "%DROVER_JARS%" dev.drover.worker.cli.ClassArchiveRecorder <nul >nul 2>&1
if not exist classes.jsa type nul >classes.jsa
move /y classes.jsa "%DROVER_ARCHIVE%" >nul
popd
rmdir /s /q "%DROVER_SCRATCH%"

:recorded
set DROVER_SHARE="-XX:SharedArchiveFile=%DROVER_ARCHIVE%"

:start
if defined WT_SESSION set "DROVER_FLAGS=%DROVER_FLAGS% -Ddrover.terminal=console"
rem DROVER_PLUGINS names further folders of jars, with semicolons between them.
set "DROVER_MORE="
if defined DROVER_PLUGINS set "DROVER_MORE=;%DROVER_PLUGINS:;=\*;%\*"
"%DROVER_JAVA%" %DROVER_FLAGS% %DROVER_SHARE% "-Ddrover.home=%DROVER_HOME%" %JVM_FLAGS% %JAVA_OPTS% -cp "%DROVER_JARS%;%DROVER_HOME%\plugins\*%DROVER_MORE%" dev.drover.worker.cli.Main %*
exit /b %ERRORLEVEL%
