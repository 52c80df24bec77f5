// Which of an app's constructs an aspect covers.
import { CfnResource, Stage } from "aws-cdk-lib";
import type { IConstruct } from "constructs";

export type Kind = "Cluster" | "Service";

/** A resource that the aspect has converted keeps its `cfnResourceType`. One from `CfnInclude` may have Steady's. */
export function isResource(node: IConstruct, kind: Kind): node is CfnResource {
  return (
    CfnResource.isCfnResource(node) && [`AWS::ECS::${kind}`, `Steady::ECS::${kind}`].includes(node.cfnResourceType)
  );
}

/** The constructs whose aspects visit this one, outermost first. The CDK takes no aspect into an inner stage. */
export function scopesOf(node: IConstruct): IConstruct[] {
  const scopes = node.node.scopes;
  return scopes.slice(Math.max(0, scopes.map(Stage.isStage).lastIndexOf(true)));
}

/** The clusters or services under a construct, including those of inner stages. */
export function resourcesIn(scope: IConstruct, kind: Kind): CfnResource[] {
  return scope.node.findAll().filter((node) => isResource(node, kind));
}

/** The clusters or services that an aspect on this construct visits. */
export function resourcesReachedFrom(scope: IConstruct, kind: Kind): CfnResource[] {
  return resourcesIn(scope, kind).filter((resource) => scopesOf(resource).includes(scope));
}
