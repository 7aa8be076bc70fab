// The reference MCP memory server keeps one JSON object a line: an entity with observations, or a relation.
import * as z from "zod";
import { Problem } from "../../base/problem.ts";
import { oneLine } from "../../base/text.ts";
import type { Item, Reading } from "./_item.ts";

const name = z.string().normalize().trim().min(1).max(1_000);
const entity = z.object({
  type: z.literal("entity"),
  name,
  entityType: z.string().max(1_000).nullish(),
  observations: z.array(z.string()).nullish(),
});
const relation = z.object({ type: z.literal("relation"), from: name, to: name, relationType: name });
const record = z.discriminatedUnion("type", [entity, relation]);

const entityKey = (name: string): string => JSON.stringify(["entity", name]);

/** An observation of several lines stays inside its list item. */
function bullet(observation: string): string {
  return `- ${observation.trim().replace(/\r\n?|\n/g, "\n  ")}`;
}

function entityItem(place: string, { name, entityType, observations }: Omit<z.output<typeof entity>, "type">): Item {
  return {
    place,
    format: "mcp-memory",
    key: entityKey(name),
    type: "entity",
    title: oneLine(name, 1_000),
    properties: { entity_type: oneLine(entityType ?? "", 1_000) || undefined },
    parts: (observations ?? []).filter((text) => text.trim() !== "").map(bullet),
  };
}

function predicateOf(relationType: string): string {
  const words = relationType.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ").toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return (/^\p{L}/u.test(words[0] ?? "") ? words : ["related", ...words]).join("_");
}

function factItem(place: string, { from, to, relationType }: z.output<typeof relation>): Item {
  const verb = oneLine(relationType.replaceAll("_", " "), 1_000);
  const title = oneLine(`${from} ${verb} ${to}`, 3_000);
  return {
    place,
    format: "mcp-memory",
    key: JSON.stringify(["relation", from, relationType, to]),
    type: "fact",
    title,
    properties: {},
    parts: [title],
    linked(targetOf) {
      const link = (name: string, label = ""): string => {
        const target = targetOf(entityKey(name));
        return target ? `[[${target}${label}]]` : oneLine(name, 1_000);
      };
      const labelled = (name: string): string => link(name, `|${oneLine(name.replace(/[[\]|]|%%/g, " "), 1_000)}`);
      return {
        properties: { subject: link(from), predicate: predicateOf(relationType), object: link(to) },
        body: `${labelled(from)} ${verb} ${labelled(to)}.`,
      };
    },
  };
}

/** A record, or why the line is none. */
function parseLine(line: string): z.output<typeof record> | string {
  try {
    const { data, error } = record.safeParse(JSON.parse(line));
    const field = error?.issues[0].path[0] ?? "type";
    return data ?? (field === "type" ? "is neither an entity nor a relation" : `has no valid "${String(field)}"`);
  } catch {
    return "is not valid JSON";
  }
}

export function readMemoryServer(file: string, text: string): Reading {
  const entities = new Map<string, Item>();
  const relations: [place: string, z.output<typeof relation>][] = [];
  const skipped: Reading["skipped"] = [];
  const addEntity = (item: Item): void => {
    const earlier = entities.get(item.key);
    if (earlier) item.parts.forEach((part) => earlier.parts.push(part));
    else entities.set(item.key, item);
  };
  for (const [at, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    const [place, found] = [`${file}:${at + 1}`, parseLine(line)];
    if (typeof found === "string") skipped.push({ place, reason: found });
    else if (found.type === "entity") addEntity(entityItem(place, found));
    else relations.push([place, found]);
  }
  if (entities.size + relations.length === 0 && skipped.length > 0) {
    throw new Problem(
      "invalid_argument",
      `${file} holds no entity and no relation: ${skipped[0].place} ${skipped[0].reason}.`,
      "Name the memory server's memory.jsonl, or a memory folder of Claude Code's. For a document, use `ingest`.",
    );
  }
  // The server lets a relation name an entity that it does not have.
  for (const [place, { from, to }] of relations) for (const name of [from, to]) addEntity(entityItem(place, { name }));
  const facts = relations.map(([place, found]) => factItem(place, found));
  return { items: [...entities.values(), ...facts], skipped, ignored: [] };
}
