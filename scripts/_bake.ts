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

/** As a string, since JSON parses faster than code. */
function jsonLiteral(value: unknown): string {
  return JSON.stringify(JSON.stringify(value));
}

/** The bundle's chunks lie beside `assets/`. */
const RULES_MODULE = `export const embeddedRules = (kind) =>
  JSON.parse(Deno.readTextFileSync(new URL("./assets/rules/" + kind + ".json", import.meta.url)));`;

/** A file for each kind, which a command reads only if it needs it. As code, the rules cost each thread 3 ms to load. */
export function writeRules(assets: string): void {
  Deno.mkdirSync(`${assets}/rules`);
  for (const { name, isDirectory } of Deno.readDirSync(new URL("rules/", ROOT))) {
    if (isDirectory) Deno.writeTextFileSync(`${assets}/rules/${name}.json`, JSON.stringify(embeddedRules(name)));
  }
}

/** Writes the stand-in modules to `folder`, and gives the import map entries that put them in place. */
export function bake(folder: URL): Record<string, string> {
  const modules = [
    ...FOLDER_LISTS.map(([module, name, listed]) => [module, folderList(name, new URL(listed, ROOT))]),
    ["core/formats/rules/embedded.ts", RULES_MODULE],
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
