import { embeddedRules } from "../../formats/rules/embedded.ts";

/** The shape of the built-in lint rule, which `rules test` checks. */
interface ContradictionRule {
  where: { not: { predicate: string[] } };
}

/** The list lives in the lint rule, so that `remember` and `lint` cannot disagree on what a contradiction is. */
export function isListedAsSeveral(predicate: string): boolean {
  const [rule] = embeddedRules("lint").filter(({ id }) => id === "fact_contradiction");
  return (rule.data as ContradictionRule).where.not.predicate.includes(predicate);
}
