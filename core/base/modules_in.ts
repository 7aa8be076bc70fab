export type Modules<Export> = Record<string, () => Promise<{ default: Export }>>;

/**
 * A loader for each module in a folder, by file name; names that start with `_` are internals. The build replaces the
 * callers of this function with static lists (scripts/_bake.ts), so adding a file is all that registering takes.
 */
export function modulesIn<Export>(folder: URL): Modules<Export> {
  const files = [...Deno.readDirSync(folder)].map(({ name }) => name).filter((name) => /^[^_].*\.ts$/.test(name));
  const modules: Modules<Export> = {};
  for (const file of files.sort()) {
    modules[file.slice(0, -".ts".length)] = () => import(new URL(file, folder).href);
  }
  return modules;
}
