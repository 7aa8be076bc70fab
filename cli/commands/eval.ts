import { Problem } from "../../core/base/problem.ts";
import { plural, type Style } from "../../core/base/style.ts";
import { meaningOf } from "../../core/features/embeddings/mod.ts";
import { JUDGED_HITS, meanScores, parseQuestions, scoreRanking } from "../../core/store/search/evaluation.ts";
import { search } from "../../core/store/search/mod.ts";
import type { Cli, Command, Outcome } from "../command.ts";
import { joinLines } from "../lines.ts";
import { readAllText } from "../operation_input.ts";
import { requireUser } from "../run.ts";

const MAX_LISTED = 20;

async function readQueries(name: string, path: string): Promise<string> {
  // Missing or unreadable, the user's next step is the same.
  const file = await Deno.open(path).catch(() => undefined);
  if (file?.statSync().isDirectory === false) return await readAllText(file.readable, name);
  throw new Problem("not_found", `There is no file ${name} to read.`, "Name a file with one JSON object a line.");
}

function renderScores({ queries, recall_at_5, mrr_at_10, ndcg_at_10 }: ReturnType<typeof meanScores>): string {
  return `${plural(queries, "query", "queries")}: recall@5 ${recall_at_5.toFixed(3)}, ` +
    `MRR@10 ${mrr_at_10.toFixed(3)}, nDCG@10 ${ndcg_at_10.toFixed(3)}`;
}

function renderList(heading: string, items: string[], style: Style): string[] {
  if (items.length === 0) return [];
  const shown = items.slice(0, MAX_LISTED).map((item) => `  ${item}`);
  return ["", style.yellow(`${heading} (${items.length}):`), ...shown];
}

async function evaluateSearch(queries: string, file: string, { brain, style, progress }: Cli): Promise<Outcome> {
  const questions = parseQuestions(queries, file);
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

  const overall = meanScores(results);
  const byKind = Map.groupBy(results.filter(({ kind }) => kind), ({ kind }) => kind);
  const kinds = [...byKind].map(([kind, group]) => ({ kind, ...meanScores(group) }));
  const missed = results.filter((result) => result.mrr_at_10 === 0).map(({ query }) => query);
  const expectedPaths = new Set(questions.flatMap(({ expected }) => expected));
  const unknown = [...expectedPaths].filter((path) => !index.note(path));
  const text = joinLines([
    notice !== undefined && style.yellow(notice),
    style.bold(renderScores(overall)),
    ...kinds.map((scores) => `  ${scores.kind}, ${renderScores(scores)}`),
    ...renderList("Found nothing expected", missed, style),
    ...renderList("Expected, but not notes of this brain", unknown, style),
  ]);
  return { data: { ...overall, kinds, missed, unknown_paths: unknown, notice }, text };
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
    const name = args.text("file")!;
    const [path] = cli.paths.file;
    if (!args.flag("answers")) return await evaluateSearch(await readQueries(name, path), name, cli);
    requireUser(cli, "cabecao eval --answers");
    const { evaluateAnswers } = await import("../llm/evaluate.ts");
    return await evaluateAnswers(await readQueries(name, path), name, cli);
  },
} satisfies Command;
