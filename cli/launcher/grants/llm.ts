import { CONSENT_FILE, USAGE_FOLDER } from "../../../core/features/ask/layout.ts";
import type { Launch } from "../launch.ts";
import { consentStoreFor } from "../consent_store.ts";
import type { Access } from "../profile.ts";

/** Nothing, unless a provider is on for this caller. `llm:FLAG` also waits for that flag. */
export default async function llm(launch: Launch, access: Access, flag: string): Promise<string[]> {
  if (flag && !launch.args[flag]) return [];
  const store = await consentStoreFor(launch);
  const consent = await store?.read();
  if (!store || !consent?.on) return [];
  const usage = `${store.folder}/${USAGE_FOLDER}`;
  if (access === "read") return [`${store.folder}/${CONSENT_FILE}`, usage];
  if (access === "write") return [usage];
  if (!consent.url || launch.args["show-context"]) return [];

  const { checkDestination, hostAndPort, isThisMachine } = await import("../../../core/features/ask/destination.ts");
  const url = checkDestination(consent.url);
  // The runtime would send even a request for this machine through HTTP_PROXY. Programs that we start get `host.env`.
  if (isThisMachine(url)) Deno.env.set("NO_PROXY", url.hostname.replace(/[[\]]/g, ""));
  return [hostAndPort(url)];
}
