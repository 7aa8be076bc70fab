import { Problem } from "../../core/base/problem.ts";
import { plural } from "../../core/base/style.ts";
import { meaningOf } from "../../core/features/embeddings/mod.ts";
import { JUDGED_HITS, meanScores, parseQuestions, scoreRanking } from "../../core/store/search/evaluation.ts";
import { search } from "../../core/store/search/mod.ts";
import type { Command } from "../command.ts";
import { readAllText } from "../operation_input.ts";
import { requireUser } from "../run.ts";

const MOST_LISTED = 20;

async function readQueries(name: string, path: string): Promise<string> {
  const file = await Deno.open(path).catch(() => undefined);
  if (file?.statSync().isDirectory === false) return await readAllText(file.readable, name);
  throw new Problem("not_found", `There is no file ${name} to read.`, "Name a file with one JSON object a line.");
}

export default {
  name: "eval",
  summary: "Measure how well search finds the notes that you expect.",
  details: 'Each line of the file is {"query": "...", "expected": ["path.md"]}, with an optional "kind" to group by.',
  group: "Check",
  profile: "eval",
  arguments: [{ name: "file", description: "Queries and their expected notes, as JSON Lines", required: true }],
  options: [{ name: "answers", description: "Judge what `ask` answers instead; only for the user" }],
  examples: ["cabecao eval queries.jsonl", "cabecao eval --answers questions.jsonl"],
  async run(args, cli) {
    const { brain, paths, style, progress } = cli;
    const name = args.text("file")!;
    if (args.flag("answers")) {
      requireUser(cli, "cabecao eval --answers");
      const { evaluateAnswers } = await import("../llm/evaluate.ts");
      return await evaluateAnswers(await readQueries(name, paths.file[0]), name, cli);
    }
    const questions = parseQuestions(await readQueries(name, paths.file[0]), name);
    const index = await brain.index();
    const day = brain.today();
    const meaning = await meaningOf(brain);
    let notice: string | undefined;
    const results = await Array.fromAsync(questions, async ({ query, expected, kind }, done) => {
      progress("Searching", done, questions.length);
      const request = { query, limit: JUDGED_HITS, day };
      const found = meaning ? await meaning.search(index, request) : search(index, request);
      notice ??= found.notice;
      return { query, kind, ...scoreRanking(found.hits.map(({ row }) => row.path), expected) };
    });
    const kinds = [...Map.groupBy(results.filter(({ kind }) => kind), ({ kind }) => kind!)]
      .map(([kind, group]) => ({ kind, ...meanScores(group) }));
    const missed = results.filter((result) => result.mrr_at_10 === 0).map(({ query }) => query);
    const unknown = [...new Set(questions.flatMap(({ expected }) => expected))].filter((path) => !index.note(path));
    const all = meanScores(results);

    const line = (label: string, { queries, recall_at_5, mrr_at_10, ndcg_at_10 }: typeof all): string =>
      `${label}${plural(queries, "query", "queries")}: recall@5 ${recall_at_5.toFixed(3)}, ` +
      `MRR@10 ${mrr_at_10.toFixed(3)}, nDCG@10 ${ndcg_at_10.toFixed(3)}`;
    const some = (heading: string, items: string[]): string[] =>
      items.length > 0
        ? ["", style.yellow(`${heading} (${items.length}):`), ...items.slice(0, MOST_LISTED).map((item) => `  ${item}`)]
        : [];
    return {
      data: { ...all, kinds, missed, unknown_paths: unknown, notice },
      text: [
        ...notice ? [style.yellow(notice)] : [],
        style.bold(line("", all)),
        ...kinds.map((scores) => line(`  ${scores.kind}, `, scores)),
        ...some("Found nothing expected", missed),
        ...some("Expected, but not notes of this brain", unknown),
      ].join("\n"),
    };
  },
} satisfies Command;
