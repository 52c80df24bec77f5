package steady.ecs.core.check.rules;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Arns;
import steady.ecs.core.check.iam.Decision;
import steady.ecs.core.check.iam.Policies;
import steady.ecs.core.check.iam.ProtectedResource;
import steady.ecs.core.check.iam.Request;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.Symptom;
import steady.ecs.core.check.surroundings.FileSystem;
import steady.ecs.core.check.surroundings.Surroundings;

/** Whether the policy of each EFS file system lets a task mount it. A refusal goes to the given collection. */
record MountPermissions(Surroundings surroundings, Value taskDefinition, Refusals refusals) {
    private static final Refusals.Caller ANONYMOUS =
            new Refusals.Caller("a client without IAM authorization", Text.EMPTY);

    List<CheckResult> check() {
        return taskDefinition.get("Volumes").items().stream()
                .filter(volume -> !volume.get("EFSVolumeConfiguration").isAbsent())
                .map(this::check)
                .toList();
    }

    private CheckResult check(Value volume) {
        Value settings = volume.get("EFSVolumeConfiguration");
        Value id = settings.get("FilesystemId");
        FileSystem fileSystem = surroundings.fileSystems().get(id.text());
        if (fileSystem == null) {
            return unknown(id, Fact.madeElsewhere("file system", id.text()).exists());
        }
        if (fileSystem.policy().isAbsent()) {
            return new CheckResult.Pass();
        }
        Answer usesIam = settings.get("AuthorizationConfig", "IAM").is("ENABLED");
        Text taskRole = taskDefinition.get("TaskRoleArn").text();
        if (usesIam.isUnknown() || (usesIam.isYes() && taskRole.equals(Text.EMPTY))) {
            return unknown(id, usesIam.and(Answer.unknown("the role that mounts " + fileSystem.place())));
        }
        Function<Request, Decision> decide = mount -> usesIam.isYes()
                ? surroundings.iam().decide(taskRole, mount, new Fact.Known<>(asResource(fileSystem)))
                : Policies.decideAnonymous(fileSystem.policy(), mount);
        Request request =
                mount(settings, fileSystem, settings.get("TransitEncryption").is("ENABLED"));
        Decision decision = decide.apply(request);
        boolean isMounted = Settings.isMounted(volume, taskDefinition);
        if (decision.isAllowed().isNo()
                && decide.apply(mount(settings, fileSystem, Answer.YES))
                        .isAllowed()
                        .isYes()) {
            return lacksEncryption(fileSystem, request, id).warningIf(!isMounted);
        }
        Permission permission =
                new Permission(RoleRule.EFS_DENIED, id, List.of(request), Answer.YES, isMounted, List.of());
        Refusals.Caller caller = usesIam.isYes() ? new Refusals.Caller("task role", taskRole) : ANONYMOUS;
        if (decision.isAllowed().isNo()) {
            refusals.add(permission, caller, decision, true);
        }
        return decision.isAllowed().isUnknown() ? unknown(id, decision.isAllowed()) : new CheckResult.Pass();
    }

    private CheckResult lacksEncryption(FileSystem fileSystem, Request request, Value id) {
        Place policy = fileSystem.policy().place();
        return new CheckResult.Fail(
                        RoleRule.EFS_DENIED,
                        policy,
                        "The policy of " + policy + " denies " + request.action() + " without encryption. So "
                                + surroundings.serviceSeenFrom(policy) + " cannot mount the file system.",
                        "Set TransitEncryption: ENABLED on the volume in "
                                + id.place().seenFrom(policy) + ".")
                .shownAs(new Symptom(Symptom.Kind.ACTION_DENIED, request.action(), id.toString()));
    }

    private ProtectedResource asResource(FileSystem fileSystem) {
        return new ProtectedResource(
                fileSystem.place(),
                fileSystem.arn(),
                Arns.account(fileSystem.arn()).orElse(surroundings.account()),
                Members.of(List.of(fileSystem.policy())),
                new Fact.Absent<>());
    }

    private static Request mount(Value settings, FileSystem fileSystem, Answer isEncrypted) {
        Text secureTransport = isEncrypted.isUnknown()
                ? Text.unknown("TransitEncryption", "", isEncrypted.needs())
                : new Text(String.valueOf(isEncrypted.isYes()));
        Map<String, Text> context = Map.of(
                "aws:SecureTransport",
                secureTransport,
                "elasticfilesystem:AccessedViaMountTarget",
                new Text("true"),
                "elasticfilesystem:AccessPointArn",
                accessPointArn(settings.get("AuthorizationConfig", "AccessPointId"), fileSystem));
        return new Request("elasticfilesystem:ClientMount", fileSystem.arn(), context);
    }

    private static Text accessPointArn(Value id, FileSystem fileSystem) {
        if (id.isAbsent() || id.text().encoded().startsWith("arn:")) {
            return id.text();
        }
        if (id.isSet().isUnknown()) {
            return Text.unknown("AccessPointArn", id.toString(), id.text().needs());
        }
        String prefix = Arns.before(fileSystem.arn(), "file-system/").encoded();
        return new Text(prefix + "access-point/" + id.text().encoded());
    }

    private static CheckResult unknown(Value id, Answer answer) {
        return new CheckResult.Unknown(RoleRule.EFS_DENIED, id.place(), answer.needs());
    }
}
