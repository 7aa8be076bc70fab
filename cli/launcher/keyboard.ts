// Where the user's keys come from on each OS. Whoever has a keyboard, and is not marked as an agent, is the user.

export interface Keyboard extends Disposable {
  read(bytes: Uint8Array): Promise<number | null>;
  setRaw(raw: boolean): void;
}

/** What a keyboard is made from. A test puts another OS's in their place. */
export interface InputDevices {
  os: string;
  stdin: Pick<typeof Deno.stdin, "isTerminal" | "read" | "setRaw">;
  open(path: string): Keyboard;
}

const THIS_MACHINE: InputDevices = { os: Deno.build.os, stdin: Deno.stdin, open: (path) => Deno.openSync(path) };

/** The sandbox cannot open the console by name. Nor would that prove much: an application's child gets a hidden one. */
function consoleInput({ stdin }: InputDevices): Keyboard | undefined {
  if (!stdin.isTerminal()) return undefined;
  return {
    read: (bytes) => stdin.read(bytes),
    setRaw: (raw) => stdin.setRaw(raw),
    // Standard input stays open for the next question.
    [Symbol.dispose]: () => {},
  };
}

function controllingTerminal(devices: InputDevices): Keyboard | undefined {
  try {
    return devices.open("/dev/tty");
  } catch {
    // Failing to open it is how a process learns that it has none, and each OS gives another error.
    return undefined;
  }
}

/** Undefined when the process has no terminal. */
export function openTerminal(devices: InputDevices = THIS_MACHINE): Keyboard | undefined {
  return devices.os === "windows" ? consoleInput(devices) : controllingTerminal(devices);
}

export function hasTerminal(): boolean {
  using keyboard = openTerminal();
  return keyboard !== undefined;
}
