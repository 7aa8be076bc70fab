# Needs cabecao on PATH. Links span files, so the hook checks the whole folder rather than the staged names.
- id: cabecao-lint
  name: cabecao lint
  description: Check Markdown notes for broken links, invalid frontmatter, secrets and more.
  entry: cabecao lint
  args: ["."]
  language: system
  pass_filenames: false
  always_run: true
