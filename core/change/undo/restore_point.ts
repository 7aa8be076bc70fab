import { formatDate } from "../../base/dates.ts";
import type { Brain } from "../../store/brain/brain.ts";

/** Tags a commit as `cabecao/restore/<time>-<label>`, to go back to by hand, and gives the tag's name. */
export async function tagRestorePoint(brain: Brain, label: string, commit = "HEAD"): Promise<string> {
  const tag = `cabecao/restore/${formatDate(brain.now(), "YYYYMMDD-HHmmss")}-${label}`;
  await brain.git.bytes(["update-ref", `refs/tags/${tag}`, commit]);
  return tag;
}
