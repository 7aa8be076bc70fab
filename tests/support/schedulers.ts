// The schedulers here are scripts that keep their documented contracts. PATH holds nothing else that could be one.
import { lay } from "./machine.ts";

const RECORD = 'echo "$*" >> "$HOME/calls"';
const FAKES = {
  crontab: `case $1 in
    -l) [ -e "$HOME/table" ] || { echo "no crontab for you" >&2; exit 1; }; cat "$HOME/table" ;;
    -) cat > "$HOME/table" ;;
  esac`,
  systemctl: `${RECORD}; [ -e "$HOME/session" ]`,
  launchctl: RECORD,
  schtasks: `case $1 in
    /query) cat "$HOME/task" ;;
    /create) iconv -f UTF-16 -t UTF-8 "$5" > "$HOME/task" ;;
    /delete) rm "$HOME/task" ;;
  esac`,
};

export async function withSchedulers(fleet, names) {
  const peer = fleet.machine("laptop");
  peer.root = `${peer.home}/it's 100% $MINE & "odd"`;
  await peer.init();
  const bin = `${peer.home}/bin`;
  lay(bin, Object.fromEntries(names.map((name) => [name, `#!/bin/sh\nPATH=/usr/bin:/bin\n${FAKES[name]}\n`])));
  for (const name of names) Deno.chmodSync(`${bin}/${name}`, 0o755);
  Deno.symlinkSync(peer.host.git, `${bin}/git`);
  Deno.symlinkSync("/bin/sh", `${bin}/sh`);
  peer.env.PATH = bin;
  return [peer, (path) => Deno.readTextFileSync(`${peer.home}/${path}`)];
}
