import { plural } from "../../core/base/style.ts";
import type { Command } from "../command.ts";
import { joinLines } from "../lines.ts";

const MAX_PROBLEMS = 50;

export default {
  name: "reindex",
  summary: "Bring the search index up to date now.",
  details: "Every command does this by itself. Run it to have a large brain's first index done ahead of time.",
  group: "Check",
  profile: "search",
  options: [{ name: "full", description: "Read every note again, changed or not" }],
  examples: ["cabecao reindex", "cabecao reindex --full"],
  async run(args, { brain, style }) {
    const started = performance.now();
    const full = args.flag("full");
    const index = await brain.index();
    if (full && !index.isNew) await index.rebuild();
    const notes = index.count({ includeArchived: true });
    const problems = index.problems();
    const shown = problems.slice(0, MAX_PROBLEMS);
    const ms = Math.round(performance.now() - started);
    const more = problems.length - shown.length;
    return {
      data: { notes, full, duration_ms: ms, problems: shown, truncated: more > 0 },
      text: joinLines([
        `The index holds ${plural(notes, "note")} (${(ms / 1000).toFixed(1)} s).`,
        ...shown.map(({ path, message }) => `${style.yellow(path)}: ${message}`),
        more > 0 && style.dim(`${more} more; see \`cabecao lint\`.`),
      ]),
    };
  },
} satisfies Command;
