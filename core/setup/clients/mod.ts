// A profile that uses this area needs the `clients` service, and the grant `client_files` or `skill_files`.
import type { Host, HostFacts } from "../../base/host.ts";
import { Problem, type ProblemJson, toProblem } from "../../base/problem.ts";
import type { FileChange } from "./_change.ts";
import { commandLineOf, entryFields, isRemote, programWords, startsCabecao } from "./_entry.ts";
import { register, type Registration, unregister } from "./_register.ts";
import { sameValue, SettingsText } from "./_settings_text.ts";
import { readExactly } from "./foreign_file.ts";
import { type ClientPlace, clientRules, type ClientService } from "./places.ts";
import type { ClientRule } from "./schema.ts";

export type { FileChange, Registration };

export interface Client extends ClientPlace {
  rule: ClientRule;
}

export interface ClientChange extends FileChange {
  client: string;
  title: string;
}

export interface ClientStatus {
  client: string;
  title: string;
  /** Whether the client seems to be on this machine. */
  found: boolean;
  /** `other_copy`: such as one that has since moved. `elsewhere`: a remote server, or a program such as ssh. */
  state: "registered" | "other_copy" | "elsewhere" | "absent" | "unreadable";
  /** The brain that the entry names. */
  brain?: string;
  error?: ProblemJson;
}

export type ClientsHost = Host<{ clients: ClientService }>;

export async function knownClients(host: ClientsHost): Promise<Client[]> {
  const rules = clientRules();
  return (await host.launcher.clients.places())
    .map((place) => ({ ...place, rule: rules.get(place.id)! }));
}

export function clientsNamed(clients: Client[], names: string[]): Client[] {
  const named = names.flatMap((list) => list.split(",")).filter((name) => name.trim() !== "").map((name) => {
    const spelt = name.trim().toLowerCase().replace(/[\s_]+/g, "-");
    const client = clients.find(({ id, rule }) => id === spelt || rule.aliases?.includes(spelt));
    if (client) return client;
    throw new Problem(
      "usage",
      `No client is called ${name}.`,
      `Choose from ${clients.map(({ id }) => id).join(", ")}.`,
    );
  });
  return [...new Set(named)];
}

async function changeEach(clients: Client[], change: (client: Client) => Promise<FileChange>): Promise<ClientChange[]> {
  const changes: ClientChange[] = [];
  for (const client of clients) changes.push({ client: client.id, title: client.rule.title, ...await change(client) });
  return changes;
}

export function installClients(
  host: HostFacts,
  clients: Client[],
  registration: Registration,
): Promise<ClientChange[]> {
  return changeEach(clients, ({ rule, file }) => register(rule, file, host, registration));
}

export async function installFoundClients(host: ClientsHost, registration: Registration): Promise<ClientChange[]> {
  const found = (await knownClients(host)).filter(({ found }) => found);
  return await installClients(host, found, { ...registration, unasked: true });
}

export function removeClients(clients: Client[], dryRun = false): Promise<ClientChange[]> {
  return changeEach(clients, ({ rule, file }) => unregister(rule, file, dryRun));
}

/** A settings file that holds our entry and nothing else. */
export function snippetFor(host: HostFacts, { rule }: Client, brain: string | undefined): string {
  return new SettingsText(rule, "").withEntry(entryFields(rule, host, brain)).text;
}

function statusOf({ id, rule, file, found }: Client, executable: string): ClientStatus {
  const status = { client: id, title: rule.title, found };
  try {
    const { entry } = new SettingsText(rule, readExactly(file.target) ?? "");
    if (!entry) return { ...status, state: "absent" };
    const { program, brain } = commandLineOf(entry);
    const isThis = [programWords(executable), ["cabecao"]].some((words) => sameValue(words, program));
    const isOurs = !isRemote(entry) && startsCabecao(entry);
    return { ...status, state: isThis ? "registered" : isOurs ? "other_copy" : "elsewhere", brain };
  } catch (error) {
    return { ...status, state: "unreadable", error: toProblem(error).toJSON() };
  }
}

/** Every known client. The profile needs `client_files` under `read`, and `clients` under `services`. */
export async function clientStatuses(host: ClientsHost): Promise<ClientStatus[]> {
  return (await knownClients(host)).map((client) => statusOf(client, host.executable));
}
