import { type CfnResource, type Duration, Resource, Tokenization } from "aws-cdk-lib";
import { BaseService, type ContainerDefinition, type ITaskDefinition } from "aws-cdk-lib/aws-ecs";
import { entriesOf, type Members, name, optionError, renderMembers, seconds, text } from "./values";

/**
 * A task, such as a database migration, that must succeed before any task of a new task definition starts.
 *
 * A rollback does not undo it. Needs `steady register --allow-run-task`.
 */
export interface PreDeployTask {
  /**
   * Replaces the container's command. Its entry point stays.
   *
   * @default - the container's own
   */
  readonly command?: string[];

  /**
   * Variables to add to the container's own, or to replace.
   *
   * Whoever may describe the task can read them, so keep secrets in the task definition.
   *
   * @default - only the container's own
   */
  readonly environment?: { [name: string]: string };

  /**
   * The container that runs the command, and whose exit code decides.
   *
   * It names its task definition too, so it goes with neither `containerName` nor `taskDefinition`.
   *
   * @default - the only essential container
   */
  readonly container?: ContainerDefinition;

  /**
   * The name of that container, where there is no construct for it.
   *
   * @default - the only essential container
   */
  readonly containerName?: string;

  /**
   * The task definition to run. The service waits for it, and for the policies of its roles.
   *
   * @default - the one being deployed
   */
  readonly taskDefinition?: ITaskDefinition;

  /**
   * How long the task may run before it is stopped and the operation fails, from one second to 24 hours.
   *
   * @default Duration.minutes(30)
   */
  readonly timeout?: Duration;
}

const MEMBERS: Members<PreDeployTask> = {
  command: ["Command", command],
  environment: ["Environment", environment],
  // containerName comes first, since an error's advice is the first option with the member's name.
  containerName: ["ContainerName", name],
  container: ["ContainerName", containerName],
  taskDefinition: ["TaskDefinition", taskDefinitionArn],
  timeout: ["TimeoutSeconds", seconds(1, 86_400)],
};

const DEFAULT_TIMEOUT_SECONDS = 1800;

/** A `PreDeployTask` whose values have been checked. */
export class CheckedPreDeployTask {
  private readonly members: Record<string, unknown>;
  private readonly taskDefinition?: ITaskDefinition;

  constructor(value: unknown, path: string) {
    this.members = renderMembers(MEMBERS, value, path);
    const task = value as PreDeployTask;
    if (task.container && (task.containerName || task.taskDefinition)) {
      throw optionError(
        `${path}.container`,
        "already names a container and its task definition. Leave out containerName and taskDefinition",
      );
    }
    this.taskDefinition = task.container?.taskDefinition ?? task.taskDefinition ?? undefined;
  }

  addTo(service: CfnResource): void {
    const members = { ...this.members };
    const definition = this.taskDefinition;
    if (definition && isDeployedBy(service, definition)) {
      delete members.TaskDefinition;
    } else if (definition) {
      members.TaskDefinition = definition.taskDefinitionArn;
      waitForRoles(service, definition);
    }
    // The CDK drops an empty object from a template, and the task would then not run.
    const isEmpty = Object.keys(members).length === 0;
    service.addPropertyOverride("PreDeployTask", isEmpty ? { TimeoutSeconds: DEFAULT_TIMEOUT_SECONDS } : members);
  }
}

/** The service may name a revision or only the family, and the task must run the same as it does. */
function isDeployedBy(service: CfnResource, definition: ITaskDefinition): boolean {
  const { scope } = service.node;
  return scope instanceof BaseService && scope.taskDefinition === definition;
}

/** A reference to a task definition waits for its roles, but not for their policies, which are separate resources. */
function waitForRoles(service: CfnResource, definition: ITaskDefinition): void {
  // An imported task definition throws when it is asked for a role that it was not given.
  if (Resource.isOwnedResource(definition)) {
    service.node.addDependency(definition.taskRole);
    if (definition.executionRole) {
      service.node.addDependency(definition.executionRole);
    }
  }
}

function command(value: unknown, path: string): unknown {
  if (Tokenization.isResolvable(value)) {
    return value;
  }
  if (!Array.isArray(value)) {
    throw optionError(path, 'must be a list of strings, such as ["./manage.py", "migrate"]');
  }
  if (value.length === 0) {
    throw optionError(path, "must not be empty. Leave it out to run the container's own command");
  }
  return value.map((argument, index) => text(argument, `${path}[${index}]`));
}

function environment(value: unknown, path: string): unknown {
  return entriesOf(value, path).map(([key, content]) => ({
    Name: name(key, `${path}'s names`),
    Value: text(content, `${path}.${key}`),
  }));
}

function containerName(value: unknown, path: string): unknown {
  const container = value as Partial<ContainerDefinition>;
  if (!container.containerName || !container.taskDefinition) {
    throw optionError(path, "must be a ContainerDefinition. For a name, use containerName");
  }
  return container.containerName;
}

function taskDefinitionArn(value: unknown, path: string): unknown {
  const arn = (value as Partial<ITaskDefinition>).taskDefinitionArn;
  if (!arn) {
    throw optionError(
      path,
      "must be a task definition. For an ARN or a CfnTaskDefinition's ref, use TaskDefinition.fromTaskDefinitionArn",
    );
  }
  return arn;
}
