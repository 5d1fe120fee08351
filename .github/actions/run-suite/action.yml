name: Run the suite
description: Runs the built shadeproof on this runner, and uploads its results and failures.

inputs:
  name:
    description: Names the artifacts. It must differ between the jobs of a workflow.
    required: true
  flags:
    description: For `shadeproof run`, separated by spaces.
    required: true

runs:
  using: composite
  steps:
    - uses: actions/download-artifact@v5
      with:
        name: shadeproof-${{ runner.os }}-${{ runner.arch }}
        path: installed
    # 101 says that tests failed. Whether that is news is for `shadeproof regressions` to say.
    - shell: bash
      env:
        FLAGS: ${{ inputs.flags }}
      run: |
        chmod +x installed/*
        read -ra flags <<<"$FLAGS"
        installed/shadeproof run "${flags[@]}" --batch "$BATCH" --results results.jsonl || [[ $? -eq 101 ]]
    - if: always()
      uses: actions/upload-artifact@v4
      with:
        name: results-${{ inputs.name }}
        path: results.jsonl
        overwrite: true
    - if: always()
      uses: actions/upload-artifact@v4
      with:
        name: failures-${{ inputs.name }}
        path: target/failures
        if-no-files-found: ignore
        overwrite: true
