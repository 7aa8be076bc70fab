import { HUB_STORAGE, hubOf } from "../../../core/features/embeddings/hub.ts";
import type { Launch } from "../launch.ts";
import type { Access } from "../profile.ts";
import models from "../services/models.ts";

/** The user's folder to read or, when they named none, the model hub to reach. */
export default function modelSource(launch: Launch, access: Access): string[] {
  const folder = models.folder(launch);
  if (access === "read") return folder ? [folder] : [];
  if (folder || launch.identity.kind !== "user") return [];
  const { hostname, port, protocol } = hubOf(launch.host.env);
  const defaultPort = protocol === "https:" ? 443 : 80;
  const hub = `${hostname}:${port || defaultPort}`;
  // An executable that was built to stay offline has no network to pass on.
  const allowed = Deno.permissions.querySync({ name: "net", host: hub }).state === "granted";
  return allowed ? [hub, ...HUB_STORAGE.map((host) => `${host}:443`)] : [];
}
