import { Problem } from "../../core/base/problem.ts";
import { plural } from "../../core/base/style.ts";
import { setConfigSection } from "../../core/change/write/set_section.ts";
import { exclusionTest, type Policy, readPolicy } from "../../core/formats/config/llm_policy.ts";
import type { Args } from "../args.ts";
import type { Cli, Outcome } from "../command.ts";
import { renderRows } from "./status.ts";

const EXCLUSION_FLAGS = ["exclude-paths", "exclude-types", "exclude-trust"];
const MEANINGS: Record<Policy["allow"], string> = {
  any: "any provider that you turn on",
  agent: "only an agent's own program, such as claude-code",
  none: "no provider",
};

/** Lists only grow, unless `--reset` empties them first: a second exclusion must not lift the first. */
function policyWithFlags(args: Args, section: unknown): Policy {
  const before = readPolicy(args.flag("reset") ? undefined : section);
  if ("fault" in before) {
    const next = "Correct it in .cabecao.json, or start anew with `cabecao llm policy --reset`.";
    throw new Problem("invalid_config", `The policy is not valid, so nothing is sent. ${before.fault}.`, next);
  }
  // A path may hold a comma or a capital, so only types and levels are split and lowered.
  const words = (flag: string): string[] => args.list(flag).flatMap((item) => item.toLowerCase().split(","));
  const after = readPolicy({
    allow: args.text("allow") ?? before.allow,
    exclude_paths: [...new Set([...before.exclude_paths, ...args.list("exclude-paths")])],
    exclude_types: [...new Set([...before.exclude_types, ...words("exclude-types")])],
    exclude_trust: [...new Set([...before.exclude_trust, ...words("exclude-trust")])],
  });
  if ("fault" in after) throw new Problem("usage", `${after.fault}.`, "See `cabecao llm policy --help`.");
  return after;
}

export async function policy(args: Args, { brain, style }: Cli): Promise<Outcome> {
  const policy = policyWithFlags(args, brain.config.llm_policy);
  const isChange = ["allow", "reset", ...EXCLUSION_FLAGS].some((flag) => args.has(flag));
  const { op, commit } = isChange ? await setConfigSection(brain, "llm_policy", policy) : {};
  const index = await brain.index();
  const notes = index.notes({});
  const excluded = notes.filter(exclusionTest(policy)).length;
  const noExclusions: Policy = { ...policy, exclude_paths: [], exclude_types: [], exclude_trust: [] };
  /** An exclusion that matches no note is likely a typo. */
  const unmatched = (key: "exclude_paths" | "exclude_types"): string[] =>
    policy[key].filter((exclusion) => !notes.some(exclusionTest({ ...noExclusions, [key]: [exclusion] })));
  const text = [
    renderRows([
      ["Allow", `${policy.allow}: ${MEANINGS[policy.allow]}`],
      ["Not paths", policy.exclude_paths.join(", ") || "none"],
      ["Not types", policy.exclude_types.join(", ") || "none"],
      ["Not trust", policy.exclude_trust.join(", ") || "none"],
    ], style),
    `It excludes ${excluded} of ${plural(notes.length, "note")}. Private notes never leave, whatever it says.`,
    ...unmatched("exclude_paths").map((glob) =>
      style.yellow(`No note lies in ${glob}. Paths start at the brain's root.`)
    ),
    ...unmatched("exclude_types").map((type) => style.yellow(`No note has the type ${type}.`)),
  ].join("\n");
  return { data: { policy, excluded_notes: excluded, changed: op !== undefined, op, commit }, text };
}
