// The files, graph colours and property types that `obsidian setup` adds.
import { TYPE_COLOURS } from "../../features/export/palette.ts";
import type { BrainConfig } from "../../formats/config/brain_config.ts";
import { NOTE_TYPES, RELATIONS } from "../../formats/notes/mod.ts";
import { RAW, TYPE_FOLDERS } from "../../formats/paths/layout.ts";
import { OBSIDIAN_FOLDERS } from "./layout.ts";
import agentChanges from "./templates/agent-changes.base" with { type: "text" };
import agentMemory from "./templates/agent-memory.base" with { type: "text" };
import factsAndDecisions from "./templates/facts-and-decisions.base" with { type: "text" };
import webClipper from "./templates/web-clipper.json" with { type: "text" };

export const FILES: Record<string, string> = {
  [`${OBSIDIAN_FOLDERS.dashboards}/agent-memory.base`]: agentMemory,
  [`${OBSIDIAN_FOLDERS.dashboards}/agent-changes.base`]: agentChanges,
  [`${OBSIDIAN_FOLDERS.dashboards}/facts-and-decisions.base`]: factsAndDecisions,
  [`${OBSIDIAN_FOLDERS.templates}/cabecao-web-clipper.json`]: webClipper,
};

const RAW_COLOUR = "#8d8d8d";

/** As Obsidian stores it, with `#rrggbb` as one number. */
function colourGroup(query: string, colour: string): { query: string; color: object } {
  return { query, color: { a: 1, rgb: parseInt(colour.slice(1), 16) } };
}

/** Colour groups by their query. */
export function colourGroups(): Record<string, unknown> {
  const groups = [
    colourGroup(`path:${RAW}/`, RAW_COLOUR),
    ...NOTE_TYPES.map((type) => colourGroup(`path:${TYPE_FOLDERS[type]}/ OR [type:${type}]`, TYPE_COLOURS[type])),
  ];
  return Object.fromEntries(groups.map((group) => [group.query, group]));
}

/** Obsidian's type for each property that it could get wrong from a first, empty value. */
export function propertyTypes({ relations }: BrainConfig): Record<string, unknown> {
  const namesByType = {
    date: ["created", "updated", "confirmed", "valid_from", "valid_until", "expires_at"],
    datetime: ["approved_at"],
    checkbox: ["private"],
    text: ["scope", "origin", "trust", "edited_by", "approved_by", "predicate"],
    multitext: ["sources", "supersedes", "superseded_by", "influenced_by", ...RELATIONS, ...relations],
  };
  const pairs = Object.entries(namesByType).flatMap(([type, names]) => names.map((name) => [name, type]));
  return Object.fromEntries(pairs);
}
