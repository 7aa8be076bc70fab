// Registers cabecao with the MCP clients on this machine, and reports how each stands.
// A profile that uses this area needs the `clients` service, and the grant `client_files` or `skill_files`.
import type { Host, HostFacts } from "../../base/host.ts";
import { Problem, type ProblemJson, toProblem } from "../../base/problem.ts";
import type { FileChange } from "./_change.ts";
import { commandLineOf, entryFields, isRemote, missingOptions, programWords, startsCabecao } from "./_entry.ts";
import { hookEditor, hookWords } from "./_hooks.ts";
import { usesPlugin } from "./hook_status.ts";
import { type ClientFileChange, type HooksChange, register, type Registration, unregister } from "./_register.ts";
import { sameJson, SettingsText } from "./_settings_text.ts";
import { readUtf8 } from "./foreign_file.ts";
import type { Table } from "./format.ts";
import { type Client, clientRules, type ClientService } from "./places.ts";

export type { Client, FileChange, Registration };

export interface ClientChange extends ClientFileChange {
  client: string;
  title: string;
  hooks?: HooksChange & { title: string };
}

export interface ClientStatus {
  client: string;
  title: string;
  /** Whether the client seems to be on this machine. */
  found: boolean;
  /** `other_copy`: such as one that has since moved. `elsewhere`: a remote server, or a program such as ssh. */
  state: "registered" | "other_copy" | "elsewhere" | "plugin" | "absent" | "unreadable";
  /** The brain that the entry names. */
  brain?: string;
  /** The usual options that the entry lacks, as words. */
  missingOptions?: string[];
  error?: ProblemJson;
}

export type ClientsHost = Host<{ clients: ClientService }>;

export async function knownClients(host: ClientsHost): Promise<Client[]> {
  const rules = clientRules();
  const places = await host.launcher.clients.places();
  return places.flatMap((place) => {
    const rule = rules.get(place.id);
    return rule ? [{ ...place, rule }] : [];
  });
}

function clientNamed(clients: Client[], name: string): Client {
  const normalized = name.trim().toLowerCase().replace(/[\s_]+/g, "-");
  const client = clients.find(({ id, rule }) => id === normalized || rule.aliases?.includes(normalized));
  if (client) return client;
  const ids = clients.map(({ id }) => id).join(", ");
  throw new Problem("usage", `No client is called ${name}.`, `Choose from ${ids}.`);
}

/** Each of `lists` holds one name, or several with commas between them. */
export function clientsNamed(clients: Client[], lists: string[]): Client[] {
  const names = lists.flatMap((list) => list.split(",")).filter((name) => name.trim() !== "");
  return [...new Set(names.map((name) => clientNamed(clients, name)))];
}

async function changeEach(
  clients: Client[],
  change: (client: Client) => Promise<ClientFileChange>,
): Promise<ClientChange[]> {
  const changes: ClientChange[] = [];
  for (const client of clients) {
    const { title, hooks: hookRule } = client.rule;
    const { hooks, ...entry } = await change(client);
    const hooksTitle = `${hookRule?.title ?? title} hooks`;
    changes.push({ client: client.id, title, ...entry, hooks: hooks && { title: hooksTitle, ...hooks } });
  }
  return changes;
}

export function installClients(
  host: HostFacts,
  clients: Client[],
  registration: Registration,
): Promise<ClientChange[]> {
  return changeEach(clients, (client) => register(client, host, registration));
}

export async function installFoundClients(host: ClientsHost, registration: Registration): Promise<ClientChange[]> {
  const clients = await knownClients(host);
  const found = clients.filter((client) => client.found);
  return await installClients(host, found, { ...registration, unasked: true });
}

export function removeClients(clients: Client[], dryRun = false): Promise<ClientChange[]> {
  return changeEach(clients, (client) => unregister(client, dryRun));
}

/** A settings file that holds our entry and nothing else. */
export function snippetFor(host: HostFacts, { rule }: Client, brain: string | undefined): string {
  return new SettingsText(rule, "").withEntry(entryFields(rule, host, brain)).text;
}

/** A file that holds our hooks and nothing else. Undefined for a client that has none. */
export function hooksSnippetFor(host: HostFacts, { rule }: Client, brain: string | undefined): string | undefined {
  return rule.hooks && hookEditor(rule.hooks).add("", hookWords(rule.hooks, host.executable, brain));
}

function stateOf(entry: Table, executable: string): ClientStatus["state"] {
  const { program } = commandLineOf(entry);
  if (sameJson(program, programWords(executable)) || sameJson(program, ["cabecao"])) return "registered";
  return !isRemote(entry) && startsCabecao(entry) ? "other_copy" : "elsewhere";
}

function statusOf(client: Client, executable: string): ClientStatus {
  const { id, rule, file, found } = client;
  const status = { client: id, title: rule.title, found };
  try {
    const { entry } = new SettingsText(rule, readUtf8(file.target) ?? "");
    if (!entry) return { ...status, state: usesPlugin(client) ? "plugin" : "absent" };
    const { brain } = commandLineOf(entry);
    return { ...status, state: stateOf(entry, executable), brain, missingOptions: missingOptions(entry) };
  } catch (error) {
    return { ...status, state: "unreadable", error: toProblem(error).toJSON() };
  }
}

/** Every known client. The profile needs `client_files` under `read`, and `clients` under `services`. */
export async function clientStatuses(host: ClientsHost): Promise<ClientStatus[]> {
  const clients = await knownClients(host);
  return clients.map((client) => statusOf(client, host.executable));
}
