import { THREAD_NAMES, type ThreadName } from "../../core/base/thread.ts";
import type { Permissions } from "./profile.ts";

export function sandboxedWorker(script: URL, permissions: Permissions): Worker {
  const granted = Object.entries(permissions).map(([access, list]) => [access, list.length > 0 && list]);
  return new Worker(script, {
    type: "module",
    deno: { permissions: { ...Object.fromEntries(granted), env: false, sys: false, ffi: false, import: false } },
  });
}

/** A worker's second thread reaches the worker's files, and no program or host. See `ThreadService`. */
export async function runThread(
  assetsUrl: string,
  permissions: Permissions,
  name: ThreadName,
  port: MessagePort,
): Promise<void> {
  // The name comes from inside the sandbox, and the script is loaded with the launcher's permissions.
  if (!THREAD_NAMES.includes(name)) throw new Error("There is no such thread.");
  const thread = sandboxedWorker(new URL(`${name}_worker.js`, assetsUrl), { ...permissions, run: [], net: [] });
  await new Promise((resolve, reject) => {
    thread.onmessage = resolve;
    thread.onerror = (event: ErrorEvent) => {
      event.preventDefault();
      reject(new Error(event.message));
    };
    thread.postMessage(null, [port]);
  }).finally(() => thread.terminate());
}
