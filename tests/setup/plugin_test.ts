import assert from "node:assert/strict";
import { VERSION } from "../../core/base/version.ts";

const project = (path) => Deno.readTextFileSync(new URL(`../../${path}`, import.meta.url));

Deno.test("the plugin has this version, which is how Claude Code sees an update", () => {
  const [{ source }] = JSON.parse(project(".claude-plugin/marketplace.json")).plugins;
  assert.equal(JSON.parse(project(`${source}/.claude-plugin/plugin.json`)).version, VERSION);
});
