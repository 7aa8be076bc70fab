import assert from "node:assert/strict";
import { consentStoreFor } from "../../cli/launcher/consent_store.ts";
import { osFolder } from "../../cli/launcher/os_paths.ts";
import { ConsentStore } from "../../core/features/ask/consent.ts";
import { askingBrain } from "../support/ask.ts";

Deno.test("an agent, and any MCP server, gets a provider only from the account's own folder", async () => {
  await using it = await askingBrain();
  const account = `${it.home}/account`;
  const own = osFolder("config", account, {});
  await new ConsentStore(own).give(it.consent, []);
  const folderFor = async (kind, profile, configDir, home = () => Promise.resolve(account)) =>
    (await consentStoreFor({ identity: { kind }, profile, host: { configDir, cwd: it.home, home: it.home } }, home))
      ?.folder;
  const named = it.store.folder;
  assert.deepEqual([await folderFor("agent", "ask", own), await folderFor("user", "mcp", own)], [own, own]);
  assert.deepEqual([await folderFor("agent", "ask", named), await folderFor("user", "mcp", named)], [
    undefined,
    undefined,
  ]);
  assert.equal(await folderFor("user", "ask", named), named);
  assert.equal(await folderFor("agent", "ask", own, () => Promise.reject(new Error("no such account"))), undefined);
});
