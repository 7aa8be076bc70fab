/** Brings in what other programs' agents remembered, as one operation. */
import { Problem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import type { Context } from "../../change/context.ts";
import type { Plan } from "../../change/plan.ts";
import { redactName } from "../../formats/secrets/mod.ts";
import { type Item, type Omission, versionOf } from "./_item.ts";
import { readMemoryServer } from "./_memory_server.ts";
import { type OnProgress, planItems } from "./_plan.ts";
import { mergeContents, readSource } from "./_sources.ts";

export interface Imported {
  created: number;
  updated: number;
  /** Brought in by an earlier import. */
  unchanged: number;
  scopes: string[];
  skipped: Omission[];
  skipped_total: number;
  ignored: Omission[];
  ignored_total: number;
}

const MAX_ITEMS = 20_000;
const MAX_LISTED = 200;

/** One item a key. Two files may each know something of one entity, but two texts of one memory conflict. */
function mergeDuplicates(items: Item[], skipped: Omission[]): Item[] {
  return [...Map.groupBy(items, ({ key }) => key).values()].map((duplicates) => {
    const [first] = duplicates;
    if (first.type === "entity") {
      return {
        ...first,
        parts: duplicates.flatMap(({ parts }) => parts),
        outside: duplicates.some(({ outside }) => outside),
      };
    }
    for (const { place } of duplicates.filter((item) => versionOf(item) !== versionOf(first))) {
      skipped.push({ place, reason: "differs from a copy of the same memory in a path named earlier" });
    }
    return first;
  });
}

function listOmissions(omissions: Omission[]): Omission[] {
  return omissions.slice(0, MAX_LISTED).map(({ place, reason }) => ({ place: redactName(place), reason }));
}

export function describeImport({ created, updated, unchanged, scopes }: Imported, verb: string): string {
  const lines: string[] = [];
  if (created + updated === 0) lines.push("Nothing new to import.");
  if (created > 0) lines.push(`${verb} ${plural(created, "note")}.`);
  if (updated > 0) lines.push(`${verb} new observations into ${plural(updated, "earlier note")}.`);
  if (unchanged > 0) lines.push(`${plural(unchanged, "item")} came in before.`);
  if (created > 0 && scopes.some((scope) => scope !== "global")) lines.push(`Scopes: ${scopes.join(", ")}`);
  return lines.join("\n");
}

export interface ImportRequest {
  paths: string[];
  scope?: string;
  /** The text that the path `-` stands for. */
  piped: string;
  onProgress: OnProgress;
}

export async function planImport(request: ImportRequest, context: Context): Promise<Plan<Imported>> {
  const { paths, scope, piped, onProgress } = request;
  const contents = mergeContents(
    paths.map((path) => path === "-" ? readMemoryServer("stdin", piped) : readSource(context, path)),
  );
  const items = mergeDuplicates(contents.items, contents.skipped)
    .map((item) => scope ? { ...item, properties: { ...item.properties, scope } } : item);
  if (items.length > MAX_ITEMS) {
    const message = `That is ${plural(items.length, "item")}, and one import takes ${MAX_ITEMS.toLocaleString("en")}.`;
    throw new Problem("too_large", message, "Import it in parts.");
  }
  const { changes, lines, unchanged, skipped } = await planItems(context, items, onProgress);
  if (changes.length > 0) onProgress(`Checking and saving ${plural(changes.length, "note")}`);
  const updated = changes.filter(({ before }) => before).length;
  const allSkipped = [...contents.skipped, ...skipped];
  const scopes = new Set(items.map(({ properties }) => String(properties.scope ?? "global")));
  const result: Imported = {
    created: changes.length - updated,
    updated,
    unchanged,
    scopes: [...scopes].slice(0, MAX_LISTED).map((scope) => redactName(scope)),
    skipped: listOmissions(allSkipped),
    skipped_total: allSkipped.length,
    ignored: listOmissions(contents.ignored),
    ignored_total: contents.ignored.length,
  };
  return { changes, lines, result };
}
