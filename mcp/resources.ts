// @ts-types="@modelcontextprotocol/sdk/types"
import type { Resource, ResourceTemplate, TextResourceContents } from "@modelcontextprotocol/sdk/types.js";
import { Problem } from "../core/base/problem.ts";
import type { Context } from "../core/change/context.ts";
import { GUIDE } from "../core/formats/config/guide.ts";
import { DATA_NOTICE, perform } from "../core/operations/runner/perform.ts";
import { operationModules } from "../core/operations/runner/registry.ts";
import type { NoteSummary } from "../core/store/index/types.ts";

const mimeType = "text/markdown";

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

/** Resources go through the operations, so the same checks, bounds, audit line and influence marks apply. */
async function call<Result>(name: string, input: Record<string, unknown>, context: Context): Promise<Result> {
  return await perform((await operationModules[name]()).default, input, context) as Result;
}

function marksOf({ origin, trust, edited_by }: NoteSummary): string {
  return `origin: ${origin}, trust: ${trust}${edited_by ? `, edited_by: ${edited_by}` : ""}`;
}

async function catalog(context: Context): Promise<string> {
  const { notes, total } = await call<{ notes: NoteSummary[]; total: number }>("list", { limit: 100 }, context);
  const lines = notes.map((note) => `- ${note.path}: ${note.title} (${marksOf(note)})`);
  return [`> ${DATA_NOTICE}`, "", `${notes.length} of ${total} notes. The list tool pages through all.`, "", ...lines]
    .join("\n");
}

async function page(encoded: string, context: Context): Promise<string> {
  // Unlike decodeURIComponent, this takes a bare % in a name as it is.
  const path = encoded.replace(
    /(%[0-9a-f]{2})+/gi,
    (run) => new TextDecoder().decode(Uint8Array.fromHex(run.replaceAll("%", ""))),
  );
  type Page = { note: NoteSummary & { content: string }; next_offset?: number };
  const { note, next_offset } = await call<Page>("read", { path }, context);
  const more = next_offset ? `\n\n> Truncated. The read tool gives the rest, with offset ${next_offset}.` : "";
  return `> ${DATA_NOTICE}\n> ${note.path} (${marksOf(note)})\n\n${note.content}${more}`;
}

export async function readResource(uri: string, context: Context): Promise<TextResourceContents> {
  if (uri === "cabecao://schema") return { uri, mimeType, text: GUIDE };
  if (uri === "cabecao://index") return { uri, mimeType, text: await catalog(context) };
  const path = uri.match(/^cabecao:\/\/page\/(.+)$/s)?.[1];
  if (!path) throw new Problem("not_found", "There is no such resource.", "List the resources.");
  return { uri, mimeType, text: await page(path, context) };
}
