"""Generates and builds the footprint benchmarks' baseline: `cfn init`'s Java scaffold with the ECS client added.

Usage: scaffold.py FOLDER, run by the Python of the environment that holds cfn.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
TYPE_NAME = "Stock::ECS::Cluster"
RPDK = "aws-cloudformation-rpdk-java-plugin"

# The scaffold does not resolve without the schema pin and the exclusion. Neither adds anything to its jar.
MANAGED = """<dependencyManagement><dependencies>
  <dependency>
    <groupId>software.amazon.awssdk</groupId><artifactId>bom</artifactId><version>{sdk}</version>
    <type>pom</type><scope>import</scope>
  </dependency>
  <dependency>
    <groupId>software.amazon.cloudformation</groupId>
    <artifactId>aws-cloudformation-resource-schema</artifactId><version>2.0.10</version>
  </dependency>
</dependencies></dependencyManagement>
<dependencies>
  <dependency><groupId>software.amazon.awssdk</groupId><artifactId>ecs</artifactId></dependency>"""
RPDK_VERSION = """<version>{rpdk}</version>
<exclusions><exclusion>
  <groupId>software.amazon.awssdk</groupId><artifactId>cloudwatchevents</artifactId>
</exclusion></exclusions>"""


def find(pattern: str, file: Path) -> str:
    match = re.search(pattern, file.read_text(encoding="utf-8"))
    if match is None:
        sys.exit(f"{file} has nothing like {pattern}")
    return match[1]


def add_ecs_client(pom: Path) -> None:
    """Uses the SDK and RPDK versions that Steady does."""
    sdk = find(r"<awssdk.version>(.+?)<", ROOT / "pom.xml")
    rpdk = find(rf"{RPDK}</artifactId>\s*<version>(.+?)<", ROOT / "aws-ecs-cluster/pom.xml")
    text = pom.read_text(encoding="utf-8")
    text = text.replace("<dependencies>", MANAGED.format(sdk=sdk), 1)
    text = text.replace("<version>[2.0.0,3.0.0)</version>", RPDK_VERSION.format(rpdk=rpdk), 1)
    pom.write_text(text, encoding="utf-8")


def use_cluster_schema(folder: Path) -> None:
    """Gives the baseline the same model to bind as Steady's cluster has."""
    schema = json.loads((ROOT / "schemas/steady-ecs-cluster.json").read_text(encoding="utf-8"))
    schema["typeName"] = TYPE_NAME
    schema.pop("typeConfiguration", None)
    (folder / "stock-ecs-cluster.json").write_text(json.dumps(schema, indent=2), encoding="utf-8")


def main(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    # The scaffold's build runs `cfn generate` from PATH.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    init = ["cfn", "init", "--type-name", TYPE_NAME, "--artifact-type", "RESOURCE"]
    subprocess.run(init, cwd=folder, input="stock.ecs.cluster\n1\n", text=True, check=True)
    add_ecs_client(folder / "pom.xml")
    use_cluster_schema(folder)
    with (folder / "lombok.config").open("a", encoding="utf-8") as config:
        config.write("\nconfig.stopBubbling = true\n")  # Lombok would otherwise read Steady's settings too.
    shutil.copy(HERE / "ReadHandler.java", folder / "src/main/java/stock/ecs/cluster")
    subprocess.run(["mvn", "--batch-mode", "-Dmaven.test.skip", "package"], cwd=folder, check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
