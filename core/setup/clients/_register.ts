// Adds the server's entry and the hooks to one client's settings, and takes them out again.
import type { HostFacts } from "../../base/host.ts";
import { Problem } from "../../base/problem.ts";
import type { HookRule } from "../../features/hooks/schema.ts";
import { type Addition, addTo, type Edit, removeFrom } from "./_addition.ts";
import { failedChange, type FileChange } from "./_change.ts";
import { commandLineOf, entryFields, hasUserAdditions, isRemote, startsCabecao } from "./_entry.ts";
import { hasOurPlugin, hookEditor, hookWords } from "./_hooks.ts";
import { SettingsText } from "./_settings_text.ts";
import { readUtf8 } from "./foreign_file.ts";
import type { Table } from "./format.ts";
import type { Client, ForeignFile } from "./places.ts";
import type { ClientRule } from "./schema.ts";

export interface Registration {
  brain?: string;
  /** An entry that is there goes on serving the brain that it serves. */
  keepBrain?: boolean;
  /** The user did not ask for this client, so an entry that goes through some other program, such as ssh, stays. */
  unasked?: boolean;
  noHooks?: boolean;
}

export interface HooksChange extends FileChange {
  /** The client's names for the events that the hooks answer. */
  events?: string[];
  /** What the user should know or do next. */
  note?: string;
}

/** What happened to the server's entry, and to the hooks of a client that has any. */
export interface ClientFileChange extends FileChange {
  hooks?: HooksChange;
}

function serverEntry(rule: ClientRule): Addition {
  const entryIn = (text: string): Table | undefined => new SettingsText(rule, text).entry;
  return {
    isIn: (text) => entryIn(text) !== undefined,
    copy: (text, other) => new SettingsText(rule, other).withEntry(entryIn(text) ?? {}).text,
    remove(text, original): string {
      const without = new SettingsText(rule, text).withoutEntry();
      const hadServers = new SettingsText(rule, original ?? "").servers !== undefined;
      return hadServers ? without.text : without.withoutEmptyServers().text;
    },
    isCustomized: (text) => hasUserAdditions(rule, entryIn(text) ?? {}),
  };
}

function requireReplaceable(entry: Table, unasked: boolean): void {
  if (isRemote(entry)) {
    throw new Problem("already_exists", "Its cabecao entry is a remote server.", "To replace it, --remove it first.");
  }
  if (unasked && !startsCabecao(entry)) {
    const next = "To replace it, run `cabecao install-client`.";
    throw new Problem("already_exists", "Its cabecao entry starts another program.", next);
  }
}

/** The brain that the entry is to serve. The hooks read the same one. */
function brainToServe({ rule, file }: Client, { brain, keepBrain, unasked = false }: Registration): string | undefined {
  const { entry } = new SettingsText(rule, readUtf8(file.target) ?? "");
  if (!entry) return brain;
  requireReplaceable(entry, unasked);
  const served = commandLineOf(entry).brain;
  return keepBrain ? served : brain ?? served;
}

function described(change: FileChange, { events, trust }: HookRule): HooksChange {
  if (change.error) return change;
  const note = change.action === "unchanged" ? undefined : trust?.advice;
  return { ...change, events: Object.keys(events), note };
}

async function addHooks(file: ForeignFile, rule: HookRule, edit: Edit): Promise<HooksChange> {
  try {
    const text = readUtf8(file.target) ?? "";
    if (hasOurPlugin(rule, text) && !edit.addition.isIn(text)) {
      return { path: file.path, action: "unchanged", note: "The plugin has the hooks already." };
    }
  } catch (error) {
    return failedChange(file.path, error);
  }
  const [change] = await addTo(file, [edit]);
  return described(change, rule);
}

export async function register(client: Client, host: HostFacts, registration: Registration): Promise<ClientFileChange> {
  const { rule, file, hooksFile } = client;
  let brain: string | undefined;
  try {
    brain = brainToServe(client, registration);
  } catch (error) {
    return failedChange(file.path, error);
  }
  const entry: Edit = {
    addition: serverEntry(rule),
    apply(text: string): string {
      const settings = new SettingsText(rule, text);
      return settings.withEntry(entryFields(rule, host, brain, settings.entry)).text;
    },
  };
  if (!rule.hooks || !hooksFile || registration.noHooks) return (await addTo(file, [entry]))[0];

  const editor = hookEditor(rule.hooks);
  const words = hookWords(rule.hooks, host.executable, brain);
  const hooks: Edit = { addition: editor, apply: (text) => editor.add(text, words) };
  if (hooksFile.target === file.target) {
    const [change, hooksChange] = await addTo(file, [entry, hooks]);
    return change.error ? change : { ...change, hooks: described(hooksChange, rule.hooks) };
  }
  const [change] = await addTo(file, [entry]);
  return change.error ? change : { ...change, hooks: await addHooks(hooksFile, rule.hooks, hooks) };
}

export async function unregister({ rule, file, hooksFile }: Client, dryRun: boolean): Promise<ClientFileChange> {
  const entry = serverEntry(rule);
  if (!rule.hooks || !hooksFile) return (await removeFrom(file, [entry], dryRun))[0];
  const editor = hookEditor(rule.hooks);
  if (hooksFile.target === file.target) {
    const [change, hooks] = await removeFrom(file, [entry, editor], dryRun);
    return change.error ? change : { ...change, hooks };
  }
  const [change] = await removeFrom(file, [entry], dryRun);
  const [hooks] = await removeFrom(hooksFile, [editor], dryRun);
  return { ...change, hooks };
}
