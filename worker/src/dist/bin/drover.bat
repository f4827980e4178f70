@call "%~dp0..\startup-worker.bat" %*
