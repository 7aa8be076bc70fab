// What a recall tells of the brain itself, since nobody runs `status`.
import { plural } from "../../base/style.ts";
import { oneLine } from "../../base/text.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { NoteIndex } from "../../store/index/mod.ts";
import { readLastSync } from "../sync/report.ts";

const MAX_NAME_LENGTH = 120;

/** The sync's own message is left to `status`: it may hold a remote's words, or where the remote is. */
function syncNotice(brain: Brain): string | undefined {
  const last = readLastSync(brain);
  if (!last || last.status === "ok" || last.status === "busy") return undefined;
  // A laptop is offline now and then. Any other failure stays until someone mends it.
  if (last.status === "offline" && (last.failures ?? 1) < 2) return undefined;
  const since = (last.failingSince ?? last.time).slice(0, 10);
  return `Tell the user: sync has been failing since ${since} (${last.status}). \`cabecao status\` says why.`;
}

function conflictNotice(index: NoteIndex): string | undefined {
  const copies = index.conflictCopies();
  if (copies.length === 0) return undefined;
  const others = copies.length > 1 ? ` and ${plural(copies.length - 1, "other")}` : "";
  return `Tell the user: sync left the conflict copy ${
    oneLine(copies[0], MAX_NAME_LENGTH)
  }${others}, for \`cabecao resolve\`.`;
}

export function noticesFor(brain: Brain, index: NoteIndex): string[] {
  return [syncNotice(brain), conflictNotice(index)].filter((notice) => notice !== undefined);
}
