import type { CodeLocation } from "./code.ts";
import type { Permissions } from "./profile.ts";

/** In Deno's flags an empty list means "everything". `false` leaves no doubt, whatever a version does for workers. */
function allowOnly(list: string[]): string[] | false {
  return list.length > 0 ? list : false;
}

/** Starts a worker that holds these permissions, and what it takes to load our own code. */
export function sandboxedWorker(script: string, code: CodeLocation, { read, write, run, net }: Permissions): Worker {
  const permissions = {
    read: allowOnly([...read, ...code.readable]),
    write: allowOnly(write),
    run: allowOnly(run),
    net: allowOnly(net),
    env: allowOnly(code.variables),
    sys: false,
    ffi: false,
    import: false,
  };
  return new Worker(script, { type: "module", deno: { permissions } });
}

/** A worker's second thread reaches the worker's files, and no program or host. See `ThreadService`. */
export async function runThread(
  code: CodeLocation,
  permissions: Permissions,
  name: unknown,
  port: unknown,
): Promise<void> {
  // The name comes from inside the sandbox, and the script is loaded with the launcher's permissions.
  const script = code.threads.get(String(name));
  if (!script || !(port instanceof MessagePort)) throw new Error("There is no such thread.");
  const thread = sandboxedWorker(script, code, { ...permissions, run: [], net: [] });
  await new Promise((resolve, reject) => {
    thread.onmessage = resolve;
    thread.onerror = (event: ErrorEvent) => {
      event.preventDefault();
      reject(new Error(event.message));
    };
    thread.postMessage(null, [port]);
  }).finally(() => thread.terminate());
}
