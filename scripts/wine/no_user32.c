// Wine loads fonts for every program that has user32.dll, which makes git start several times slower.
// Linked with these functions in place of the system's, git does without that library.
#include <windows.h>

static DWORD WINAPI wait_for_handles(DWORD count, const HANDLE *handles, BOOL all, DWORD ms, DWORD messages) {
  return WaitForMultipleObjects(count, handles, all, ms);
}

static BOOL WINAPI none(void) {
  return FALSE;
}

// Its poll() also waits for window messages, of which it never gets any.
void *__imp_MsgWaitForMultipleObjects = wait_for_handles;
void *__imp_PeekMessageA = none;
void *__imp_TranslateMessage = none;
void *__imp_DispatchMessageA = none;
// The compiler's stack protector asks for a random number, and takes a fixed one when it gets none.
void *__imp_CryptAcquireContextA = none;
