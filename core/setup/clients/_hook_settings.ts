// Edits the `hooks` of a JSON settings file in place. The user's own hooks, and their places in each list, stay.
import { isMapping, toList } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { commandLine, wordsOf } from "../../base/shell.ts";
import type { HookRule } from "../../features/hooks/schema.ts";
import { fillTemplate } from "../../features/hooks/template.ts";
import { isCabecao } from "./_entry.ts";
import { invalidSettings, optionalTable, parseSettings, sameJson } from "./_settings_text.ts";
import { bomOf, type Table } from "./format.ts";
import { appendItem, json, type JsonPath, removeItem } from "./json.ts";

const WINDOWS = Deno.build.os === "windows";
const SHELL = WINDOWS ? "powershell" : "posix";
/** The fields of a handler that say what to run. Others, such as the timeout, are the user's to change. */
const COMMAND_FIELDS = ["command", "exec", "args"];

interface Handler {
  event: string;
  path: JsonPath;
  /** The item of the event's list: the handler's group, or the handler itself. */
  item: Table;
  fields: Table;
  words: string[];
}

function wordsOfHandler({ command, exec, args }: Table): string[] {
  const program = exec ?? command;
  if (typeof program !== "string") return [];
  return args === undefined ? wordsOf(program, SHELL) : [program, ...toList(args).map(String)];
}

function isEmpty(value: unknown): boolean {
  return sameJson(value, []) || sameJson(value, {});
}

export class HookSettings {
  constructor(private readonly rule: HookRule) {}

  isIn(text: string): boolean {
    return this.ours(text).length > 0;
  }

  wordsIn(text: string): string[] | undefined {
    return this.ours(text)[0]?.words;
  }

  ours(text: string): Handler[] {
    return this.#handlers(text).filter(({ words }) => this.#isOurs(words));
  }

  add(text: string, words: string[]): string {
    const handler = this.#handlerFor(words);
    return this.#checkedEdit(text, (body) => {
      let edited = this.#withHeader(body);
      for (const event of Object.keys(this.rule.events)) {
        const present = this.ours(edited).filter((ours) => ours.event === event);
        if (present.length === 0) edited = appendItem(edited, ["hooks", event], this.#itemFor(event, handler));
        for (const ours of present) edited = this.#withCommand(edited, ours, handler);
      }
      return edited;
    });
  }

  copy(text: string, other: string): string {
    return this.add(other, this.wordsIn(text) ?? []);
  }

  remove(text: string, original: string | undefined): string {
    const before = parseSettings(original ?? "");
    const hadEvent = (event: string): boolean => isMapping(before.hooks) && event in before.hooks;
    return this.#checkedEdit(text, (body) => {
      let edited = body;
      // From the last, so that no removal moves one that is still to come.
      for (const { event, path } of this.ours(body).toReversed()) {
        const [, , place] = path;
        const sharing = this.#handlers(edited).filter((other) => other.event === event && other.path[2] === place);
        edited = removeItem(edited, sharing.length > 1 ? path : ["hooks", event, place]);
        if (isEmpty(this.#events(edited)[event]) && !hadEvent(event)) edited = json.remove(edited, ["hooks", event]);
      }
      return isEmpty(this.#events(edited)) && !before.hooks ? json.remove(edited, ["hooks"]) : edited;
    });
  }

  /** Hooks with a field of the user's differ from their copy, and are backed up for that. */
  isCustomized(): boolean {
    return false;
  }

  /** A command that only passes through cabecao, such as one behind ssh or a variable, is the user's own. */
  #isOurs(words: string[]): boolean {
    const at = words.lastIndexOf("hook", words.indexOf(this.rule.name));
    return at > 0 && words[at + 1] === this.rule.name && isCabecao(words.slice(0, at));
  }

  #events(text: string): Table {
    return optionalTable(parseSettings(text), "hooks") ?? {};
  }

  #handlers(text: string): Handler[] {
    const handlers: Handler[] = [];
    for (const [event, items] of Object.entries(this.#events(text))) {
      if (!Array.isArray(items) && event in this.rule.events) throw invalidSettings(`Its "${event}" is not a list.`);
      for (const [place, item] of toList(items).entries()) {
        if (!isMapping(item)) continue;
        const isGroup = this.rule.layout === "groups";
        for (const [inner, fields] of toList(isGroup ? item.hooks : item).entries()) {
          const path = isGroup ? ["hooks", event, place, "hooks", inner] : ["hooks", event, place];
          if (isMapping(fields)) handlers.push({ event, path, item, fields, words: wordsOfHandler(fields) });
        }
      }
    }
    return handlers;
  }

  #handlerFor(words: string[]): Table {
    const { handler = {}, windows_handler = handler } = this.rule;
    const values = { line: commandLine(words, SHELL), program: words[0], args: words.slice(1) };
    return fillTemplate(WINDOWS ? windows_handler : handler, values);
  }

  #itemFor(event: string, handler: Table): Table {
    return this.rule.layout === "groups" ? { matcher: this.rule.events[event].matcher, hooks: [handler] } : handler;
  }

  #withHeader(text: string): string {
    const values = parseSettings(text);
    const missing = Object.entries(this.rule.header ?? {}).filter(([key]) => !(key in values));
    return missing.reduce((edited, [key, value]) => json.set(edited, [key], value), text);
  }

  #withCommand(text: string, { path, fields }: Handler, wanted: Table): string {
    if (sameJson(wordsOfHandler(fields), wordsOfHandler(wanted))) return text;
    const others = Object.entries(fields).filter(([key]) => !COMMAND_FIELDS.includes(key));
    return json.set(text, path, { ...wanted, ...Object.fromEntries(others) });
  }

  /** All that an edit must leave as it is. */
  #everythingElse(text: string): unknown[] {
    const settings = Object.entries(parseSettings(text))
      .filter(([key]) => key !== "hooks" && !(key in (this.rule.header ?? {})));
    const theirs = this.#handlers(text).filter(({ words }) => !this.#isOurs(words));
    return [settings, theirs.map(({ event, item, fields }) => [event, item.matcher, fields])];
  }

  /** Parses the result again, and refuses it if it touched anything but our hooks. */
  #checkedEdit(text: string, edit: (body: string) => string): string {
    const expected = this.#everythingElse(text);
    const bom = bomOf(text);
    const edited = bom + edit(text.slice(bom.length));
    if (sameJson(this.#everythingElse(edited), expected)) return edited;
    throw new Problem(
      "invalid_config",
      'Its "hooks" is laid out in a way that cannot be edited.',
      "Edit it yourself: `cabecao install-client --print --json` shows the hooks.",
    );
  }
}
