# Copy this to .github/workflows/notes.yml in your notes' repository.
# Replace OWNER/REPOSITORY with the repository that you get cabecao from, and name one of its releases.
name: Notes

on: [push, pull_request]

permissions:
  contents: read
  security-events: write # Only for the upload to code scanning.

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/REPOSITORY/.github/actions/lint@v0.2.0
        with:
          fail-on: warning
          sarif-file: lint.sarif
      # Optional. A private repository needs GitHub Code Security for this step.
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('lint.sarif') != '' }}
        with:
          sarif_file: lint.sarif
