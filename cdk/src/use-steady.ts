import { Annotations, Aspects, type CfnResource, type IAspect, Stack, Stage } from "aws-cdk-lib";
import type { IConstruct } from "constructs";
import { type Convergence, renderConvergence } from "./convergence";
import { OnDelete } from "./on-delete";
import { CheckedPreDeployTask, type PreDeployTask } from "./pre-deploy-task";
import { isResource, resourcesIn, resourcesReachedFrom, scopesOf } from "./scopes";
import { type Members, oneOf, renderMembers } from "./values";

/** The properties that Steady's types have and the native ones lack. */
export interface UseSteadyProps {
  /**
   * How Steady judges the rollouts of the services in the scope.
   *
   * @default - the account's type configuration, and then Steady's defaults
   */
  readonly convergence?: Convergence;

  /**
   * What the delete of a cluster in the scope does about things left in it.
   *
   * @default OnDelete.WAIT
   */
  readonly onDelete?: OnDelete;

  /**
   * A task to run before each new task definition is deployed. The scope must hold exactly one service.
   *
   * @default - none
   */
  readonly preDeployTask?: PreDeployTask;
}

interface Settings {
  readonly Convergence?: Record<string, unknown>;
  readonly OnDelete?: string;
  readonly PreDeployTask?: CheckedPreDeployTask;
}

const MEMBERS: Members<UseSteadyProps> = {
  convergence: ["Convergence", renderConvergence],
  onDelete: ["OnDelete", oneOf(OnDelete)],
  preDeployTask: ["PreDeployTask", (value, path) => new CheckedPreDeployTask(value, path)],
};

/**
 * An aspect that gives Steady's types to every ECS cluster and service in the scope that it is added to.
 *
 * Logical ids and references stay as they are. Where several cover one resource, the nearest scope wins.
 * CloudFormation cannot change the type of a deployed resource, so move a live stack with `steady migrate --plan` first.
 */
export class UseSteady implements IAspect {
  private static addedTo(scope: IConstruct): UseSteady[] {
    return Aspects.of(scope).all.filter((aspect) => aspect instanceof UseSteady);
  }

  private static covering(resource: CfnResource): UseSteady[] {
    return scopesOf(resource).flatMap(UseSteady.addedTo);
  }

  private readonly settings: Settings;

  constructor(props?: UseSteadyProps) {
    this.settings = renderMembers(MEMBERS, props ?? {}, "props");
  }

  /** Called by the CDK for each construct in the scope. */
  public visit(node: IConstruct): void {
    if (UseSteady.addedTo(node).includes(this)) {
      this.warnOfUnusedSettings(node);
      node.node.addValidation({ validate: () => [...this.preDeployErrors(node), ...this.stageErrors(node)] });
    }
    if (isResource(node, "Cluster")) {
      node.addOverride("Type", "Steady::ECS::Cluster");
      const { OnDelete: onDelete } = this.settingsFor(node);
      if (onDelete !== undefined) {
        node.addPropertyOverride("OnDelete", onDelete);
      }
    } else if (isResource(node, "Service")) {
      node.addOverride("Type", "Steady::ECS::Service");
      const { Convergence: convergence, PreDeployTask: preDeployTask } = this.settingsFor(node);
      for (const [member, value] of Object.entries(convergence ?? {})) {
        node.addPropertyOverride(`Convergence.${member}`, value);
      }
      preDeployTask?.addTo(node);
    }
  }

  /** Every aspect works out the same settings, since the order of visits depends on priorities and the CDK's version. */
  private settingsFor(resource: CfnResource): Settings {
    const covering = UseSteady.covering(resource);
    // This one is in no scope if another aspect calls it.
    const outermostFirst = (covering.includes(this) ? covering : [...covering, this]).map(({ settings }) => settings);
    const convergence = Object.assign({}, ...outermostFirst.map((settings) => settings.Convergence));
    return Object.assign({}, ...outermostFirst, { Convergence: convergence });
  }

  private warnOfUnusedSettings(scope: IConstruct): void {
    // Apps give the same settings to all their stacks, whatever those hold.
    if (Stack.isStack(scope) || Stage.isStage(scope)) {
      return;
    }
    const warn = (id: string, problem: string): void =>
      Annotations.of(scope).addWarningV2(`steady-cdk:${id}`, `UseSteady: ${problem}.`);
    const hasCluster = resourcesReachedFrom(scope, "Cluster").length > 0;
    const hasService = resourcesReachedFrom(scope, "Service").length > 0;
    if (!hasCluster && !hasService) {
      warn("nothingInScope", "this construct defines no cluster or service, so the aspect changes nothing");
    } else if (!hasService && this.settings.Convergence) {
      warn("unusedOption", "convergence has no effect on a cluster. Add it to the services, or to their stack");
    } else if (!hasCluster && this.settings.OnDelete) {
      warn("unusedOption", "onDelete has no effect on a service. Add it to the cluster, or to its stack");
    }
  }

  private preDeployErrors(scope: IConstruct): string[] {
    if (!this.settings.PreDeployTask) {
      return [];
    }
    const services = resourcesReachedFrom(scope, "Service").map((service) => service.node.path);
    if (services.length === 1) {
      return [];
    }
    const problem =
      services.length === 0
        ? "would never run, since this scope defines no service"
        : `would run once for each of ${services.length} services (${services.join(", ")})`;
    return [`UseSteady: preDeployTask ${problem}. Add it to the service that needs it.`];
  }

  private stageErrors(scope: IConstruct): string[] {
    const stages = [...resourcesIn(scope, "Cluster"), ...resourcesIn(scope, "Service")]
      .filter((resource) => UseSteady.covering(resource).length === 0)
      .map((resource) => scopesOf(resource)[0].node.path);
    return [...new Set(stages)].map(
      (stage) =>
        `UseSteady: the CDK takes no aspect into a stage, so stage ${stage} would keep native ECS types. ` +
        "Add the aspect to that stage too, or only to the stacks that should change.",
    );
  }
}
