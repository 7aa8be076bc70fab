// The Debian tree that holds Wine, and how to run a program in it. The machine's own packages are left alone.
import { resolve } from "node:path";
import { osFolder } from "../../cli/launcher/os_paths.ts";

const HOST_ENV = Deno.env.toObject();
const DRIVE = "/root/.wine/drive_c";
/** The mounts are private to the command, and so are gone with it. */
const ENTER = 'mount --rbind /dev "$0/dev" && mount -t proc proc "$0/proc" && exec chroot "$0" "$@"';
const ENV = {
  HOME: "/root",
  PATH: "/usr/bin",
  LANG: "C.UTF-8",
  TERM: "xterm",
  XDG_RUNTIME_DIR: "/tmp",
  WINEDEBUG: "-all",
  // Wine would otherwise offer to download .NET and a browser.
  WINEDLLOVERRIDES: "mscoree,mshtml=",
  WINEPATH: "C:\\git\\bin;C:\\deno",
};

export const WINE_DIR: string = resolve(
  HOST_ENV.CABECAO_WINE_DIR ?? `${osFolder("cache", HOST_ENV.HOME, HOST_ENV)}-wine`,
);
export const TREE: string = `${WINE_DIR}/root`;
/** `C:` as this machine sees it. */
export const DRIVE_C: string = TREE + DRIVE;

export interface TreeOptions {
  /** A folder on `C:`, without the drive. */
  folder?: string;
  env?: Record<string, string>;
}

/** The command line that runs `words` in the tree. Windows programs come after the word `wine`. */
export function inTree(words: string[], { folder, env }: TreeOptions = {}): string[] {
  const variables = Object.entries({ ...ENV, ...env }).map(([name, value]) => `${name}=${value}`);
  const cwd = folder === undefined ? "/" : `${DRIVE}/${folder}`;
  return ["unshare", "--mount", "sh", "-c", ENTER, TREE, "env", "-i", `--chdir=${cwd}`, ...variables, ...words];
}

export async function succeeds([program, ...args]: string[], options: Deno.CommandOptions = {}): Promise<boolean> {
  const { success } = await new Deno.Command(program, { args, stdin: "null", ...options }).spawn().status;
  return success;
}

export async function run(words: string[], options?: Deno.CommandOptions): Promise<void> {
  if (!await succeeds(words, options)) throw new Error(`This failed: ${words.join(" ")}`);
}

/** Starts Wine's server for this tree alone, and ends it with all of its programs. */
export async function startWine(): Promise<AsyncDisposable> {
  // Its services would keep these streams open.
  const silent = { stdout: "null", stderr: "null" } as const;
  const stop = inTree(["wineserver", "--kill"]);
  // An interrupted run leaves its server behind. With none there, this fails.
  await succeeds(stop, silent);
  Deno.mkdirSync(DRIVE_C, { recursive: true });
  await run(inTree(["wineserver", "--persistent"]), silent);
  await run(inTree(["wine", "wineboot", "--init"]), silent);
  return { [Symbol.asyncDispose]: () => run(stop) };
}
