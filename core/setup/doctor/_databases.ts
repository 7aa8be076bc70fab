import { isDamaged } from "../../base/database.ts";
import { namesIn, statOf } from "../../base/files.ts";
import { STATE_DIR } from "../../formats/paths/layout.ts";
import { type Verdict, warning } from "./finding.ts";

/** Nothing when all are sound. */
export function checkDatabases(root: string): Verdict[] {
  const paths = namesIn(`${root}/${STATE_DIR}`).filter((name) => name.endsWith(".db")).map((name) =>
    `${STATE_DIR}/${name}`
  );
  const damaged = paths.filter((path) => statOf(`${root}/${path}`)?.isFile && isDamaged(`${root}/${path}`));
  return damaged.sort().map((path) =>
    warning(`${path} is damaged.`, "Delete it, or leave it to the command that meets the damage. It holds no note.")
  );
}
