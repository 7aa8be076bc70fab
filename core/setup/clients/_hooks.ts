// Our hooks in a client's files: the command that they run, and the editor for each layout.
import { isMapping, parseJson } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import type { HookRule } from "../../features/hooks/schema.ts";
import type { Addition } from "./_addition.ts";
import { programWords } from "./_entry.ts";
import { HookSettings } from "./_hook_settings.ts";
import { parseSettings } from "./_settings_text.ts";
import plugin from "./opencode_plugin.js" with { type: "text" };

export interface HookEditor extends Addition {
  /** Adds hooks that run `words`, or points ours at them. */
  add(text: string, words: string[]): string;
  /** The command that our hooks run, if the text has any. */
  wordsIn(text: string): string[] | undefined;
}

/** A plugin of the same name without this line is someone else's. */
const INSTALLED_BY_US = /^\/\/ installed-by: cabecao\r?$/m;
const PLUGIN_COMMAND = /^const COMMAND = (.*);(?=\r?$)/m;

function pluginFor(words: string[]): string {
  return plugin.replace(PLUGIN_COMMAND, () => `const COMMAND = ${JSON.stringify(words)};`);
}

const pluginFile: HookEditor = {
  isIn: (text) => INSTALLED_BY_US.test(text),
  wordsIn(text): string[] | undefined {
    if (!this.isIn(text)) return undefined;
    const words = parseJson(PLUGIN_COMMAND.exec(text)?.[1] ?? "");
    return Array.isArray(words) ? words.map(String) : [];
  },
  add(text, words): string {
    if (text === "" || this.isIn(text)) return pluginFor(words);
    throw new Problem("already_exists", "Another plugin has this name.", "Rename that one, then run this again.");
  },
  copy(text, other): string {
    return this.add(other, this.wordsIn(text) ?? []);
  },
  remove: () => "",
  // An edited plugin differs from its copy, and is backed up for that.
  isCustomized: () => false,
};

export function hookEditor(rule: HookRule): HookEditor {
  return rule.layout === "plugin" ? pluginFile : new HookSettings(rule);
}

export function hookWords({ name }: HookRule, executable: string, brain: string | undefined): string[] {
  return [...programWords(executable), "hook", name, ...brain ? ["--brain", brain] : []];
}

/** Whether these settings turn on the plugin that brings the same hooks, from whichever marketplace. */
export function hasOurPlugin({ plugins }: HookRule, text: string): boolean {
  const enabled = plugins && parseSettings(text)[plugins];
  return isMapping(enabled) && Object.entries(enabled).some(([name, on]) => name.startsWith("cabecao@") && on);
}
