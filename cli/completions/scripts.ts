// Each script walks the words typed so far to a level, then offers a flag's choices, the flags, or the level's words.
// Where there is nothing to offer, the shell falls back to file names.
import { posixQuote } from "../../core/base/shell.ts";
import type { Level, Word } from "./tree.ts";

const fishQuote = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
const powerShellQuote = (text: string): string => `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;

/** What can follow, by `level` for its words, `level -` for its flags, and `level --flag` for a flag's value. */
function offers(levels: Level[]): [key: string, Word[]][] {
  const table: [string, Word[]][] = [];
  for (const { path, words, flags } of levels) {
    table.push([path, words], [`${path} -`, flags]);
    for (const { name, values } of flags) {
      if (values) table.push([`${path} ${name}`, values.map((value) => ({ name: value, description: "" }))]);
    }
  }
  return table;
}

/** One arm of a `case` for each distinct list, since most flags take a free value. */
function caseArms(levels: Level[], spell: (word: Word) => string): [keys: string[], list: string][] {
  return [...Map.groupBy(offers(levels), ([, words]) => words.map(spell).join(" "))]
    .map(([list, same]) => [same.map(([key]) => key), list]);
}

/** Bash 3 has no associative array, so the table is a function that sets `offered`, and fails for an unknown key. */
function posixTable(levels: Level[], spell: (word: Word) => string): string {
  const cases = caseArms(levels, spell).map(([keys, list]) =>
    `    ${keys.map(posixQuote).join("|")}) offered=(${list}) ;;`
  );
  return `_cabecao_offer() {
  case $1 in
${cases.join("\n")}
    *) offered=(); return 1 ;;
  esac
}

# Given the word being typed and then those before it, sets offered.
_cabecao_walk() {
  local current=$1 level=cabecao flag= word
  shift
  for word in "$@"; do
    if [[ -n $flag ]]; then [[ $word == "=" ]] || flag=
    elif [[ $word != - ]] && _cabecao_offer "$level $word"; then
      if [[ $word == -* ]]; then flag=$word; else level="$level $word"; fi
    fi
  done
  if [[ -z $flag && $current == -* ]]; then flag=-; fi
  _cabecao_offer "$level\${flag:+ $flag}"
}`;
}

function bash(levels: Level[]): string {
  return `# Add to ~/.bashrc: eval "$(cabecao completions bash)"
${posixTable(levels, ({ name }) => posixQuote(name))}

_cabecao() {
  local offered word current=\${COMP_WORDS[COMP_CWORD]#=}
  _cabecao_walk "$current" "\${COMP_WORDS[@]:1:COMP_CWORD-1}"
  COMPREPLY=()
  for word in "\${offered[@]}"; do
    if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
  done
}
complete -o default -F _cabecao cabecao
`;
}

/** As `_describe` takes it: `name:description`. */
function zshWord({ name, description }: Word): string {
  const escaped = name.replaceAll(":", "\\:");
  return posixQuote(description ? `${escaped}:${description}` : escaped);
}

function zsh(levels: Level[]): string {
  return `#compdef cabecao
# Add to ~/.zshrc, after compinit: eval "$(cabecao completions zsh)"
${posixTable(levels, zshWord)}

_cabecao() {
  local -a offered before=("\${(@)words[2,CURRENT-1]}")
  if compset -P 1 '--*='; then before+=("\${IPREFIX%=}"); fi
  _cabecao_walk "$PREFIX" "\${before[@]}"
  _describe cabecao offered || _files
}
if [[ $funcstack[1] == _cabecao ]]; then _cabecao "$@"; else compdef _cabecao cabecao; fi
`;
}

function fish(levels: Level[]): string {
  const cases = caseArms(levels, ({ name, description }) => fishQuote(`${name}\t${description}`))
    .map(([keys, list]) =>
      `        case ${keys.map(fishQuote).join(" ")}\n            ${list ? `printf '%s\\n' ${list}` : "true"}`
    );
  return `# Save with: cabecao completions fish > ~/.config/fish/completions/cabecao.fish
function __cabecao_offer
    switch $argv[1]
${cases.join("\n")}
        case '*'
            return 1
    end
end

function __cabecao_complete
    set -l level cabecao
    set -l flag
    for word in (commandline -opc)[2..-1]
        if set -q flag[1]
            set flag
        else if test "$word" != -; and __cabecao_offer "$level $word" >/dev/null
            string match -q -- '-*' $word; and set flag $word; or set level "$level $word"
        end
    end
    if not set -q flag[1]; and string match -q -- '-*' (commandline -ct)
        set flag -
    end
    set -l offered (__cabecao_offer (string join -- ' ' $level $flag))
    set -q offered[1]; and printf '%s\\n' $offered; or __fish_complete_path (commandline -ct)
end
complete -c cabecao -f -a '(__cabecao_complete)'
`;
}

function powershell(levels: Level[]): string {
  const pair = ({ name, description }: Word): string => powerShellQuote(`${name}|${description || name}`);
  const table = offers(levels).map(([key, words]) => `    ${powerShellQuote(key)} = @(${words.map(pair).join(", ")})`);
  return `# Add to $PROFILE: cabecao completions powershell | Out-String | Invoke-Expression
Register-ArgumentCompleter -Native -CommandName cabecao -ScriptBlock {
  param($current, $command, $cursor)
  $offers = @{
${table.join("\n")}
  }
  $level = 'cabecao'
  $flag = ''
  foreach ($element in $command.CommandElements | Select-Object -Skip 1) {
    if ($element.Extent.EndOffset -ge $cursor) { break }
    $word = $element.Extent.Text
    if ($flag) { $flag = '' }
    elseif ($word -ne '-' -and $offers.ContainsKey("$level $word")) {
      if ($word.StartsWith('-')) { $flag = $word } else { $level = "$level $word" }
    }
  }
  if (-not $flag -and $current.StartsWith('-')) { $flag = '-' }
  foreach ($offer in $offers["$level $flag".Trim()]) {
    $name, $description = $offer -split '\\|', 2
    if ($name.StartsWith($current)) {
      [System.Management.Automation.CompletionResult]::new($name, $name, 'ParameterValue', $description)
    }
  }
}
`;
}

export const SCRIPTS: Record<string, (levels: Level[]) => string> = { bash, zsh, fish, powershell };
