/**
 * CloudFormation's side of the resource handler protocol.
 *
 * <pre>{@code
 * ResourceType service = new ResourceType(schema, provider);
 * Request create = Request.create(service.name(), properties).withCredentials(Credentials.of(accessKeyId));
 * Reply result = new Operation(service, create, timeline).run();
 * }</pre>
 */
package steady.ecs.simulator.cloudformation;
