import { parentOf } from "../../../core/base/files.ts";
import type { Launch } from "../launch.ts";
import { exists } from "../machine.ts";
import type { Access } from "../profile.ts";
import clients from "../services/clients.ts";

/** Each client's settings and hooks, and their backups. A folder, which may hold a login, only while that is missing. */
export default function clientFiles(launch: Launch, access: Access): string[] {
  const files = clients.places(launch).flatMap(({ file, hooksFile }) => hooksFile ? [file, hooksFile] : [file]);
  return files.flatMap(({ path, target, draft, backups, nextBackup }) => {
    if (access === "read") return [path, target, draft, ...backups];
    const written = [target, draft, nextBackup];
    const folder = parentOf(target);
    return exists(folder) ? written : [...written, folder];
  });
}
