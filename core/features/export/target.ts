// Where an export goes. The launcher grants just this file and its draft.
export type ExportFormat = "canvas" | "html";

/** A canvas names notes from the vault's root, so it belongs there. A page is for elsewhere. */
export function defaultTarget(format: ExportFormat, brain: string, cwd: string): string {
  return `${format === "canvas" ? brain : cwd}/cabecao-graph.${format}`;
}

export function draftOf(target: string): string {
  return `${target}.tmp`;
}
