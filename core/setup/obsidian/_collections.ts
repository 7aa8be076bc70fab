// The two places in Obsidian's settings that get entries of ours. An edit changes no byte of another entry.
import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { isMapping } from "../../base/json.ts";
import { lineEndingOf } from "../../base/text.ts";
import { splice } from "../clients/format.ts";
import { childrenOf, endOf, json } from "../clients/json.ts";

export interface Collection {
  /** In the settings folder. */
  file: string;
  key: string;
  noun: string;
  empty: object;
  /** Undefined when the value has another shape than Obsidian gives it. */
  entriesOf(value: unknown): [name: string, value: unknown][] | undefined;
  add(text: string, name: string, value: unknown): string;
  remove(text: string, name: string, at: number): string;
}

function colourGroupsIn(text: string): Node[] {
  const tree = parseTree(text);
  return childrenOf(tree && findNodeAtLocation(tree, ["colorGroups"]));
}

/** The first group that matches a note colours it, so ours go after the user's. */
export const COLOUR_GROUPS: Collection = {
  file: "graph.json",
  key: "colorGroups",
  noun: "graph colour",
  empty: [],
  entriesOf: (value) => Array.isArray(value) ? value.map((group) => [String(group?.query), group]) : undefined,
  add(text, _name, value) {
    const last = colourGroupsIn(text).at(-1);
    if (!last) return json.set(text, [this.key], [value]);
    // The new group is laid out like the last one, with the same white space before it.
    const gap = text.slice(text.slice(0, last.offset).trimEnd().length, last.offset);
    const rendered = gap.includes(lineEndingOf(text))
      ? JSON.stringify(value, null, 2).replaceAll("\n", gap)
      : JSON.stringify(value);
    return splice(text, endOf(last), endOf(last), `,${gap}${rendered}`);
  },
  remove(text, _name, at) {
    const groups = colourGroupsIn(text);
    if (groups.length === 1) return json.set(text, [this.key], []);
    return at > 0
      ? splice(text, endOf(groups[at - 1]), endOf(groups[at]))
      : splice(text, groups[0].offset, groups[1].offset);
  },
};

export const PROPERTY_TYPES: Collection = {
  file: "types.json",
  key: "types",
  noun: "property type",
  empty: {},
  entriesOf: (value) => isMapping(value) ? Object.entries(value) : undefined,
  add(text, name, value) {
    return json.set(text, [this.key, name], value);
  },
  remove(text, name) {
    return json.remove(text, [this.key, name]);
  },
};
