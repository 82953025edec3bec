- id: aios-check
  name: Instruction files match the code
  description: Fails a commit that makes a line of AGENTS.md, CLAUDE.md or another instruction file false.
  entry: aios check
  language: python
  # It is the code that changes, so no instruction file need be staged.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
