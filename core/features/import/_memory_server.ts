// The reference MCP memory server keeps one JSON object a line: an entity with observations, or a relation.
import * as z from "zod";
import { parseJson } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { oneLine } from "../../base/text.ts";
import type { Item, Omission, SourceContents } from "./_item.ts";

const MAX_NAME_LENGTH = 1_000;
/** Two names and a verb. */
const MAX_FACT_TITLE_LENGTH = 3 * MAX_NAME_LENGTH;

const nameSchema = z.string().normalize().trim().min(1).max(MAX_NAME_LENGTH);
const entitySchema = z.object({
  type: z.literal("entity"),
  name: nameSchema,
  entityType: z.string().max(MAX_NAME_LENGTH).nullish(),
  observations: z.array(z.string()).nullish(),
});
const relationSchema = z.object({
  type: z.literal("relation"),
  from: nameSchema,
  to: nameSchema,
  relationType: nameSchema,
});
const recordSchema = z.discriminatedUnion("type", [entitySchema, relationSchema]);

type Entity = z.output<typeof entitySchema>;
type Relation = z.output<typeof relationSchema>;

function entityKey(name: string): string {
  return JSON.stringify(["entity", name]);
}

/** An observation of several lines stays inside its list item. */
function bullet(observation: string): string {
  return `- ${observation.trim().replace(/\r\n?|\n/g, "\n  ")}`;
}

function entityItem(place: string, { name, entityType, observations }: Omit<Entity, "type">): Item {
  return {
    place,
    format: "mcp-memory",
    key: entityKey(name),
    type: "entity",
    title: oneLine(name, MAX_NAME_LENGTH),
    properties: { entity_type: oneLine(entityType ?? "", MAX_NAME_LENGTH) || undefined },
    parts: (observations ?? []).filter((text) => text.trim() !== "").map(bullet),
  };
}

/** `worksAt` and `works at` both give `works_at`. A predicate starts with a letter. */
function predicateOf(relationType: string): string {
  const words = relationType.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ").toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const startsWithLetter = /^\p{L}/u.test(words[0] ?? "");
  return (startsWithLetter ? words : ["related", ...words]).join("_");
}

function factItem(place: string, { from, to, relationType }: Relation): Item {
  const verb = oneLine(relationType.replaceAll("_", " "), MAX_NAME_LENGTH);
  const title = oneLine(`${from} ${verb} ${to}`, MAX_FACT_TITLE_LENGTH);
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
        return target ? `[[${target}${label}]]` : oneLine(name, MAX_NAME_LENGTH);
      };
      const labelled = (name: string): string => {
        const label = oneLine(name.replace(/[[\]|]|%%/g, " "), MAX_NAME_LENGTH);
        return link(name, `|${label}`);
      };
      return {
        properties: { subject: link(from), predicate: predicateOf(relationType), object: link(to) },
        body: `${labelled(from)} ${verb} ${labelled(to)}.`,
      };
    },
  };
}

/** A record, or why the line is none. */
function parseLine(line: string): Entity | Relation | string {
  const value = parseJson(line);
  if (value === undefined) return "is not valid JSON";
  const parsed = recordSchema.safeParse(value);
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0].path[0] ?? "type";
  return field === "type" ? "is neither an entity nor a relation" : `has no valid "${String(field)}"`;
}

/** An entity that comes twice keeps the observations of both. */
function addEntity(entities: Map<string, Item>, item: Item): void {
  const earlier = entities.get(item.key);
  if (!earlier) entities.set(item.key, item);
  else for (const part of item.parts) earlier.parts.push(part);
}

export function readMemoryServer(file: string, text: string): SourceContents {
  const entities = new Map<string, Item>();
  const relations: { place: string; relation: Relation }[] = [];
  const skipped: Omission[] = [];
  for (const [at, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    const place = `${file}:${at + 1}`;
    const record = parseLine(line);
    if (typeof record === "string") skipped.push({ place, reason: record });
    else if (record.type === "entity") addEntity(entities, entityItem(place, record));
    else relations.push({ place, relation: record });
  }
  if (entities.size + relations.length === 0 && skipped.length > 0) {
    throw new Problem(
      "invalid_argument",
      `${file} holds no entity and no relation: ${skipped[0].place} ${skipped[0].reason}.`,
      "Name the memory server's memory.jsonl, or a memory folder of Claude Code's. For a document, use `ingest`.",
    );
  }
  // The server lets a relation name an entity that it does not have.
  for (const { place, relation } of relations) {
    addEntity(entities, entityItem(place, { name: relation.from }));
    addEntity(entities, entityItem(place, { name: relation.to }));
  }
  const facts = relations.map(({ place, relation }) => factItem(place, relation));
  return { items: [...entities.values(), ...facts], skipped, ignored: [] };
}
