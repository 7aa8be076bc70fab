import type { Brain } from "../brain/brain.ts";
import { readMessage } from "../write/message.ts";
import type { LintTarget } from "./mod.ts";
import type { Change } from "./types.ts";

const USER_CLIENTS = ["cli", "manual"];

/** Straight from git, with no cache, so that linting a checkout leaves nothing in it. Newest first. */
async function readChanges({ git }: Brain): Promise<Change[]> {
  const log = await git.text([
    "log",
    "-z",
    "--format=%x00%x00%as%n%B",
    "--name-only",
    "--no-renames",
    "--no-show-signature",
    "--topo-order",
    "--grep=^Cabecao-Op: ",
  ]);
  const undoneOps = new Set<string>();
  // Two NULs open a commit, and one ends its message and each path. Neither of those can hold a NUL or be empty.
  return log.split(/\0{2,}/).flatMap((entry) => {
    const [header, ...paths] = entry.split("\0");
    const { op: [op] = [], client: [client = "manual"] = [], approved = [], reverts = [] } =
      readMessage(header.slice(11)).trailers;
    if (op === undefined) return [];
    const undone = undoneOps.has(op);
    for (const reverted of undone ? [] : reverts.flatMap((ops) => ops.split(/[\s,]+/))) undoneOps.add(reverted);
    const actor = USER_CLIENTS.includes(client) ? "user" as const : "agent" as const;
    const facts = { op, actor, client, approval: approved[0], date: header.slice(0, 10), undone };
    return paths.map((path) => ({ ...facts, path: path.replace(/^\n/, "") })).filter(({ path }) => path !== "");
  });
}

export function brainTarget(brain: Brain): LintTarget {
  return { root: brain.root, today: brain.today(), config: brain.config, changes: () => readChanges(brain) };
}
