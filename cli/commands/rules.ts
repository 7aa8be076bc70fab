import { Problem } from "../../core/base/problem.ts";
import { plural, type Style } from "../../core/base/style.ts";
import { describeRuleError, type RuleError, ruleProblem } from "../../core/formats/rules/files.ts";
import { testRule } from "../../core/formats/rules/kind.ts";
import { type Catalog, type CatalogEntry, jsonSchemaOf, loadCatalog } from "../../core/setup/rules/catalog.ts";
import { ruleKinds } from "../../core/setup/rules/kinds.ts";
import type { Args } from "../args.ts";
import type { Cli, Command, Outcome } from "../command.ts";
import { EXIT } from "../output.ts";

type RuleSummary = Record<"kind" | "id" | "source" | "file" | "summary", string>;

const ORIGINS: Record<string, string> = {
  "built-in": "Built in",
  user: "Your rule",
  changed: "Built in, with your changes",
};

async function catalogFor(names: string[], { host }: Cli): Promise<Catalog> {
  return await loadCatalog(await host.launcher.rule_roots.rulesRoot(), names);
}

function summarise({ kindName, kind, loaded }: CatalogEntry): RuleSummary {
  return {
    kind: kindName,
    id: loaded.id,
    source: loaded.source,
    file: loaded.file,
    summary: kind.describe(loaded.rule),
  };
}

function errorLines(errors: RuleError[], style: Style): string[] {
  return errors.map((error) => style.red(describeRuleError(error)));
}

async function list(args: Args, cli: Cli): Promise<Outcome> {
  const { entries, errors } = await catalogFor(args.list("names"), cli);
  const { bold, dim, cyan } = cli.style;
  const sections = [...Map.groupBy(entries, ({ kindName }) => kindName)].map(([name, members]) => {
    const width = Math.max(...members.map(({ loaded }) => loaded.id.length));
    const rows = members.map(summarise).map(({ id, summary, source, file }) =>
      `  ${id.padEnd(width)}  ${summary}${source === "built-in" ? "" : cyan(`  (${file})`)}`
    );
    return [`${bold(name)}  ${dim(members[0].kind.summary)}`, ...rows].join("\n");
  });
  return {
    data: { rules: entries.map(summarise), rule_errors: errors },
    text: [...sections, errorLines(errors, cli.style).join("\n")].filter(Boolean).join("\n\n"),
    exitCode: errors.length ? EXIT.failed : EXIT.done,
  };
}

async function test(args: Args, cli: Cli): Promise<Outcome> {
  const { entries, errors } = await catalogFor(args.list("names"), cli);
  const failures: (RuleError & { rule: string })[] = [];
  let examples = 0;
  for (const entry of entries) {
    const result = await testRule(entry);
    examples += result.examples;
    failures.push(...result.failures.map((failure) => ({ rule: entry.loaded.id, ...failure })));
  }
  const faults = [...errors, ...failures];
  const verdict = faults.length ? cli.style.red(plural(faults.length, "problem")) : cli.style.green("all hold");
  const total = `${plural(examples, "example")} of ${plural(entries.length, "rule")}: ${verdict}.`;
  return {
    data: { rules: entries.length, examples, failures, rule_errors: errors },
    text: [...errorLines(faults, cli.style), total].join("\n"),
    exitCode: faults.length ? EXIT.failed : EXIT.done,
  };
}

async function explain(args: Args, cli: Cli): Promise<Outcome> {
  const { entries, errors } = await catalogFor(args.list("rule"), cli);
  if (!entries.length) throw ruleProblem(errors);
  const rules = entries.map((entry) => ({
    ...summarise(entry),
    definition: entry.loaded.rule,
    text: entry.loaded.text,
  }));
  const pages = rules.map(({ kind, id, summary, source, file, text }) => {
    const title = `${cli.style.bold(`${kind}/${id}`)}: ${summary}`;
    const origin = cli.style.dim(`${ORIGINS[source]}, from ${file}`);
    return `${title}\n${origin}\n\n${text.trimEnd()}`;
  });
  return { data: { rules, rule_errors: errors }, text: [...pages, ...errorLines(errors, cli.style)].join("\n\n") };
}

async function schema(args: Args): Promise<Outcome> {
  const name = args.text("kind") ?? "";
  if (!Object.hasOwn(ruleKinds, name)) {
    throw new Problem(
      "usage",
      `No kind of rule is called ${name}.`,
      `Use one of: ${Object.keys(ruleKinds).join(", ")}.`,
    );
  }
  const { default: kind } = await ruleKinds[name]();
  const data = { schema: jsonSchemaOf(kind) };
  return { data, raw: `${JSON.stringify(data.schema, null, 2)}\n` };
}

const common = {
  group: "Check",
  profile: "rules",
  options: [{ name: "dir", value: "folder", description: "Use this folder's rules, not the brain's" }],
} satisfies Partial<Command>;
const names = { name: "names", description: "Kinds or rule ids (default: all)", variadic: true };

export default [
  {
    ...common,
    name: "rules",
    options: [],
    summary: "List, test and explain rules",
    examples: ["cabecao rules"],
    run: list,
  },
  {
    ...common,
    name: "rules list",
    summary: "List the built-in rules and your own",
    arguments: [names],
    examples: ["cabecao rules list", "cabecao rules list secrets"],
    run: list,
  },
  {
    ...common,
    name: "rules test",
    summary: "Check each rule against its own examples",
    arguments: [names],
    examples: ["cabecao rules test", "cabecao rules test github-token", "cabecao rules test --dir ~/notes"],
    run: test,
  },
  {
    ...common,
    name: "rules explain",
    summary: "Show a rule's definition and examples",
    arguments: [{ name: "rule", description: "A rule id, or kind/id", required: true }],
    examples: ["cabecao rules explain github-token"],
    run: explain,
  },
  {
    ...common,
    name: "rules schema",
    summary: "Print the JSON Schema of a kind of rule, for editors",
    arguments: [{ name: "kind", description: "A kind, such as secrets or lint", required: true }],
    options: [],
    examples: ["cabecao rules schema secrets"],
    run: schema,
  },
] satisfies Command[];
