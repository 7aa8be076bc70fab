import { gitDirsOf } from "../../../core/base/git/git_dir.ts";
import { formatAddress } from "../../../mcp/http/service/address.ts";
import { brainRoots } from "../../../mcp/http/service/config.ts";
import type { Launch } from "../launch.ts";
import type { Access } from "../profile.ts";
import serve from "../services/serve.ts";

/** What the file given to `serve` lists: its brains and the server's own folder, or for the network its listeners. */
export default function served(launch: Launch, access: Access): string[] {
  const config = serve.config(launch);
  if (access === "net") {
    const listeners = [config.listen, config.metrics?.listen];
    return listeners.filter((address) => address !== undefined).map(formatAddress);
  }
  const brains = brainRoots(config).flatMap((root) => [root, ...Object.values(gitDirsOf(root))]);
  const { stateDir } = config;
  // The settings may lie in a system folder, where the executable never writes. The server then says so, and goes on.
  const isAllowed = stateDir && Deno.permissions.querySync({ name: "write", path: stateDir }).state === "granted";
  return isAllowed ? [...brains, stateDir] : brains;
}
