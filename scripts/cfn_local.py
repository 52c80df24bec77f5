"""Starts cfn with every AWS call sent to its --endpoint, which is where `steady serve` listens.

`cfn test` and `cfn invoke` build the public STS address themselves, whatever AWS_ENDPOINT_URL says.
When --endpoint is `sam local start-lambda`, give the address of `steady serve` as --aws-endpoint.
With `steady serve --containers`, give the key that it prints as --access-key.
"""

import argparse
import json
import os
import sys
from pathlib import Path

from rpdk.core import boto_helpers, cli, test


def confine_to(endpoint: str, access_key: str) -> None:
    """Replaces the user's AWS settings with dummy credentials and one endpoint."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        del os.environ[name]
    os.environ.update(
        AWS_ACCESS_KEY_ID=access_key,
        AWS_SECRET_ACCESS_KEY="testing",
        AWS_SESSION_TOKEN="testing",
        AWS_DEFAULT_REGION=test.DEFAULT_REGION,
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
        AWS_EC2_METADATA_DISABLED="true",
        AWS_ENDPOINT_URL=endpoint,
        no_proxy="*",
    )
    boto_helpers.get_service_endpoint = lambda _service, _region: endpoint


def use_local_exports() -> None:
    """Gives the inputs' {{variables}} their values. `cfn test` would look for each among the account's exports."""
    exports = json.loads(Path(__file__).with_name("contract-exports.json").read_text(encoding="utf-8"))
    test.get_cloudformation_exports = lambda *_arguments: exports


def default_to_this_folders_function() -> None:
    """Names the function as template.yml does, since `cfn invoke` sends no type name to route by."""
    settings = Path(".rpdk-config")
    if settings.is_file():
        type_name: str = json.loads(settings.read_text(encoding="utf-8"))["typeName"]
        test.DEFAULT_FUNCTION = type_name.rpartition("::")[2] + "Function"


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--endpoint", default=test.DEFAULT_ENDPOINT)
    endpoint = parser.parse_known_args(arguments)[0].endpoint

    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--aws-endpoint", default=endpoint)
    parser.add_argument("--access-key", default="testing")
    own, for_cfn = parser.parse_known_args(arguments)

    confine_to(own.aws_endpoint, own.access_key)
    use_local_exports()
    default_to_this_folders_function()
    cli.main(for_cfn)


if __name__ == "__main__":
    main(sys.argv[1:])
