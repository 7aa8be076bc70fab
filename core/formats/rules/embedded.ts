// The build evaluates this module and puts its values among the bundle's assets (scripts/_bake.ts), so the executable never
// reads the `rules/` folder or parses its YAML.
import { parse } from "yaml";

export interface EmbeddedRule {
  /** The file's name without `.yaml`. */
  id: string;
  /** The file's text, for `rules explain`. */
  text: string;
  data: unknown;
}

/** The built-in rules in `rules/<kind>/`, by id. */
export function embeddedRules(kind: string): EmbeddedRule[] {
  const folder = new URL(`../../../rules/${kind}/`, import.meta.url);
  const names = [...Deno.readDirSync(folder)].map(({ name }) => name).filter((name) => name.endsWith(".yaml"));
  return names.sort().map((name) => {
    const text = Deno.readTextFileSync(new URL(name, folder));
    return { id: name.slice(0, -".yaml".length), text, data: parse(text) };
  });
}
