// The bubblewrap container: the system read-only, with the user's places covered and a few things shown through.
import { parentOf, unlessMissing } from "../../../core/base/files.ts";
import { gitDirsOf } from "../../../core/base/git/git_dir.ts";
import type { HostFacts } from "../../../core/base/host.ts";
import { oneLine } from "../../../core/base/text.ts";
import { type Agent, CERTIFICATE_VARIABLES } from "../../../core/features/consolidate/agents.ts";
import { exists, findProgram } from "../machine.ts";

const MOST_PROCESSES = 1024;
const WALLS = [
  ...["--unshare-all", "--share-net", "--cap-drop", "ALL", "--die-with-parent", "--new-session"],
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
];
/** bash calls the limit -u, and dash -p. */
const LIMITED = `ulimit -u ${MOST_PROCESSES} 2>/dev/null || ulimit -p ${MOST_PROCESSES} 2>/dev/null; exec "$@"`;
const TEMPORARY = ["/tmp", "/var/tmp"];
/** Other drives, and the sockets of ssh-agent, tmux, D-Bus and Docker: a read-only mount does not stop a connection. */
const SHARED = [...TEMPORARY, "/run", "/mnt", "/media"];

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

type Mount = [kind: "--tmpfs" | "--ro-bind-try" | "--bind-try", path: string];

const realPath = (path: string): string[] => [unlessMissing(() => Deno.realPathSync(path)) ?? []].flat();
const within = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder}/`);

/** bubblewrap's path where it works, or else why there is no container. */
export async function findBubblewrap({ env }: HostFacts): Promise<{ bwrap: string } | { missing: string }> {
  if (Deno.build.os !== "linux") return { missing: "bubblewrap exists only on Linux" };
  const bwrap = findProgram("bwrap", env);
  if (!bwrap) return { missing: "bubblewrap is not installed" };
  const { success, stderr } = await new Deno.Command(bwrap, { args: [...WALLS, "/bin/sh", "-c", ":"] }).output();
  return success
    ? { bwrap }
    : { missing: `bubblewrap does not work here (${oneLine(new TextDecoder().decode(stderr))})` };
}

/** The program that a script's first line names. */
function interpreterOf(program: string, env: HostFacts["env"]): string[] {
  using file = Deno.openSync(program);
  const start = new Uint8Array(256);
  file.readSync(start);
  const [, name] = new TextDecoder().decode(start).match(/^#! *(?:\S*\/env +(?:-S +)?)?(\S+)/) ?? [];
  if (name === undefined) return [];
  return name.startsWith("/") ? [name] : [findProgram(name, env) ?? []].flat();
}

/** The folders that a program came with: its own, its node_modules, and what was unpacked in a temporary folder. */
function installationOf(program: string): string[] {
  const enclosing = ["^.*?/node_modules(?=/)", ...TEMPORARY.map((folder) => `^${folder}/[^/]+`)];
  return [parentOf(program), ...enclosing.flatMap((pattern) => program.match(pattern)?.[0] ?? [])];
}

function mountsFor({ agent, program, brain, temporary }: Contents, host: HostFacts): Mount[] {
  const { env, home, configDir, cacheDir, executable } = host;
  const brainFolders = [brain, ...Object.values(gitDirsOf(brain))];
  const covered = [...SHARED, home, configDir, cacheDir, ...brainFolders].flatMap(realPath).filter((path) =>
    path !== "/"
  );
  const shown = [
    program,
    ...installationOf(program),
    ...interpreterOf(program, env),
    executable,
    ...Deno.build.standalone ? [] : [`${parentOf(executable)}/lib`],
    // Some systems keep their name servers, and NixOS its programs, under /run.
    ...realPath("/etc/resolv.conf"),
    "/run/current-system",
    ...CERTIFICATE_VARIABLES.flatMap((name) => env[name]?.startsWith("/") ? env[name] : []),
  ].filter((path) => path === program || !(covered.includes(path) || within(path, brain)));
  const { login } = agent;
  // Writable, since a sign-in's tokens are renewed as it runs.
  const loginFile = login && `${env[login.folder_variable] || `${home}/${login.folder}`}/${login.file}`;
  const all = [
    ...covered.map((path): Mount => ["--tmpfs", path]),
    ...shown.map((path): Mount => ["--ro-bind-try", path]),
    ...[loginFile ?? [], temporary].flat().map((path): Mount => ["--bind-try", path]),
  ].sort(([, a], [, b]) => a.length - b.length);
  // Outer folders come first, and an inner one is mounted only where it changes what they give.
  const mounts: Mount[] = [];
  for (const [kind, path] of all) {
    const [around = "--ro-bind-try"] = mounts.findLast(([, folder]) => within(path, folder)) ?? [];
    if (kind !== around) mounts.push([kind, path]);
  }
  return mounts;
}

/** bubblewrap's arguments, to be followed by the agent's command. */
export function containerArgs(contents: Contents, host: HostFacts): string[] {
  const { folder, socket } = contents;
  return [
    ...WALLS,
    ...mountsFor(contents, host).flatMap(([kind, path]) => kind === "--tmpfs" ? [kind, path] : [kind, path, path]),
    ...exists(host.home) ? ["--dir", host.home] : [],
    ...["--bind", socket.outside, socket.inside, "--chdir", folder],
    ...["--", "/bin/sh", "-c", LIMITED, "sh"],
  ];
}
