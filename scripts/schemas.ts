// Writes rules/schemas/<kind>.json for each kind of rule that users write. Run it after changing a rule's schema.
import { jsonSchemaOf } from "../core/setup/rules/catalog.ts";
import { ruleKinds } from "../core/setup/rules/kinds.ts";

export const SCHEMAS_FOLDER: URL = new URL("../rules/schemas/", import.meta.url);

/** Each schema, by its file's name. */
export async function editorSchemas(): Promise<Map<string, object>> {
  const schemas = new Map<string, object>();
  for (const [name, load] of Object.entries(ruleKinds)) {
    const { default: kind } = await load();
    if (kind.userRules !== "none") schemas.set(`${name}.json`, jsonSchemaOf(kind));
  }
  return schemas;
}

if (import.meta.main) {
  Deno.mkdirSync(SCHEMAS_FOLDER, { recursive: true });
  for (const [file, schema] of await editorSchemas()) {
    Deno.writeTextFileSync(new URL(file, SCHEMAS_FOLDER), `${JSON.stringify(schema, null, 2)}\n`);
  }
  new Deno.Command(Deno.execPath(), { args: ["fmt", "--quiet"], cwd: SCHEMAS_FOLDER }).outputSync();
}
