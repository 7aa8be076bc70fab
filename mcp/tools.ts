// @ts-types="@modelcontextprotocol/sdk/types"
import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
import { Problem, toProblem } from "../core/base/problem.ts";
import { recordAudit } from "../core/change/audit/log.ts";
import type { Context } from "../core/change/context.ts";
import type { Operation } from "../core/operations/runner/define.ts";
import { inputSchema } from "../core/operations/runner/input.ts";
import { isOffered, linesOf, perform } from "../core/operations/runner/perform.ts";
import { operationModules } from "../core/operations/runner/registry.ts";

/** How much of an unknown tool's name a refusal repeats. */
const MAX_QUOTED_NAME_LENGTH = 40;

function annotationsOf(operation: Operation): Tool["annotations"] {
  if (operation.effect === "write") {
    const { destructive, idempotent } = operation;
    return {
      readOnlyHint: false,
      destructiveHint: destructive,
      ...idempotent && { idempotentHint: true },
      openWorldHint: false,
    };
  }
  return { readOnlyHint: operation.effect === "read", openWorldHint: operation.openWorld ?? false };
}

export function describeTool(operation: Operation): Tool {
  return {
    name: operation.name,
    description: [operation.summary, operation.guidance].filter(Boolean).join(" "),
    inputSchema: { ...inputSchema(operation) },
    annotations: annotationsOf(operation),
  };
}

export async function listTools(context: Context): Promise<Tool[]> {
  const modules = await Promise.all(Object.values(operationModules).map((load) => load()));
  const operations = modules.map((module) => module.default);
  return operations.filter((operation) => isOffered(operation, context)).map(describeTool);
}

/** A refusal is a result with `isError`, so that the model sees its code and next step. */
export async function callTool(
  name: string,
  input: Record<string, unknown>,
  context: Context,
): Promise<CallToolResult> {
  try {
    if (!Object.hasOwn(operationModules, name)) {
      // The name is the client's own text, so it stays out of the log.
      recordAudit(context, { tool: "unknown", outcome: "refused", refusal: "not_found" });
      throw new Problem("not_found", `There is no tool "${name.slice(0, MAX_QUOTED_NAME_LENGTH)}".`, "List the tools.");
    }
    const { default: operation } = await operationModules[name]();
    const result = await perform(operation, input, context);
    return { content: [{ type: "text", text: linesOf(result) ?? JSON.stringify(result) }] };
  } catch (error) {
    return { isError: true, content: [{ type: "text", text: JSON.stringify({ error: toProblem(error) }) }] };
  }
}
