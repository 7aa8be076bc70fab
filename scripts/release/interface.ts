// Takes the record of an executable's interface. The script takes a release's, and the test takes today's.
import { recordCommands } from "./commands.ts";
import { type Contracts, equals, fieldsOf, inputsOf, type InterfaceRecord, requires } from "./contract.ts";
import { listAt, parseObject, textAt, valueAt } from "./json.ts";
import { Machine } from "./machine.ts";
import { McpClient } from "./mcp_client.ts";
import { Recorder } from "./recorder.ts";
import { recordReplies } from "./replies.ts";
import { recordRoutes } from "./routes.ts";
import { TEA, writeBrain } from "./write_brain.ts";

const USER_RULE_KINDS = ["lint", "secrets"];

async function recordTools(client: McpClient): Promise<Contracts> {
  const contracts: Contracts = {};
  for (const tool of listAt(await client.request("tools/list"), "tools")) {
    contracts[textAt(tool, "name")] = inputsOf(valueAt(tool, "inputSchema") ?? {});
  }
  return contracts;
}

async function recordResources(client: McpClient): Promise<Contracts> {
  const resources = listAt(await client.request("resources/list"), "resources");
  const templates = listAt(await client.request("resources/templates/list"), "resourceTemplates");
  const contracts: Contracts = {};
  for (const resource of [...resources, ...templates]) {
    const uri = textAt(resource, resources.includes(resource) ? "uri" : "uriTemplate");
    const contents = await client.request("resources/read", { uri: uri.replace("{path}", TEA) });
    contracts[uri] = [equals("mimeType", textAt(resource, "mimeType")), ...fieldsOf(contents)];
  }
  return contracts;
}

async function recordPrompts(client: McpClient): Promise<Contracts> {
  const contracts: Contracts = {};
  for (const prompt of listAt(await client.request("prompts/list"), "prompts")) {
    contracts[textAt(prompt, "name")] = listAt(prompt, "arguments").flatMap((argument) => {
      const name = textAt(argument, "name");
      return valueAt(argument, "required") ? [`${name}: string`, requires(name)] : [`${name}: string`];
    });
  }
  return contracts;
}

async function recordRuleFormats(machine: Machine): Promise<Contracts> {
  const contracts: Contracts = {};
  for (const kind of USER_RULE_KINDS) {
    const { stdout } = await machine.run(["rules", "schema", kind]);
    contracts[kind] = inputsOf(parseObject(stdout));
  }
  return contracts;
}

/** What the executable answers in a brain that it has just written, so that nothing in it has expired. */
async function recordAnswers(executable: string): Promise<InterfaceRecord> {
  using machine = new Machine(executable);
  const recorder = new Recorder(machine);
  await writeBrain(recorder);
  await recordReplies(recorder);
  await using client = await McpClient.connect(machine);
  return {
    tools: await recordTools(client),
    resources: await recordResources(client),
    prompts: await recordPrompts(client),
    routes: await recordRoutes(recorder),
    rule_formats: await recordRuleFormats(machine),
    tool_replies: sortedByName(recorder.toolReplies),
    command_replies: sortedByName(recorder.commandReplies),
  };
}

function sortedByName(contracts: Contracts): Contracts {
  return Object.fromEntries(Object.keys(contracts).sort().map((name) => [name, contracts[name]]));
}

export async function recordInterface(executable: string): Promise<InterfaceRecord> {
  using machine = new Machine(executable);
  const commands = recordCommands(machine);
  const answers = recordAnswers(executable);
  // If one fails, the other still needs its folder until it ends.
  await Promise.allSettled([commands, answers]);
  return { commands: await commands, ...await answers };
}
