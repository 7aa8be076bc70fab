// The terminal as a whole screen, for `review` and `memories`, and the user's editor.
import { Problem } from "../../../core/base/problem.ts";
import { STATE_DIR } from "../../../core/formats/paths/layout.ts";
import type { ScreenEvent, ScreenSize, Service } from "../../door.ts";
import type { Launch } from "../launch.ts";
import { FullScreen } from "../screen/full_screen.ts";

/** The name comes from inside the sandbox, and goes to a shell on Windows. */
const DRAFT_NAME = /^draft-[\w-]{1,100}\.md$/;

let screen: FullScreen | undefined;

function screenOf({ identity, host }: Launch): FullScreen {
  if (identity.kind !== "user") throw new Problem("human_only", "Only the user can do this.", "Run it at a terminal.");
  screen ??= new FullScreen(host.env.TERM === "dumb");
  return screen;
}

/** As for git, the variable is a command for the shell, such as `code --wait`. */
function editorCommand({ host }: Launch, file: string): Deno.Command {
  const editor = host.env.VISUAL || host.env.EDITOR;
  if (Deno.build.os === "windows") {
    const args = [`/d /s /c "${editor || "notepad"} "${file.replaceAll("/", "\\")}""`];
    return new Deno.Command("cmd.exe", { args, windowsRawArguments: true });
  }
  return new Deno.Command("/bin/sh", { args: ["-c", `${editor || "vi"} "$1" </dev/tty >/dev/tty`, "editor", file] });
}

export default {
  open: (launch: Launch): void => screenOf(launch).enter(),
  close: (launch: Launch): void => screenOf(launch).leave(),
  size: (launch: Launch): ScreenSize => screenOf(launch).size(),
  draw: (launch: Launch, lines: string[]): void => screenOf(launch).draw(lines),
  next: (launch: Launch): Promise<ScreenEvent> => screenOf(launch).next(),

  async edit(launch: Launch, draft: string): Promise<number> {
    if (!DRAFT_NAME.test(draft)) throw new Problem("internal", "That is not a draft's name.", "Report this.");
    const screen = screenOf(launch);
    screen.leave();
    try {
      const { code } = await editorCommand(launch, `${launch.brain}/${STATE_DIR}/${draft}`).spawn().status;
      return code;
    } finally {
      screen.enter();
    }
  },
} satisfies Service<"screen">;
