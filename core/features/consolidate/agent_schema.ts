// The format of a file in rules/agents/: an agent program that can run unattended, or one that is refused.
import * as z from "zod";

const variables = z.record(z.string(), z.string());

const examples = z.strictObject({
  pass: z.array(z.strictObject({ env: variables, passed: z.array(z.string()) })).optional()
    .describe("Environments in which it may run, and the variables of each that reach it."),
  fail: z.array(z.strictObject({ env: variables })).optional().describe("Environments in which it is refused."),
});

const runnable = z.strictObject({
  name: z.string(),
  program: z.string().describe("Looked for on PATH."),
  package: z.string().describe("The npm package that installs it."),
  args: z.array(z.union([z.string(), z.array(z.string())]))
    .describe("A list is a flag with its value, left out when a placeholder in it has none."),
  keys: z.array(z.string()).describe("Variables that hold its credentials: passed on, and blanked in the log."),
  needs_key: z.string().optional().describe("Why it is refused when none of `keys` is set."),
  variables: z.array(z.string()).optional().describe("Other variables that are passed on."),
  set: variables.optional(),
  login: z.strictObject({ file: z.string(), folder: z.string(), folder_variable: z.string() }).optional()
    .describe("The one file in the home folder that the container lets it use."),
  examples,
});

const refused = z.strictObject({ name: z.string(), refused: z.string().describe("The reason."), examples });

export const agentRuleSchema = z.union([runnable, refused]);
export type AgentRule = z.output<typeof agentRuleSchema>;
export type RunnableAgent = z.output<typeof runnable>;
