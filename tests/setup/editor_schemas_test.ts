import assert from "node:assert/strict";
import { editorSchemas, SCHEMAS_FOLDER } from "../../scripts/schemas.ts";

Deno.test("the editor schemas are current", async () => {
  for (const [file, schema] of await editorSchemas()) {
    const saved = JSON.parse(Deno.readTextFileSync(new URL(file, SCHEMAS_FOLDER)));
    assert.deepEqual(saved, JSON.parse(JSON.stringify(schema)), "Run `deno run -A scripts/schemas.ts`.");
  }
});
