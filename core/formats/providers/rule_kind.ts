import type { ExampleResult, RuleKind } from "../rules/kind.ts";
import type { LoadedRule } from "../rules/mod.ts";
import { type Provider, providerSchema, readReply } from "./provider.ts";

/** `expected` is the name of a fault, or the parts of the reply that the example cares about. */
function exampleFailure(provider: Provider, reply: unknown, expected: string | object): string | undefined {
  const read = readReply(provider, reply);
  if ("fault" in read) return read.fault === expected ? undefined : `It reads as ${JSON.stringify(read.fault)}.`;
  const matches = typeof expected === "object" && JSON.stringify(read) === JSON.stringify({ ...read, ...expected });
  return matches ? undefined : `It reads as ${JSON.stringify(read)}.`;
}

function test({ rule }: LoadedRule<Provider>): ExampleResult[] {
  return (["pass", "fail"] as const).flatMap((list) =>
    (rule.examples?.[list] ?? []).map(({ reply, expect }, index) => ({
      at: ["examples", list, index],
      failure: exampleFailure(rule, reply, expect),
    }))
  );
}

export const providerRules: RuleKind<Provider> = {
  summary: "Model providers that `llm on` offers",
  schema: providerSchema,
  // The user's own are in this machine's settings folder: a pulled commit must not be able to reroute a key.
  userRules: "none",
  describe: (rule: Provider): string => rule.summary ?? rule.request?.url ?? "A program",
  test,
};
