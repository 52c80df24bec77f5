"""What could be lost on the way from Python, through jsii, to the package's JavaScript."""

import unittest
from typing import Any

from aws_cdk import App, Aspects, CfnParameter, Duration, Fn, Stack
from aws_cdk import aws_ecs as ecs
from aws_cdk.assertions import Template
from steady_cdk import Convergence, PreDeployTask, UseSteady


class UseSteadyTest(unittest.TestCase):
    def setUp(self) -> None:
        self.stack = Stack(App(), "Shop")
        self.service = ecs.CfnService(self.stack, "Service", task_definition="shop:1")

    def added_by(self, aspect: UseSteady) -> dict[str, Any]:
        """The properties that the aspect adds to the service."""
        Aspects.of(self.service).add(aspect)
        resource = Template.from_stack(self.stack).to_json()["Resources"]["Service"]
        self.assertEqual(resource["Type"], "Steady::ECS::Service")
        return {name: value for name, value in resource["Properties"].items() if name != "TaskDefinition"}

    def test_none_adds_nothing(self) -> None:
        aspect = UseSteady(convergence=Convergence(soak=None), on_delete=None, pre_deploy_task=None)
        self.assertEqual(self.added_by(aspect), {})

    def test_none_keeps_an_outer_setting_but_zero_and_false_replace_it(self) -> None:
        outer = Convergence(strikes=2, log_lines=5, fail_fast=True, grace=Duration.minutes(1))
        inner = Convergence(strikes=None, log_lines=0, fail_fast=False, grace=Duration.seconds(0))
        Aspects.of(self.stack).add(UseSteady(convergence=outer))
        self.assertEqual(
            self.added_by(UseSteady(convergence=inner)),
            {"Convergence": {"Strikes": 2, "LogLines": 0, "FailFast": False, "GraceSeconds": 0}},
        )

    def test_an_empty_task_still_runs(self) -> None:
        self.assertEqual(self.added_by(UseSteady(pre_deploy_task={})), {"PreDeployTask": {"TimeoutSeconds": 1800}})

    def test_an_empty_environment_is_allowed(self) -> None:
        aspect = UseSteady(pre_deploy_task=PreDeployTask(environment={}))
        self.assertEqual(self.added_by(aspect), {"PreDeployTask": {"Environment": []}})

    def test_names_of_variables_keep_their_spelling(self) -> None:
        aspect = UseSteady(pre_deploy_task={"environment": {"database_url": ""}})
        self.assertEqual(
            self.added_by(aspect), {"PreDeployTask": {"Environment": [{"Name": "database_url", "Value": ""}]}}
        )

    def test_tokens_and_constructs_become_references(self) -> None:
        number = CfnParameter(self.stack, "Number", type="Number").value_as_number
        migration = ecs.FargateTaskDefinition(self.stack, "Migration")
        migration.add_container("migrate", image=ecs.ContainerImage.from_registry("shop"))
        aspect = UseSteady(
            convergence=Convergence(strikes=number, fail_fast=Fn.condition_if("IsProduction", True, False)),
            pre_deploy_task=PreDeployTask(task_definition=migration, timeout=Duration.seconds(number)),
        )
        self.assertEqual(
            self.added_by(aspect),
            {
                "Convergence": {"Strikes": {"Ref": "Number"}, "FailFast": {"Fn::If": ["IsProduction", True, False]}},
                "PreDeployTask": {
                    "TaskDefinition": self.stack.resolve(migration.task_definition_arn),
                    "TimeoutSeconds": {"Ref": "Number"},
                },
            },
        )

    def test_bad_values_are_refused(self) -> None:
        with self.assertRaisesRegex(RuntimeError, "strikes must be a whole number from 1 to 1000, not 0"):
            UseSteady(convergence=Convergence(strikes=0))
        with self.assertRaisesRegex(RuntimeError, "command must not be empty"):
            UseSteady(pre_deploy_task=PreDeployTask(command=[]))
        with self.assertRaisesRegex(TypeError, "SoakSeconds"):
            UseSteady(convergence={"SoakSeconds": 60})
        with self.assertRaisesRegex(TypeError, "soak"):
            UseSteady(convergence={"soak": 60})
