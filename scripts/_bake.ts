// Some modules look at the source tree when they load. The bundle gets their values instead, through an import map.
import { commandSpecs } from "../cli/_specs.ts";
import { modulesIn } from "../core/base/modules_in.ts";
import { VERSION } from "../core/base/version.ts";
import { embeddedRules } from "../core/formats/rules/embedded.ts";

export const ROOT: URL = new URL("../", import.meta.url);

/** The module that lists a folder, what it exports, and the folder. */
const FOLDER_LISTS = [
  ["core/operations/runner/registry.ts", "operationModules", "core/operations/"],
  ["core/setup/rules/kinds.ts", "ruleKinds", "core/setup/rules/kinds/"],
  ["core/operations/recovery/kinds.ts", "recoveries", "core/operations/recovery/kinds/"],
  ["cli/_command_modules.ts", "commandModules", "cli/commands/"],
  ["cli/launcher/_grants.ts", "grantModules", "cli/launcher/grants/"],
  ["cli/launcher/_services.ts", "serviceModules", "cli/launcher/services/"],
];

function folderList(name: string, folder: URL): string {
  const loaders = Object.keys(modulesIn(folder))
    .map((key) => `${JSON.stringify(key)}: () => import(${JSON.stringify(new URL(`${key}.ts`, folder).href)})`);
  return `export const ${name} = {${loaders.join(",\n")}};`;
}

/** As a string, since JSON parses faster than code and a kind that is never asked for is never parsed. */
function jsonLiteral(value: unknown): string {
  return JSON.stringify(JSON.stringify(value));
}

function rulesModule(): string {
  const folders = [...Deno.readDirSync(new URL("rules/", ROOT))].filter(({ isDirectory }) => isDirectory);
  const kinds = folders.map(({ name }) => `${JSON.stringify(name)}: ${jsonLiteral(embeddedRules(name))}`).sort();
  return `const kinds = {${kinds.join(",\n")}};\nexport const embeddedRules = (kind) => JSON.parse(kinds[kind]);`;
}

/** Writes the stand-in modules to `folder`, and gives the import map entries that put them in place. */
export function bake(folder: URL): Record<string, string> {
  const modules = [
    ...FOLDER_LISTS.map(([module, name, listed]) => [module, folderList(name, new URL(listed, ROOT))]),
    ["core/formats/rules/embedded.ts", rulesModule()],
    ["core/base/version.ts", `export const VERSION = ${JSON.stringify(VERSION)};`],
    ["cli/_specs.ts", `export const commandSpecs = JSON.parse(${jsonLiteral(commandSpecs)});`],
  ];
  const importMap: Record<string, string> = {};
  for (const [module, code] of modules) {
    const baked = new URL(module.replaceAll("/", "_").replace(/\.ts$/, ".js"), folder);
    Deno.writeTextFileSync(baked, code);
    importMap[new URL(module, ROOT).href] = baked.href;
  }
  return importMap;
}
