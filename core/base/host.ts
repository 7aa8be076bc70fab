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
  /** Absent when git is not installed. */
  git?: string;
  env: Record<string, string>;
}

/**
 * The machine as a worker knows it. `Services` names the parts of the launcher that some code needs; the whole list is
 * `LauncherServices` in cli/door.ts.
 */
export interface Host<Services = object> extends HostFacts {
  launcher: Services;
}
