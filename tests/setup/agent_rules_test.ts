import assert from "node:assert/strict";
import { loadRules } from "../../core/formats/rules/mod.ts";
import agents from "../../core/setup/rules/kinds/agents.ts";

Deno.test("every agent's examples hold, and none is started with its permissions skipped", () => {
  for (const loaded of loadRules("agents", agents.schema).rules) {
    const results = agents.test(loaded);
    assert.ok(results.length > 0 && results.every(({ failure }) => !failure), loaded.id);
    assert.doesNotMatch(JSON.stringify(loaded.rule.args ?? []), /danger|bypass|yolo|skip-permission/i);
  }
});
