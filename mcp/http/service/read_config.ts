import { isNode, LineCounter, parseDocument } from "yaml";
import type * as z from "zod";
import { readText } from "../../../core/base/files.ts";
import { Problem } from "../../../core/base/problem.ts";
import { plural } from "../../../core/base/style.ts";
import { configSchema, type Surroundings } from "./_schema.ts";
import { brainRoots, type ServeConfig } from "./config.ts";

interface Fault {
  line: number;
  message: string;
}

interface Finding {
  path: PropertyKey[];
  message: string;
}

function invalid(file: string, faults: Fault[]): Problem {
  const problems = faults.toSorted((a, b) => a.line - b.line);
  const lines = problems.map(({ line, message }) => `\n  line ${line}: ${message}`).join("");
  const message = `${file} has ${plural(problems.length, "problem")}:${lines}`;
  return new Problem("invalid_config", message, "Correct the file, then run `cabecao serve check` on it.", {
    problems,
  });
}

function findingsOf(issue: z.core.$ZodIssue): Finding[] {
  if (issue.code !== "unrecognized_keys") return [issue];
  const values = issue.input as Record<string, unknown>;
  return issue.keys.map((key) =>
    // A password that lost its colon or its quotes is read as a key.
    values[key] !== null && /^[a-z_-]{1,30}$/i.test(key)
      ? { path: [...issue.path, key], message: issue.message }
      : { path: issue.path, message: `has a key that ${issue.message}` }
  );
}

/** Whoever has a brain can read all that lies in its folder. */
function exposures(config: ServeConfig, file: string): Finding[] {
  return config.users.flatMap(({ brains }, user) => {
    const others = brainRoots(config).filter((root) => !brains.some((own) => own.root === root))
      .map((root) => [root, `another user's brain, ${root}`]);
    if (config.users.some(({ password }, other) => other !== user && "bcrypt" in password)) {
      others.push([file, "this file, and so other users' password hashes"]);
    }
    return brains.flatMap(({ root }, at) =>
      others.filter(([place]) => place.replaceAll("\\", "/").startsWith(`${root.replaceAll("\\", "/")}/`))
        .map(([, what]) => ({ path: ["users", user, "brains", at], message: `holds ${what}` }))
    );
  });
}

/** Throws one `invalid_config` that names every problem by its line, and shows no password. */
export function readServeConfig(file: string, surroundings: Surroundings): ServeConfig {
  const text = readText(file);
  if (text === undefined) throw new Problem("not_found", `There is no file ${file}.`, "Check the path.");
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: "error" });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line || 1;
  // The parser's own messages quote the text.
  const syntax = document.errors.map(({ code, pos }) => ({
    line: lineAt(pos[0]),
    message: `This is not valid YAML (${code.toLowerCase().replaceAll("_", " ")}).`,
  }));
  if (syntax.length > 0) throw invalid(file, syntax);
  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch {
    throw invalid(file, [{ line: 1, message: "A value starts with `*`, and so names an anchor that cannot be used." }]);
  }

  function locate({ path, message }: Finding): Fault {
    const nearest = path.map((_, cut) => document.getIn(path.slice(0, path.length - cut), true)).find(isNode);
    const key = path.map((step) => typeof step === "number" ? `[${step}]` : `.${String(step)}`).join("").slice(1);
    const missing = typeof path.at(-1) === "string" && !document.hasIn(path) ? "is missing, and " : "";
    return {
      line: lineAt(nearest?.range?.[0] ?? 0),
      message: `${key ? `\`${key}\`` : "The file"} ${missing}${message}.`,
    };
  }

  const parsed = configSchema(surroundings).safeParse(data, { reportInput: true });
  const findings = parsed.success ? exposures(parsed.data, file) : parsed.error.issues.flatMap(findingsOf);
  if (!parsed.success || findings.length > 0) throw invalid(file, findings.map(locate));
  return parsed.data;
}
