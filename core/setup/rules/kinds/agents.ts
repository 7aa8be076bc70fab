import { type AgentRule, agentRuleSchema } from "../../../features/consolidate/agent_schema.ts";
import { agentRefusal, passedVariables } from "../../../features/consolidate/agents.ts";
import type { ExampleResult, RuleKind } from "../../../formats/rules/kind.ts";

function testAgent(agent: AgentRule): ExampleResult[] {
  const { pass = [], fail = [] } = agent.examples;
  const failureOf = ({ env, passed }: typeof pass[number]): string | undefined => {
    if ("refused" in agent || agentRefusal(agent, env)) return "The agent is refused here, and should run.";
    const found = Object.keys(passedVariables(agent, env)).sort().join(", ");
    return found === passed.toSorted().join(", ") ? undefined : `The variables that reach it are: ${found}.`;
  };
  return [
    ...pass.map((example, at) => ({ at: ["examples", "pass", at], failure: failureOf(example) })),
    ...fail.map(({ env }, at) => ({
      at: ["examples", "fail", at],
      failure: agentRefusal(agent, env) ? undefined : "The agent runs here, and should be refused.",
    })),
  ];
}

export default {
  summary: "Agent programs, and how `consolidate --run` restricts them",
  schema: agentRuleSchema,
  userRules: "none",
  describe: (agent: AgentRule): string =>
    "refused" in agent ? `refused: ${agent.refused}` : `${agent.name}, started as ${agent.program}`,
  test: ({ rule }): ExampleResult[] => testAgent(rule),
} satisfies RuleKind<AgentRule>;
