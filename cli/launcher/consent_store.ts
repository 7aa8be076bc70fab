// Decides whether a caller may use the model provider that a settings folder names.
import type { ConsentStore } from "../../core/features/ask/consent.ts";
import { CONSENT_FILE } from "../../core/features/ask/layout.ts";
import type { Launch } from "./launch.ts";
import { absolutePath, unlessUnreachable } from "./machine.ts";
import { osFolder } from "./os_paths.ts";

export type Caller = Pick<Launch, "identity" | "profile" | "host">;

/** The home folder that the OS has on record for this account, which no variable changes. */
async function accountHome(): Promise<string> {
  const { default: os } = await import("node:os");
  return os.userInfo().homedir;
}

export async function isAccountFolder({ host }: Caller, home: () => Promise<string> = accountHome): Promise<boolean> {
  let homeFolder: string;
  try {
    homeFolder = await home();
  } catch {
    // The lookup fails for an account that the OS has no record of, as in many containers. It has no folder of its own.
    return false;
  }
  return absolutePath(osFolder("config", homeFolder, {}), host) === host.configDir;
}

/**
 * The provider's settings, when there are any that this caller may use. An agent could point a variable at a folder
 * with a consent of its own making, so it gets only the account's. The server's caller is an agent, whoever started it.
 */
export async function consentStoreFor(caller: Caller, home?: () => Promise<string>): Promise<ConsentStore | undefined> {
  const { identity, profile, host } = caller;
  if (!unlessUnreachable(() => Deno.statSync(`${host.configDir}/${CONSENT_FILE}`))) return undefined;
  const servesAgent = identity.kind !== "user" || profile === "mcp";
  if (servesAgent && !await isAccountFolder(caller, home)) return undefined;
  const { ConsentStore } = await import("../../core/features/ask/consent.ts");
  return new ConsentStore(host.configDir);
}
