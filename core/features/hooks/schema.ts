import * as z from "zod";

const names = z.array(z.string());
const template = z.record(z.string(), z.unknown());

const event = z.strictObject({
  moment: z.enum(["start", "prompt", "tool", "edited", "compact", "stop", "end"]).describe(
    "`edited` names a file and takes no reply. `compact` takes none either, so the next reply gives the start text.",
  ),
  matcher: z.string().optional().describe("The client's own filter, which spares it starting the hook for nothing."),
  only: z.record(z.string(), z.string()).optional().describe("Values that the event must have to count."),
  always: template.optional().describe("Part of every reply, even one that adds nothing."),
});

/** The `hooks` section of a file in `rules/clients/`. */
export const hookSchema = z.strictObject({
  name: z.string().describe("The word after `cabecao hook`, and the agent's name in the audit log."),
  title: z.string().optional().describe("When it is not the client's."),
  file: z.string().describe("Where the hooks go."),
  layout: z.enum(["groups", "list", "plugin"]).describe(
    "Under `hooks.EVENT`: groups of handlers with a matcher, or handlers. A plugin is a file of its own.",
  ),
  header: template.optional().describe("What the file must hold besides `hooks`."),
  handler: template.optional().describe("With {{line}} for a shell's command line, or {{program}} and {{args}}."),
  windows_handler: template.optional(),
  plugins: z.string().optional().describe("The key of `file` that says whether our plugin, which has hooks, is on."),
  run_by_another: z.string().optional().describe("A variable that shows that another client has loaded `file`."),
  trust: z.strictObject({
    advice: z.string(),
    approvals: names.optional().describe("Where the client's settings record each hook that the user has approved."),
  }).optional().describe("For a client that runs no hook until the user allows it."),
  events: z.record(z.string(), event),
  fields: z.partialRecord(z.enum(["session", "folder", "continued"]), names).optional()
    .describe("The event's keys, when they are not `session_id`, `cwd` and `stop_hook_active`."),
  tools: z.partialRecord(z.enum(["read", "edit", "patch", "shell"]), names),
  paths: names.optional().describe("The keys that hold the path in the input of a tool that reads or edits."),
  context: template.describe("The reply that adds {{text}} to the model's context, for the event {{event}}."),
  reminder: template.describe("The reply at a stop that gives the model {{text}} and one more turn."),
  limit: z.int().min(1).describe("The most bytes of text that reach the model whole."),
});

export type HookRule = z.output<typeof hookSchema>;
export type Moment = z.output<typeof event>["moment"];
