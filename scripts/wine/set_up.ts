// Installs what the Windows build needs to run on Linux: Wine, Deno for Windows and git for Windows.
import { namesIn, removeAll, statOf } from "../../core/base/files.ts";
import { scratchFolder } from "../_script.ts";
import { DRIVE_C, inTree, run, succeeds, TREE, WINE_DIR } from "./root.ts";

/** Debian 13. The Wine of Debian 12 lacks a library that Deno needs. */
const SUITE = "trixie";
const PACKAGES = ["wine", "wine64", "gcc-mingw-w64-x86-64-win32", "libz-mingw-w64-dev", "make", "xz-utils"];
const COMPILER = "x86_64-w64-mingw32";
/** Only what works between folders. Unoptimised, it builds several times sooner. */
const GIT_SETTINGS = [
  "uname_S=MINGW",
  "MSYSTEM=MINGW64",
  `CC=${COMPILER}-gcc`,
  `AR=${COMPILER}-ar`,
  `RC=${COMPILER}-windres -O coff`,
  "CFLAGS=-O0 -w",
  "LDFLAGS=-static /build/no_user32.o",
  "USE_LIBPCRE=",
  "USE_GETTEXT_SCHEME=",
  ...["OPENSSL", "CURL", "EXPAT", "ICONV", "GETTEXT"].map((library) => `NO_${library}=1`),
];
const GIT_NAMES = ["git", "git-upload-pack", "git-receive-pack"];

export const WINDOWS_DENO: string = `${DRIVE_C}/deno/deno.exe`;

async function installDebian(): Promise<void> {
  if (!await succeeds(["sh", "-c", "command -v debootstrap"])) {
    await run(["apt-get", "update"]);
    await run(["apt-get", "install", "--yes", "debootstrap"]);
  }
  await run(["debootstrap", "--variant=minbase", SUITE, TREE]);
}

async function installWine(): Promise<void> {
  const sources = Deno.readTextFileSync(`${TREE}/etc/apt/sources.list`);
  Deno.writeTextFileSync(`${TREE}/etc/apt/sources.list.d/src.list`, sources.replace(/^deb /gm, "deb-src "));
  await run(["chroot", TREE, "apt-get", "update"]);
  await run(["chroot", TREE, "apt-get", "install", "--yes", "--no-install-recommends", ...PACKAGES]);
}

async function compile(source: string, flags: string[]): Promise<void> {
  Deno.copyFileSync(new URL(source, import.meta.url), `${TREE}/build/${source}`);
  await run(inTree([`${COMPILER}-gcc`, "-Wall", ...flags, `/build/${source}`]));
}

/** Git's own Windows port, from Debian's source package. */
async function buildGit(): Promise<void> {
  removeAll(`${TREE}/build`);
  Deno.mkdirSync(`${TREE}/build/git`, { recursive: true });
  await run(["chroot", TREE, "env", "--chdir=/build", "apt-get", "source", "--download-only", "git"]);
  const archive = namesIn(`${TREE}/build`).find((name) => name.endsWith(".orig.tar.xz"));
  await run(inTree(["tar", "--extract", `--file=/build/${archive}`, "--directory=/build/git", "--strip-components=1"]));
  await compile("no_user32.c", ["-c", "-o", "/build/no_user32.o"]);
  const jobs = `--jobs=${navigator.hardwareConcurrency}`;
  await run(inTree(["make", "--silent", "--directory=/build/git", jobs, ...GIT_SETTINGS, "git.exe"]));
}

async function installGit(): Promise<void> {
  const bin = `${DRIVE_C}/git/bin`;
  Deno.mkdirSync(bin, { recursive: true });
  for (const folder of ["hooks", "info"]) {
    Deno.mkdirSync(`${DRIVE_C}/git/share/git-core/templates/${folder}`, { recursive: true });
  }
  await compile("sh.c", ["-municode", "-o", "/build/sh.exe"]);
  Deno.copyFileSync(`${TREE}/build/sh.exe`, `${bin}/sh.exe`);
  for (const name of GIT_NAMES) Deno.copyFileSync(`${TREE}/build/git/git.exe`, `${bin}/${name}.exe`);
}

async function installDeno(): Promise<void> {
  using scratch = scratchFolder();
  await run(["npm", "pack", "--silent", `@deno/win32-x64@${Deno.version.deno}`], { cwd: scratch.path, stdout: "null" });
  const [archive] = namesIn(scratch.path);
  await run(["tar", "--extract", `--file=${archive}`, "package/deno.exe"], { cwd: scratch.path });
  Deno.mkdirSync(`${DRIVE_C}/deno`, { recursive: true });
  Deno.copyFileSync(`${scratch.path}/package/deno.exe`, WINDOWS_DENO);
}

/** Each step leaves a file of its name when it is done, so a second run does only what is missing. */
const STEPS = {
  [`debian-${SUITE}`]: installDebian,
  "wine": installWine,
  "git-built": buildGit,
  "git": installGit,
  [`deno-${Deno.version.deno}`]: installDeno,
};

export async function setUpWine(): Promise<void> {
  if (Deno.build.target !== "x86_64-unknown-linux-gnu" || Deno.uid() !== 0) {
    throw new Error("Wine runs in a Debian tree of its own, which takes root on Debian or Ubuntu for x64.");
  }
  Deno.mkdirSync(`${WINE_DIR}/done`, { recursive: true });
  for (const [name, step] of Object.entries(STEPS)) {
    const marker = `${WINE_DIR}/done/${name}`;
    if (statOf(marker)) continue;
    console.log(`Setting up ${name} in ${WINE_DIR}`);
    await step();
    Deno.writeTextFileSync(marker, "");
  }
}
