import * as z from "zod";
import { ignoredAmong } from "../../base/git/ignored.ts";
import { reasonToKeep } from "../../change/edit/relink.ts";
import { findFixes } from "../../features/lint/fix.ts";
import { brainTarget, type LintOptions } from "../../features/lint/mod.ts";
import { renderFixes } from "../../features/lint/render.ts";
import { type Operation, writeOperation } from "../runner/define.ts";

/** What `lint --fix` runs in a brain. */
export function lintFixOperation(options: LintOptions): Operation {
  return writeOperation({
    name: "lint_fix",
    summary: "Mend the findings that have one right answer.",
    effect: "write",
    destructive: false,
    input: z.object({}),
    examples: [],
    async plan(_input, { brain }) {
      const found = await findFixes(brainTarget(brain), options);
      // As in a move, a note that git does not keep is never rewritten.
      const inRepository = found.filter(({ change }) => !reasonToKeep(brain.root, change.path, true));
      const ignored = await ignoredAmong(brain.git, inRepository.map(({ change }) => change.path));
      const kept = inRepository.filter(({ change }) => !ignored.has(change.path));
      return {
        changes: kept.map(({ change }) => change),
        lines: kept.map(({ change }) => `mend links in ${change.path}`),
        result: { fixed: kept.flatMap(({ fixes }) => fixes) },
      };
    },
    render: ({ fixed }) => renderFixes(fixed),
  });
}
