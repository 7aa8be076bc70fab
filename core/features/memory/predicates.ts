import { embeddedRules } from "../../formats/rules/embedded.ts";

interface ContradictionRule {
  where?: { not?: { predicate?: string[] } };
}

/** The list lives in the lint rule, so that `remember` and `lint` cannot disagree on what a contradiction is. */
export function takesSeveralValues(predicate: string): boolean {
  const rule = embeddedRules("lint").find(({ id }) => id === "fact_contradiction")?.data as
    | ContradictionRule
    | undefined;
  return rule?.where?.not?.predicate?.includes(predicate) ?? false;
}
