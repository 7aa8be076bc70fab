import * as z from "zod";
import { readText } from "../base/files.ts";
import type { Style } from "../base/style.ts";
import type { Context } from "../change/context.ts";
import { CONSENT_FILE } from "../features/ask/layout.ts";
import type { Answer, Omitted } from "../features/ask/mod.ts";
import { day, scope, types } from "../formats/notes/fields.ts";
import { operation } from "./runner/define.ts";
import { limitField } from "./shared/listing.ts";
import { renderProvenance } from "./shared/render.ts";
import { renderHits } from "./shared/render_hits.ts";

const NO_ANSWER_EXIT_CODE = 5;
const CAUSES: Record<keyof Omitted, string> = {
  private: "private",
  unreadable: "unreadable",
  secret: "with a secret",
  control: "control or instruction files",
  policy: "excluded by the policy",
};

/** The sandbox opens this file only once the launcher has found a signed consent in it, for this caller. */
function providerIsOn({ brain, caller }: Context): boolean {
  if (caller.remoteUser !== undefined || caller.jobLimits) return false;
  try {
    const consent: { on?: unknown } = JSON.parse(readText(`${brain.host.configDir}/${CONSENT_FILE}`) ?? "{}");
    return consent.on === true;
  } catch {
    // Usually the sandbox has refused. Whatever the cause, the tool stays unlisted, and a warning would tell an agent
    // about the user's provider.
    return false;
  }
}

export function renderOmitted(omitted: Omitted, style: Style): string | undefined {
  const counts = Object.entries(omitted).filter(([, count]) => count > 0)
    .map(([cause, count]) => `${count} ${CAUSES[cause as keyof Omitted]}`);
  return counts.length > 0 ? style.dim(`Matching notes kept back: ${counts.join(", ")}.`) : undefined;
}

function renderCitation(citation: Answer["citations"][number], style: Style): string {
  const place = style.cyan(`${citation.path}:${citation.line}`);
  const quote = citation.quote.replace(/\s+/g, " ");
  return `[${citation.number}] ${place}  ${renderProvenance(citation, style)}\n    ${quote}`;
}

function renderAnswer({ answer, citations, passages, omitted, notice, provider_error }: Answer, style: Style): string {
  const paragraphs = [answer, citations.map((citation) => renderCitation(citation, style)).join("\n")];
  if (notice) paragraphs.push(style.yellow(provider_error ? `No answer. ${provider_error}` : notice));
  if (answer === null) {
    paragraphs.push(renderHits({ hits: passages, related: [], corrections: [], truncated: false }, style));
  }
  return [...paragraphs, renderOmitted(omitted, style)].filter(Boolean).join("\n\n");
}

export default operation({
  name: "ask",
  summary: "Answer a question from the notes, with checked quotes.",
  effect: "read",
  openWorld: true,
  profile: "ask",
  input: z.object({
    question: z.string().refine((text) => text.trim() !== "", "must not be empty"),
    scope: scope.optional(),
    types: types.optional(),
    as_of: day.optional(),
    limit: limitField(6, 20),
  }),
  positional: ["question"],
  examples: ["cabecao ask why did we choose Postgres", "cabecao ask --show-context why did we choose Postgres"],
  listed: providerIsOn,
  async run(request, context) {
    const { ask } = await import("../features/ask/mod.ts");
    return await ask(request, context);
  },
  render: renderAnswer,
  exitCode: ({ answer }) => answer === null ? NO_ANSWER_EXIT_CODE : 0,
});
