/** Brings in what other programs' agents remembered, as one operation. */
import { Problem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import type { Context } from "../../change/context.ts";
import type { Plan } from "../../change/plan.ts";
import { redactName } from "../../formats/secrets/mod.ts";
import { type Item, type Omission, versionOf } from "./_item.ts";
import { readMemoryServer } from "./_memory_server.ts";
import { type OnProgress, planItems } from "./_plan.ts";
import { joined, readSource } from "./_sources.ts";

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

const MOST_ITEMS = 20_000;
const MOST_NAMED = 200;

/** One item a key. Two files may each know something of one entity, but two texts of one memory are rivals. */
function distinct(items: Item[], skipped: Omission[]): Item[] {
  return [...Map.groupBy(items, ({ key }) => key).values()].map((same) => {
    const [first] = same;
    if (first.type === "entity") {
      return { ...first, parts: same.flatMap(({ parts }) => parts), outside: same.some(({ outside }) => outside) };
    }
    for (const { place } of same.filter((item) => versionOf(item) !== versionOf(first))) {
      skipped.push({ place, reason: "differs from a copy of the same memory in a path named earlier" });
    }
    return first;
  });
}

function named(omissions: Omission[]): Omission[] {
  return omissions.slice(0, MOST_NAMED).map(({ place, reason }) => ({ place: redactName(place), reason }));
}

export function describeImport({ created, updated, unchanged, scopes }: Imported, verb: string): string {
  return [
    created + updated === 0 && "Nothing new to import.",
    created > 0 && `${verb} ${plural(created, "note")}.`,
    updated > 0 && `${verb} new observations into ${plural(updated, "earlier note")}.`,
    unchanged > 0 && `${plural(unchanged, "item")} came in before.`,
    created > 0 && scopes.some((scope) => scope !== "global") && `Scopes: ${scopes.join(", ")}`,
  ].filter(Boolean).join("\n");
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
  const reading = joined(
    paths.map((path) => path === "-" ? readMemoryServer("stdin", piped) : readSource(context, path)),
  );
  const items = distinct(reading.items, reading.skipped)
    .map((item) => scope ? { ...item, properties: { ...item.properties, scope } } : item);
  if (items.length > MOST_ITEMS) {
    const [found, most] = [plural(items.length, "item"), MOST_ITEMS.toLocaleString("en")];
    throw new Problem("too_large", `That is ${found}, and one import takes ${most}.`, "Import it in parts.");
  }
  const { changes, lines, unchanged, skipped } = await planItems(context, items, onProgress);
  if (changes.length > 0) onProgress(`Checking and saving ${plural(changes.length, "note")}`);
  const updated = changes.filter(({ before }) => before).length;
  const allSkipped = [...reading.skipped, ...skipped];
  const result: Imported = {
    created: changes.length - updated,
    updated,
    unchanged,
    scopes: [...new Set(items.map(({ properties }) => String(properties.scope ?? "global")))]
      .slice(0, MOST_NAMED).map((scope) => redactName(scope)),
    skipped: named(allSkipped),
    skipped_total: allSkipped.length,
    ignored: named(reading.ignored),
    ignored_total: reading.ignored.length,
  };
  return { changes, lines, result };
}
