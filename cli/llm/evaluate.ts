import { Problem } from "../../core/base/problem.ts";
import { plural } from "../../core/base/style.ts";
import { judgeAnswer, parseCases, type Verdict } from "../../core/features/ask/evaluation.ts";
import ask from "../../core/operations/ask.ts";
import { perform } from "../../core/operations/runner/perform.ts";
import type { Cli, Outcome } from "../command.ts";
import { EXIT } from "../output.ts";

/** `eval --answers`: asks each question in turn, under the same caps as any other. */
export async function evaluateAnswers(text: string, file: string, cli: Cli): Promise<Outcome> {
  const { brain, caller, style, progress } = cli;
  const cases = parseCases(text, file);
  const counts: Record<Verdict, number> = { right: 0, wrong: 0, missed: 0, unavailable: 0 };
  const usage = { input: 0, output: 0 };
  const results = [];
  for (const testCase of cases) {
    progress("Asking", results.length, cases.length);
    const answer = await perform(ask, { question: testCase.query }, { brain, caller });
    if (answer.reason === "off") throw new Problem("unavailable", "No provider is on.", "Run `cabecao llm on`.");
    const verdict = judgeAnswer(testCase, answer);
    counts[verdict]++;
    usage.input += answer.usage?.input ?? 0;
    usage.output += answer.usage?.output ?? 0;
    const { status, dropped_claims, provider_error, notice } = answer;
    results.push({
      query: testCase.query,
      verdict,
      status,
      answer: answer.answer,
      dropped_claims,
      notice: provider_error ?? notice,
    });
  }
  const tally = Object.entries(counts).map(([verdict, count]) => `${count} ${verdict}`);
  const lines = [
    style.bold(`${plural(cases.length, "question")}: ${tally.join(", ")}`),
    `${usage.input.toLocaleString("en")} tokens in, ${usage.output.toLocaleString("en")} out.`,
    ...results.filter(({ verdict }) => verdict !== "right")
      .map(({ query, verdict, answer, notice }) => `\n${style.yellow(verdict)}  ${query}\n  ${answer ?? notice}`),
  ];
  return {
    data: { questions: cases.length, ...counts, usage, results },
    text: lines.join("\n"),
    exitCode: counts.unavailable > 0 ? EXIT.failed : EXIT.done,
  };
}
