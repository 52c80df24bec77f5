package steady.ecs.cli.surroundings;

import steady.ecs.core.check.fact.Members;

/** Finds the resources of one type that name a resource. For a route table, say, these are its routes. */
interface Referrers {
    /**
     * One whose condition or reference is unknown is a candidate. The list is incomplete for a target that
     * {@link DeclaredResources#mayBeChangedUnseen(DeclaredResource) may be changed unseen}.
     */
    Members<DeclaredResource> of(DeclaredResource target);
}
