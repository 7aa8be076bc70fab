import { plural } from "../../core/base/style.ts";
import { tryProvider } from "../../core/features/ask/mod.ts";
import type { Command } from "../command.ts";
import { policy } from "../llm/policy.ts";
import { status } from "../llm/status.ts";
import { DEFAULTS, turnOn } from "../llm/turn_on.ts";
import { EXIT } from "../output.ts";

const common = { group: "Models", profile: "llm" } satisfies Partial<Command>;

export default [
  {
    ...common,
    name: "llm",
    summary: "Choose the model that answers `ask`, and what it may see.",
    examples: ["cabecao llm on anthropic", "cabecao llm status"],
    run: (_args, cli) => status(cli),
  },
  {
    ...common,
    name: "llm status",
    summary: "Show whether answers are on. The user also sees the provider and its use.",
    examples: ["cabecao llm status"],
    run: (_args, cli) => status(cli),
  },
  {
    ...common,
    name: "llm on",
    summary: "Show what a provider would get, and turn it on if you agree.",
    details: "What you leave out stays as it was, or is asked for.",
    userOnly: true,
    arguments: [{ name: "provider", description: "One of `cabecao rules list providers`, or a file of your own" }],
    options: [
      { name: "model", value: "name", description: "The model, as the provider calls it" },
      { name: "url", value: "address", description: "The API's address, where it is not the provider's usual one" },
      { name: "per-hour", value: "n", description: `Requests in an hour (default: ${DEFAULTS.per_hour})` },
      {
        name: "per-session",
        value: "n",
        description: `Requests in an agent's session (default: ${DEFAULTS.per_session})`,
      },
      { name: "timeout", value: "seconds", description: `The wait for a reply (default: ${DEFAULTS.timeout_seconds})` },
    ],
    examples: [
      "cabecao llm on anthropic",
      "cabecao llm on ollama --model qwen3",
      "cabecao llm on compatible --url http://localhost:8080/v1 --model local",
    ],
    run: turnOn,
  },
  {
    ...common,
    name: "llm off",
    summary: "Stop sending anything, in running servers too. The settings and keys are kept.",
    userOnly: true,
    examples: ["cabecao llm off"],
    async run(_args, cli) {
      await cli.host.launcher.llm_setup.turnOff();
      return { data: { on: false }, text: "Answers are off. `cabecao llm remove` also deletes the settings and keys." };
    },
  },
  {
    ...common,
    name: "llm remove",
    summary: "Turn answers off, and delete the provider's settings and keys.",
    userOnly: true,
    examples: ["cabecao llm remove"],
    async run(_args, cli) {
      const left = await cli.host.launcher.llm_setup.remove();
      const text = left === 0
        ? "Answers are off, and the settings and keys are deleted."
        : `Answers are off. The keychain would not delete ${plural(left, "key")}: look there for "cabecao".`;
      return { data: { on: false, keys_left: left }, text, exitCode: left === 0 ? EXIT.done : EXIT.failed };
    },
  },
  {
    ...common,
    name: "llm test",
    summary: "Put one made-up question to the provider. No note is sent.",
    profile: "ask",
    userOnly: true,
    examples: ["cabecao llm test"],
    async run(_args, { brain, caller }) {
      const data = await tryProvider({ brain, caller });
      const { duration_ms, usage: { input, output } } = data;
      return { data, text: `The provider answered in ${duration_ms} ms (${input} tokens in, ${output} out).` };
    },
  },
  {
    ...common,
    name: "llm policy",
    summary: "Show or set what of this brain may go to a provider, on every machine.",
    details: "Exclusions add to those that are there.",
    profile: "write",
    userOnly: true,
    options: [
      {
        name: "allow",
        value: "which",
        choices: ["any", "agent", "none"],
        description: "The providers that may get notes",
      },
      { name: "exclude-paths", value: "glob", repeatable: true, description: "A folder, note or pattern to keep back" },
      { name: "exclude-types", value: "type", repeatable: true, description: "A type of note to keep back" },
      { name: "exclude-trust", value: "level", repeatable: true, description: "low, medium or high" },
      { name: "reset", description: "Start from no exclusions, and allow any" },
    ],
    examples: ["cabecao llm policy", "cabecao llm policy --exclude-paths wiki/health --exclude-types episode"],
    run: policy,
  },
] satisfies Command[];
