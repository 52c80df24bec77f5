package steady.ecs.service;

import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.model.Services;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.handler.StackState;
import steady.ecs.provider.history.TemplateChange;
import steady.ecs.provider.history.UpdateHistory;
import steady.ecs.provider.properties.Changes;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.UserTags;
import steady.ecs.service.model.ConvergenceProperty;
import steady.ecs.service.model.PreDeployProperty;
import steady.ecs.service.model.ServiceModel;
import steady.ecs.service.model.ServiceProperties;
import steady.ecs.service.predeploy.RemainingPreDeployTasks;
import steady.ecs.service.stored.Baseline;
import steady.ecs.service.stored.PreDeploySearch;
import steady.ecs.service.stored.Undo;
import steady.ecs.service.stored.UpdateFacts;
import steady.ecs.service.update.LaunchTypeChange;
import steady.ecs.service.update.ServiceUpdate;
import steady.ecs.service.update.UpdatePlan;
import steady.ecs.service.update.UpdateSender;

/** The steps of an update that decide what it sends. They change nothing but tags. */
final class PlanStep extends ServiceHandler {
    /** The plan that has passed the checks in this invocation. */
    private UpdatePlan checked;

    private StackState stack;

    PlanStep(Invocation invocation) {
        super(invocation);
    }

    /** Refuses what cannot work, before anything at all is written. */
    Outcome check(UpdateFacts facts) {
        Service service = serviceToChange();
        if (stack(facts).findsRollback(() -> historyOf(service).isReversedBy(previous, model, sourceOf(model)))) {
            return Outcome.resumeAt("CONFIRM", "Rolling back");
        }
        UserTags.desired(invocation.tags());
        ConvergenceProperty.read(model, invocation.typeConfiguration());
        Optional<Outcome> lookAgain =
                runChecks(planFor(service, invocation.tags().steadyTagsEnabled(), facts), facts);
        if (lookAgain.isPresent()) {
            return lookAgain.get();
        }
        tagsOf(service).ifPresent(tags -> {
            tags.checkRoom(Map.of(), Map.of());
            facts.reads.mark(tags);
        });
        return Outcome.goTo("CONFIRM");
    }

    /** A stale read could hide an update that was never rolled back, or show a value that the last update has reset. */
    Outcome planFromAFreshRead(UpdateFacts facts) {
        Service read = serviceToChange();
        if (facts.reads.isBehind(read.tags(), invocation.tags(), aws)) {
            return Outcome.again("Waiting for ECS to show the service as it is now");
        }
        UpdatePlan plan = planFor(read, facts.reads.isMarked(), facts);
        Optional<Outcome> lookAgain = runChecks(plan, facts);
        if (lookAgain.isPresent()) {
            return lookAgain.get();
        }
        Service service = plan.restsOnTheRead() ? UpdateSender.currentService(aws, ref()) : read;
        UpdatePlan confirmed = plan.given(service);
        store(confirmed, read, service, facts);
        if (confirmed.runsPreDeployTask()) {
            facts.earlierTasks = new PreDeploySearch();
            new RemainingPreDeployTasks(aws, ref(), facts.earlierTasks).note(read);
            return Outcome.goTo("EARLIER_TASK");
        }
        return afterPlanning(read, facts);
    }

    /** The pre-deploy task may have run for hours, in which someone else may have deployed or scaled the service. */
    Outcome resumeAfterPreDeployTask(Service current, UpdateFacts facts) {
        Service read = serviceToChange();
        storeWhatIsLive(read, current, facts);
        return afterPlanning(read, facts);
    }

    private Outcome afterPlanning(Service read, UpdateFacts facts) {
        if (facts.changed.isEmpty() && !facts.forced && !facts.watchesEarlierUpdate) {
            updateTags(read, invocation.tags().withPreviousProperties(previousTemplate(read)));
            return Outcome.goTo("RECORD");
        }
        return Outcome.resumeAt(
                "WRITE", "Updating " + (facts.changed.isEmpty() ? "the tasks" : String.join(", ", facts.changed)));
    }

    private void store(UpdatePlan plan, Service read, Service service, UpdateFacts facts) {
        plan.describeDrift().ifPresent(aws::log);
        facts.changed = plan.changed().stream().map(Property::path).toList();
        facts.watchesEarlierUpdate = plan.followsEarlierUpdate(
                facts.reads.isMarked(), invocation.tags().changesNothing());
        facts.forced = plan.isForced() || (facts.watchesEarlierUpdate && plan.hasFailedDeploymentToRetry());
        facts.lastUpdate = plan.record(facts.forced);
        facts.startsFirstTasks = plan.startsFirstTasks();
        storeWhatIsLive(read, service, facts);
    }

    /** Only a read has the service's tags. */
    private void storeWhatIsLive(Service read, Service service, UpdateFacts facts) {
        facts.baseline = Baseline.of(service, ecs.now());
        Undo live = Undo.before(model, ServiceModel.of(service));
        facts.undo = historyOf(read)
                .unfinished()
                .flatMap(earlier -> Undo.of(read).map(undo -> live.after(undo, earlier)))
                .orElse(live);
    }

    private UpdatePlan planFor(Service service, boolean trustsTags, UpdateFacts facts) {
        UpdateHistory history = trustsTags ? historyOf(service) : UpdateHistory.none(ServiceProperties.tracked());
        TemplateChange change =
                new TemplateChange(previous, model, sourceOf(previous), history, stack(facts)::lastUpdateFailed);
        LaunchTypeChange launch = new LaunchTypeChange(change.previous(), model, ServiceModel.of(service));
        launch.check();
        return new UpdatePlan(
                change, model, launch.resolve(ecs, ref()), service, awaitsFirstTasks(service, history, facts));
    }

    private boolean awaitsFirstTasks(Service service, UpdateHistory history, UpdateFacts facts) {
        Property task = ServiceProperties.PRE_DEPLOY_TASK;
        if (Services.orZero(service.desiredCount()) > 0) {
            return false;
        }
        return history.isKept()
                ? history.wasLeftUnfinished(task)
                : (task.isDeclaredIn(previous) || task.isDeclaredIn(model))
                        && stack(facts).createNeverCompleted();
    }

    private StackState stack(UpdateFacts facts) {
        if (stack == null) {
            stack = new StackState(invocation, facts.lookUp);
        }
        return stack;
    }

    /** Fails if the plan cannot work. The result is a wait for a second look, if one is needed. */
    private Optional<Outcome> runChecks(UpdatePlan plan, UpdateFacts facts) {
        if (checked != null
                && checked.changed().equals(plan.changed())
                && checked.isForced() == plan.isForced()
                && checked.runsPreDeployTask() == plan.runsPreDeployTask()) {
            return Optional.empty();
        }
        checked = plan;
        plan.validate();
        ServiceUpdate update = plan.update();
        boolean deploys = update.replacesTasks() || plan.isForced();
        // A task that will not run is checked only when it is edited, so that it never holds up a change of count.
        boolean checksTask = plan.runsPreDeployTask()
                || update.changes(ServiceProperties.CONTROLLER)
                || Changes.isEdited(ServiceProperties.PRE_DEPLOY_TASK, previous, model);
        if (!deploys && !checksTask) {
            return Optional.empty();
        }
        PreflightStep preflight = new PreflightStep(invocation, facts.preflight.tick(aws));
        Optional<Outcome> lookAgain = checksTask
                ? preflight.beforePreDeployTask(
                        new PreDeployProperty(model).in(update.result()),
                        Optional.of(plan.service()),
                        plan.runsPreDeployTask())
                : Optional.empty();
        if (deploys && lookAgain.isEmpty()) {
            lookAgain = preflight.beforeUpdate(
                    plan.service(), update.result(), update.changes(ServiceProperties.TASK_DEFINITION));
        }
        if (lookAgain.isEmpty()) {
            facts.preflight = new CallbackTimer();
        }
        return lookAgain;
    }
}
