// Fails unless each stack or stage in FOLDER/cdk.out has an error in FOLDER/findings.json, and FOLDER/findings.txt
// names the construct of each error.
const { readFileSync } = require("node:fs");
const { join } = require("node:path");

const folder = process.argv[2];
const read = (file) => readFileSync(join(folder, file), "utf8");

const stacks = Object.values(JSON.parse(read("cdk.out/manifest.json")).artifacts)
  .filter(({ type }) => type === "aws:cloudformation:stack" || type === "cdk:cloud-assembly")
  .map((artifact) => artifact.displayName ?? artifact.properties.displayName);
const errors = JSON.parse(read("findings.json")).findings.filter(({ severity }) => severity === "error");
const text = read("findings.txt");

const problems = [
  ...(stacks.length === 0 ? ["the app has no stacks"] : []),
  ...stacks
    .filter((stack) => !errors.some(({ construct }) => construct?.startsWith(`${stack}/`)))
    .map((stack) => `no error is about a construct of ${stack}`),
  ...errors
    .filter(({ construct }) => !construct || !text.includes(construct))
    .map(({ rule, resource, file }) => `the text gives no construct path for ${rule} on ${resource} in ${file}`),
];

for (const problem of problems) {
  console.error(`check-cdk: ${problem}. See ${join(folder, "findings.txt")}`);
}
if (problems.length > 0) {
  process.exit(1);
}
console.log(`Each of the ${stacks.length} broken stacks has an error.`);
