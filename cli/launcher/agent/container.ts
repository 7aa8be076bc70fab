// The bubblewrap container: the system read-only, with the user's folders hidden but for what the agent needs.
import { parentOf, unlessMissing } from "../../../core/base/files.ts";
import { gitDirsOf } from "../../../core/base/git/git_dir.ts";
import type { HostFacts } from "../../../core/base/host.ts";
import { oneLine } from "../../../core/base/text.ts";
import { type Agent, CERTIFICATE_VARIABLES } from "../../../core/features/consolidate/agents.ts";
import { exists, findProgram } from "../machine.ts";

const MAX_PROCESSES = 1024;
const ISOLATION_FLAGS = [
  ...["--unshare-all", "--share-net", "--cap-drop", "ALL", "--die-with-parent", "--new-session"],
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
];
/** bash calls the limit -u, and dash -p. */
const WITH_PROCESS_LIMIT =
  `ulimit -u ${MAX_PROCESSES} 2>/dev/null || ulimit -p ${MAX_PROCESSES} 2>/dev/null; exec "$@"`;
const TEMPORARY_FOLDERS = ["/tmp", "/var/tmp"];
/** Other drives, and the sockets of ssh-agent, tmux, D-Bus and Docker: a read-only mount does not stop a connection. */
const SHARED_FOLDERS = [...TEMPORARY_FOLDERS, "/run", "/mnt", "/media"];

export interface Contents {
  agent: Agent;
  /** The agent's program, as a real path. */
  program: string;
  brain: string;
  /** The run's temporary folder, and the empty one in it. */
  temporary: string;
  folder: string;
  socket: { outside: string; inside: string };
}

export type BubblewrapSearch = { bwrap: string } | { missing: string };

/** The flag that mounts a path in each way. */
const MOUNT = { hidden: "--tmpfs", readOnly: "--ro-bind-try", writable: "--bind-try" } as const;

interface Mount {
  flag: typeof MOUNT[keyof typeof MOUNT];
  path: string;
}

/** Those that are missing are left out. */
function realPaths(paths: string[]): string[] {
  return paths.map((path) => unlessMissing(() => Deno.realPathSync(path))).filter((path) => path !== undefined);
}

function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

/** bubblewrap's path where it works, or else why there is no container. */
export async function findBubblewrap({ env }: HostFacts): Promise<BubblewrapSearch> {
  if (Deno.build.os !== "linux") return { missing: "bubblewrap exists only on Linux" };
  const bwrap = findProgram("bwrap", env);
  if (!bwrap) return { missing: "bubblewrap is not installed" };
  const trial = new Deno.Command(bwrap, { args: [...ISOLATION_FLAGS, "/bin/sh", "-c", ":"] });
  const { success, stderr } = await trial.output();
  if (success) return { bwrap };
  const reason = oneLine(new TextDecoder().decode(stderr));
  return { missing: `bubblewrap does not work here (${reason})` };
}

/** The program that a script's first line names. */
function interpreterOf(program: string, env: HostFacts["env"]): string[] {
  using file = Deno.openSync(program);
  const start = new Uint8Array(256);
  file.readSync(start);
  const [, name] = new TextDecoder().decode(start).match(/^#! *(?:\S*\/env +(?:-S +)?)?(\S+)/) ?? [];
  if (name === undefined) return [];
  const path = name.startsWith("/") ? name : findProgram(name, env);
  return path ? [path] : [];
}

/** The folders that a program came with: its own, its node_modules, and what was unpacked in a temporary folder. */
function installationOf(program: string): string[] {
  const enclosing = ["^.*?/node_modules(?=/)", ...TEMPORARY_FOLDERS.map((folder) => `^${folder}/[^/]+`)];
  return [parentOf(program), ...enclosing.flatMap((pattern) => program.match(pattern)?.[0] ?? [])];
}

function hiddenFolders(brain: string, { home, configDir, cacheDir }: HostFacts): string[] {
  const folders = [...SHARED_FOLDERS, home, configDir, cacheDir, brain, ...Object.values(gitDirsOf(brain))];
  return realPaths(folders).filter((path) => path !== "/");
}

/** What the agent's program and cabecao's relay need in order to run. */
function neededPaths(program: string, { env, executable }: HostFacts): string[] {
  const ownFiles = Deno.build.standalone ? [executable] : [executable, `${parentOf(executable)}/lib`];
  const certificates = CERTIFICATE_VARIABLES.map((name) => env[name]).filter((path) => path?.startsWith("/"));
  return [
    program,
    ...installationOf(program),
    ...interpreterOf(program, env),
    ...ownFiles,
    // Some systems keep their name servers, and NixOS its programs, under /run.
    ...realPaths(["/etc/resolv.conf"]),
    "/run/current-system",
    ...certificates,
  ];
}

function writablePaths({ agent: { login }, temporary }: Contents, { env, home }: HostFacts): string[] {
  if (!login) return [temporary];
  // A sign-in's tokens are renewed as the agent runs.
  const loginFolder = env[login.folder_variable] || `${home}/${login.folder}`;
  return [`${loginFolder}/${login.file}`, temporary];
}

/** Outer folders come first, and an inner one is mounted only where it changes what they give. */
function withoutRedundant(wanted: Mount[]): Mount[] {
  const mounts: Mount[] = [];
  for (const mount of wanted.toSorted((a, b) => a.path.length - b.path.length)) {
    const enclosing = mounts.findLast(({ path }) => isWithin(mount.path, path));
    if (mount.flag !== (enclosing?.flag ?? MOUNT.readOnly)) mounts.push(mount);
  }
  return mounts;
}

function mountsFor(contents: Contents, host: HostFacts): Mount[] {
  const { program, brain } = contents;
  const hidden = hiddenFolders(brain, host);
  const mustStayHidden = (path: string): boolean => hidden.includes(path) || isWithin(path, brain);
  const readOnly = neededPaths(program, host).filter((path) => path === program || !mustStayHidden(path));
  return withoutRedundant([
    ...hidden.map((path) => ({ flag: MOUNT.hidden, path })),
    ...readOnly.map((path) => ({ flag: MOUNT.readOnly, path })),
    ...writablePaths(contents, host).map((path) => ({ flag: MOUNT.writable, path })),
  ]);
}

/** bubblewrap's arguments, to be followed by the agent's command. */
export function containerArgs(contents: Contents, host: HostFacts): string[] {
  const { folder, socket } = contents;
  const args = [...ISOLATION_FLAGS];
  for (const { flag, path } of mountsFor(contents, host)) {
    if (flag === MOUNT.hidden) args.push(flag, path);
    else args.push(flag, path, path);
  }
  if (exists(host.home)) args.push("--dir", host.home);
  args.push("--bind", socket.outside, socket.inside);
  args.push("--chdir", folder);
  args.push("--", "/bin/sh", "-c", WITH_PROCESS_LIMIT, "sh");
  return args;
}
