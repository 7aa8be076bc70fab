@deno run -A "%~dp0..\main.ts" %*
