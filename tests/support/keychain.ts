// Stand-ins for the programs that `ask` starts: keychains and agents.
import { lay, snapshot } from "./machine.ts";

/** Stand-ins that follow the documented contracts. Each keeps its entries, and its arguments, beside itself. */
export const KEYCHAINS = {
  "secret-tool": `for last; do :; done
case $1 in store) cat > "$0.$last" ;; lookup) cat "$0.$last" ;; clear) rm "$0.$last" ;; esac`,
  security: `[ "$1" = -i ] && read -r line && set -- $line
case $1 in
  add-*) for pair in $(echo "$8" | sed 's/../& /g'); do printf "\\\\$(printf %o "0x$pair")"; done > "$0.$6" ;;
  find-*) cat "$0.$5" && echo ;;
  delete-*) rm "$0.$5" ;;
esac`,
  powershell: "tr a-z n-za-m; echo",
};

export function install(folder, name, script) {
  lay(folder, { [name]: `#!/bin/sh\nprintf '%s\\n' "$@" >> "$0-arguments"\n${script}\n` });
  Deno.chmodSync(`${folder}/${name}`, 0o755);
  return `${folder}/${name}`;
}

/** The text of every file in a folder, for checking that a key is in none. */
export const textOf = (folder) =>
  Object.values(snapshot(folder)).map((hex) => new TextDecoder().decode(Uint8Array.fromHex(hex))).join();
