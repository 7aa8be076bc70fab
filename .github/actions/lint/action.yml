name: cabecao lint
description: Check a folder of Markdown for broken links, invalid frontmatter, secrets and more.

inputs:
  folder:
    description: The top of the vault.
    default: "."
  fail-on:
    description: The lowest severity that fails the step (error, warning or info).
    default: error
  baseline:
    description: A committed baseline file, whose findings are left out.
  ignore:
    description: Globs of files to leave alone, one to a line.
  sarif-file:
    description: Where to write a SARIF report as well.
  version:
    description: The release to install. By default, the tag that names this action, else the latest release.
  executable:
    description: A cabecao that is already on the runner, to use instead of installing one.

runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/run.sh"
      env:
        ACTION_REF: ${{ github.action_ref }}
        CABECAO_REPOSITORY: ${{ github.action_repository }}
        INPUT_FOLDER: ${{ inputs.folder }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_IGNORE: ${{ inputs.ignore }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_EXECUTABLE: ${{ inputs.executable }}
