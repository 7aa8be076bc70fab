// Every kind of rule at once, for listing, testing and explaining them.
import * as z from "zod";
import { Problem } from "../../base/problem.ts";
import { ruleKey, strayRuleFiles } from "../../formats/rules/files.ts";
import type { RuleKind } from "../../formats/rules/kind.ts";
import { type LoadedRule, loadRules, type RuleError, USER_RULES_FOLDER } from "../../formats/rules/mod.ts";
import { ruleKinds } from "./kinds.ts";

export interface CatalogEntry {
  kindName: string;
  kind: RuleKind;
  loaded: LoadedRule<unknown>;
}

export interface Catalog {
  entries: CatalogEntry[];
  errors: RuleError[];
}

async function loadEveryKind(root: string): Promise<Catalog> {
  const folder = `${root}/${USER_RULES_FOLDER}`;
  const entries: CatalogEntry[] = [];
  const errors: RuleError[] = [];
  for (const [kindName, load] of Object.entries(ruleKinds)) {
    const { default: kind } = await load();
    const found = kind.userRules === "none"
      ? loadRules(kindName, kind.schema)
      : loadRules(kindName, kind.schema, folder, kind.userRules);
    entries.push(...found.rules.map((loaded) => ({ kindName, kind, loaded })));
    errors.push(...found.errors);
  }
  errors.push(...strayRuleFiles(root));
  const distinctErrors = new Map(errors.map((error) => [JSON.stringify(error), error]));
  return { entries, errors: [...distinctErrors.values()] };
}

function isNamed({ kindName, loaded: { id } }: CatalogEntry, name: string): boolean {
  return [kindName, id, `${kindName}/${id}`].some((known) => ruleKey(known) === ruleKey(name));
}

/** The built-in rules and those under `root`. Each of `names` is a kind, an id or `kind/id`; none means all. */
export async function loadCatalog(root: string, names: string[] = []): Promise<Catalog> {
  const { entries, errors } = await loadEveryKind(root);
  if (names.length === 0) return { entries, errors };
  const unknown = names.find((name) => !entries.some((entry) => isNamed(entry, name)));
  // The rule asked for may be in one of the broken files, which are then the answer.
  if (unknown !== undefined && errors.length === 0) {
    throw new Problem(
      "not_found",
      `No rule or kind of rule is called ${unknown}.`,
      "Run `cabecao rules list` for the names. To use another folder's rules, add --dir FOLDER.",
    );
  }
  return { entries: entries.filter((entry) => names.some((name) => isNamed(entry, name))), errors };
}

/** What an editor needs to complete and check a rule file. */
export function jsonSchemaOf(kind: RuleKind): Record<string, unknown> {
  const schema = z.toJSONSchema(kind.schema, { target: "draft-7", io: "input", unrepresentable: "any" });
  // A file that changes a built-in gives only the keys that differ.
  if (kind.userRules === "override") delete schema.required;
  return { ...schema, title: kind.summary };
}
