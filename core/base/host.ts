/** What the launcher tells a worker about this machine, since the sandbox keeps the worker from asking. */
export interface HostFacts {
  cwd: string;
  home: string;
  configDir: string;
  cacheDir: string;
  hostname: string;
  /** The name that commits and conflict copies give this machine. */
  machine: string;
  /** The program that starts this cabecao again. */
  executable: string;
  /** The folder of the bundle's files that are read only when needed. */
  assetsUrl: string;
  /** Absent when git is not installed. */
  git?: string;
  env: Record<string, string>;
}

/** A launcher service as the worker sees it: the same functions, less their first argument, all asynchronous. */
export type Remote<Service> = {
  [Name in keyof Service]: Service[Name] extends (launch: never, ...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export interface Host extends HostFacts {
  /** One of the few things that only the launcher can do. The command's profile must list it under `services`. */
  service<Service>(name: string): Remote<Service>;
}
