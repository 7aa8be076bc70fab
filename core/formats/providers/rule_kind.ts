import type { ExampleResult, RuleKind } from "../rules/kind.ts";
import type { LoadedRule } from "../rules/mod.ts";
import { type Provider, providerSchema, readReply } from "./provider.ts";

function test({ rule }: LoadedRule<Provider>): ExampleResult[] {
  return (["pass", "fail"] as const).flatMap((list) =>
    (rule.examples?.[list] ?? []).map(({ reply, expect }, index) => {
      const read = readReply(rule, reply);
      const found = "fault" in read ? read.fault : read;
      const wanted = typeof expect === "string" || "fault" in read ? expect : { ...read, ...expect };
      const holds = JSON.stringify(found) === JSON.stringify(wanted);
      return { at: ["examples", list, index], failure: holds ? undefined : `It reads as ${JSON.stringify(found)}.` };
    })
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
