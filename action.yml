name: foremand check
description: Runs the project's checks on a branch, and audits its diff and its pull request's text.
inputs:
  base:
    description: What to compare with, such as origin/main. By default, the pull request's base.
    default: ""
  message:
    description: The text whose claims are audited.
    default: ${{ github.event.pull_request.body }}
  trust:
    description: Whether to run the commands in the base's .foreman.toml. Set it to false if there is no such file.
    default: "true"
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.13"
        update-environment: false

    # -I keeps the project's own modules from standing in for ours.
    - name: Install foreman-daemon
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SOURCE: ${{ github.action_path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/foreman-daemon"
        "$RUNNER_TEMP/foreman-daemon/bin/python" -I -m pip install --quiet --no-compile --disable-pip-version-check \
          --constraint "$SOURCE/constraints.txt" "$SOURCE"

    - name: Judge the branch
      shell: bash
      env:
        CHECK_BASE: ${{ inputs.base }}
        CHECK_MESSAGE: ${{ inputs.message }}
        CHECK_TRUST: ${{ inputs.trust }}
      run: |
        options=(--base "$CHECK_BASE" --message - --format markdown --data-dir "$RUNNER_TEMP/foreman-data")
        case $CHECK_TRUST in
          true | True | TRUE) options+=(--trust) ;;
          false | False | FALSE) ;;
          *) echo "::error::The input trust must be true or false."; exit 2 ;;
        esac
        export -n CHECK_BASE CHECK_MESSAGE CHECK_TRUST

        # A contributor controls much of what is printed from here on. One stream keeps it between the two marks.
        exec 2>&1
        resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$resume"
        trap 'printf "\n::%s::\n" "$resume"' EXIT

        # If this fails, the check says what to do.
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags --no-recurse-submodules --unshallow \
            origin '+refs/heads/*:refs/remotes/origin/*' || true
        fi

        own=$RUNNER_TEMP/foreman-daemon/bin
        "$own/python" -I "$own/foremand" check "${options[@]}" <<< "$CHECK_MESSAGE" | tee -a "$GITHUB_STEP_SUMMARY"
