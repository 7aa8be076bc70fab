import { parentOf } from "../../../core/base/files.ts";
import type { Launch } from "../launch.ts";
import clients from "../services/clients.ts";

/** The folders of cabecao's own skills, and no other skill's. */
export default function skillFiles(launch: Launch): string[] {
  return clients.places(launch).flatMap(({ skills }) => skills)
    .flatMap(({ path, target }) => [parentOf(path), parentOf(target)]);
}
