// Git starts its own helpers through `sh -c "git-upload-pack 'FOLDER'"`, and Debian has no shell for Windows.
// This one runs a single command of plain and single-quoted words, and refuses anything else.
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

enum { MAX_LINE = 32768, REFUSED = 127 };

// Rewrites the shell's quoting as that of Windows. False for what only a real shell can do.
static BOOL translate(const wchar_t *from, wchar_t *to) {
  BOOL quoted = FALSE;
  for (; *from; from++) {
    if (*from == L'\'') {
      quoted = !quoted;
      *to++ = L'"';
    } else if (!quoted && *from == L'\\' && from[1]) {
      *to++ = *++from;
    } else if (*from == L'"' || (!quoted && wcschr(L"$`|&;<>()\n", *from))) {
      return FALSE;
    } else {
      *to++ = *from;
    }
  }
  *to = 0;
  return !quoted;
}

int wmain(int count, wchar_t **words) {
  static wchar_t line[MAX_LINE];
  if (count < 3 || wcscmp(words[1], L"-c") != 0 || !translate(words[2], line)) {
    fputs("sh: this stand-in runs only one simple command\n", stderr);
    return REFUSED;
  }
  STARTUPINFOW startup = {
    .cb = sizeof startup,
    .dwFlags = STARTF_USESTDHANDLES,
    .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
    .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
    .hStdError = GetStdHandle(STD_ERROR_HANDLE),
  };
  PROCESS_INFORMATION child;
  if (!CreateProcessW(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) {
    fprintf(stderr, "sh: %ls: not found\n", line);
    return REFUSED;
  }
  DWORD code = REFUSED;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &code);
  return (int)code;
}
