import assert from "node:assert/strict";
import type { RuleKind } from "../../core/formats/rules/kind.ts";
import { loadRules } from "../../core/formats/rules/mod.ts";
import commands from "../../core/setup/rules/kinds/commands.ts";
import injections from "../../core/setup/rules/kinds/injections.ts";
import secrets from "../../core/setup/rules/kinds/secrets.ts";

for (const [name, kind] of Object.entries<RuleKind>({ secrets, commands, injections })) {
  Deno.test(`every rule in rules/${name} has examples of both sorts, and they hold`, async () => {
    const failures = [];
    for (const loaded of loadRules(name, kind.schema).rules) {
      const results = await kind.test(loaded);
      assert.deepEqual([...new Set(results.map(({ at }) => at[1]))], ["pass", "fail"], loaded.id);
      failures.push(...results.filter(({ failure }) => failure).map(({ at }) => `${loaded.id} ${at.join(".")}`));
    }
    assert.deepEqual(failures, []);
  });
}
