name: grader
description: Verify problems or grade submissions with grader, with annotations and a job summary

inputs:
  args:
    description: The command and its arguments. Quotes group words, and nothing else is expanded.
    default: verify --hide-secrets
  working-directory:
    description: Where to run it
    default: .

runs:
  using: composite
  steps:
    - id: look
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.ci/action" look >> "$GITHUB_OUTPUT"'
    - if: steps.look.outputs.workspace == 'empty'
      uses: actions/checkout@v4
      with:
        persist-credentials: false
    # Restored and saved apart, so that a job that fails on a verdict still keeps the build.
    - id: built
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/grader-tool
        key: grader-${{ runner.arch }}-${{ steps.look.outputs.key }}
    - if: steps.built.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.ci/action" build'
    - if: steps.built.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/grader-tool
        key: ${{ steps.built.outputs.cache-primary-key }}
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GRADER_ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/.ci/action" run'
