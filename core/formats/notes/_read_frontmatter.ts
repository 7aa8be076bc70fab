import { parseFlatYaml } from "./_flat_yaml.ts";
import { parseToml } from "./_toml.ts";
import { checkSize, type ParsedYaml, parseFullYaml } from "./_yaml.ts";
import type { FrontmatterFormat } from "./types.ts";

/** Throws a YamlFault for any format. JSON is read as the YAML that it also is, which gives each value's place. */
export function readFrontmatter(format: FrontmatterFormat, source: string): ParsedYaml {
  if (format === "toml") return parseToml(source);
  checkSize(source);
  return parseFlatYaml(source) ?? parseFullYaml(source);
}
