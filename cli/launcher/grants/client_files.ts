import { parentOf } from "../../../core/base/files.ts";
import type { Launch } from "../launch.ts";
import { exists } from "../machine.ts";
import type { Access } from "../profile.ts";
import clients from "../services/clients.ts";

/** Each client's settings file and its backups. Its folder, which may hold a login, only while that is missing. */
export default function clientFiles(launch: Launch, access: Access): string[] {
  return clients.places(launch).flatMap(({ file: { path, target, draft, backups, nextBackup } }) => {
    if (access === "read") return [path, target, draft, ...backups];
    const files = [target, draft, nextBackup];
    const folder = parentOf(target);
    return exists(folder) ? files : [...files, folder];
  });
}
