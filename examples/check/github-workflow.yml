# Copy this to .github/workflows/, and change infra to the folder of your templates or to cdk.out.
name: Check the ECS services
on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - name: Install Steady
        env:
          # A repository variable: where you keep the release archive that `mvn package` makes.
          STEADY_ARCHIVE_URL: ${{ vars.STEADY_ARCHIVE_URL }}
        run: |
          mkdir "$RUNNER_TEMP/steady"
          curl --fail --silent --show-error --location "$STEADY_ARCHIVE_URL" |
            tar -xz -C "$RUNNER_TEMP/steady" --strip-components 1
          echo "$RUNNER_TEMP/steady" >> "$GITHUB_PATH"

      # These two are for code scanning, and can be left out. Errors must not stop the upload, but bad input does.
      - name: Write SARIF
        run: steady check --format sarif infra > steady.sarif || [ $? -eq 1 ]
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: steady.sarif
          category: steady

      - name: Annotate the lines to fix, and fail on an error
        run: steady check --format github infra
