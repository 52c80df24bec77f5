# Copy this to .pre-commit-config.yaml, and change infra to the folder of your templates. steady must be on PATH.
repos:
  - repo: local
    hooks:
      - id: steady-check
        name: steady check
        language: system
        # The whole folder, since a change to one stack can break a service in another.
        entry: steady check infra
        pass_filenames: false
        files: ^infra/
