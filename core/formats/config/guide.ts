import guide from "./guide.md" with { type: "text" };

/** A new brain's `AGENTS.md`, and the `cabecao://schema` resource. */
export const GUIDE: string = guide;
