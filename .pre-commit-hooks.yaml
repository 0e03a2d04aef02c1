# pre-commit activates this hook's virtualenv. The entry undoes that, so that the project's checks run in the user's.
# It sets no PRE_COMMIT_TO_REF when the push holds the first commit.
- id: foremand-check
  name: foremand check
  description: Runs the project's checks on the commit that is pushed, and audits its diff.
  language: python
  entry: |
    sh -c '
      own=$VIRTUAL_ENV/bin
      PATH=${PATH#"$own":}
      python=$(command -v python)
      VIRTUAL_ENV=${python%/bin/python}
      [ -f "$VIRTUAL_ENV/pyvenv.cfg" ] || unset VIRTUAL_ENV
      pushed=${PRE_COMMIT_TO_REF:-${PRE_COMMIT_LOCAL_BRANCH:-HEAD}}
      exec "$own/python" -I "$own/foremand" check --commit "$pushed" "$@"
    ' foremand
  stages: [pre-push]
  minimum_pre_commit_version: "3.2.0"
  pass_filenames: false
  always_run: true
  verbose: true # A pass may come with notes, such as that no check ran.
