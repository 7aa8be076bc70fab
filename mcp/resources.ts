// @ts-types="@modelcontextprotocol/sdk/types"
import type { Resource, ResourceTemplate, TextResourceContents } from "@modelcontextprotocol/sdk/types.js";
import { Problem } from "../core/base/problem.ts";
import type { Context } from "../core/change/context.ts";
import { GUIDE } from "../core/formats/config/guide.ts";
import { perform } from "../core/operations/runner/perform.ts";
import type { NoteSummary } from "../core/store/index/types.ts";
import { DATA_NOTICE } from "../core/features/lines/mod.ts";

const mimeType = "text/markdown";
const MAX_INDEX_NOTES = 100;

export const RESOURCES: Resource[] = [
  {
    uri: "cabecao://schema",
    name: "schema",
    description: "The brain's folders, properties and ways of working",
    mimeType,
  },
  { uri: "cabecao://index", name: "index", description: "The most recent notes", mimeType },
];

export const TEMPLATES: ResourceTemplate[] = [
  { uriTemplate: "cabecao://page/{path}", name: "page", description: "One note, by its path", mimeType },
];

function describeProvenance({ origin, trust, edited_by }: NoteSummary): string {
  return `origin: ${origin}, trust: ${trust}${edited_by ? `, edited_by: ${edited_by}` : ""}`;
}

/** Resources go through the operations, so the same checks, bounds, audit line and influence tracking apply. */
async function indexText(context: Context): Promise<string> {
  const { default: list } = await import("../core/operations/list.ts");
  const { notes = [], total } = await perform(list, { limit: MAX_INDEX_NOTES }, context);
  const lines = notes.map((note) => `- ${note.path}: ${note.title} (${describeProvenance(note)})`);
  const count = `${notes.length} of ${total} notes. The list tool pages through all.`;
  return [`> ${DATA_NOTICE}`, "", count, "", ...lines].join("\n");
}

/** Unlike decodeURIComponent, this takes a bare % in a name as it is. */
function decodePath(encoded: string): string {
  return encoded.replace(/(%[0-9a-f]{2})+/gi, (escapes) => {
    const bytes = Uint8Array.fromHex(escapes.replaceAll("%", ""));
    return new TextDecoder().decode(bytes);
  });
}

async function pageText(encodedPath: string, context: Context): Promise<string> {
  const { default: read } = await import("../core/operations/read.ts");
  const { note, next_offset } = await perform(read, { path: decodePath(encodedPath) }, context);
  const more = next_offset ? `\n\n> Truncated. The read tool gives the rest, with offset ${next_offset}.` : "";
  return `> ${DATA_NOTICE}\n> ${note.path} (${describeProvenance(note)})\n\n${note.content}${more}`;
}

export async function readResource(uri: string, context: Context): Promise<TextResourceContents> {
  if (uri === "cabecao://schema") return { uri, mimeType, text: GUIDE };
  if (uri === "cabecao://index") return { uri, mimeType, text: await indexText(context) };
  const path = uri.match(/^cabecao:\/\/page\/(.+)$/s)?.[1];
  if (!path) throw new Problem("not_found", "There is no such resource.", "List the resources.");
  return { uri, mimeType, text: await pageText(path, context) };
}
