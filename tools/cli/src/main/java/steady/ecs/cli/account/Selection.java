package steady.ecs.cli.account;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Text;

/** The service, or the stack of services, that a command is about. */
public final class Selection {
    private static final Pattern NAME = Pattern.compile("[\\w-]{1,255}");
    private static final Pattern ARN =
            Pattern.compile("arn:[\\w-]+:(?<service>\\w+):(?<region>[a-z0-9-]+):\\d{12}:(?<type>\\w+)/[\\w/-]+");

    @Parameters(arity = "0..1", paramLabel = "SERVICE", description = "The service's name or ARN.")
    private String service;

    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            description = "The service's cluster, by name or ARN. Default: that of the service's ARN, or else default.")
    private String cluster;

    @Option(
            names = "--stack",
            paramLabel = "NAME",
            description = "Every service of this CloudFormation stack and its nested stacks, in place of SERVICE.")
    private String stack;

    /** Refuses arguments that can name nothing. */
    public void check() {
        if ((service == null) == (stack == null)) {
            throw new BadInputException("Give either a service's name or ARN, or --stack NAME.");
        }
        requireNameOrArn(service, "service");
        requireNameOrArn(cluster, "cluster");
        requireNameOrArn(stack, "stack");
        Optional<String> ofArn =
                Optional.ofNullable(service).flatMap(ServiceRef::ofArn).map(ServiceRef::cluster);
        if (cluster != null
                && ofArn.filter(name -> !name.equals(Arns.nameOf(cluster))).isPresent()) {
            throw new BadInputException(
                    "--cluster is " + cluster + ", but the service's ARN names cluster " + ofArn.orElseThrow() + ".");
        }
    }

    public Optional<String> stack() {
        return Optional.ofNullable(stack);
    }

    /** Only without a stack. */
    public ServiceRef service() {
        return refOf(service);
    }

    /** A name, or an ARN of the old format, is looked for in the cluster that the user gave. */
    public ServiceRef refOf(String nameOrArn) {
        return ServiceRef.ofArn(nameOrArn)
                .orElseGet(() ->
                        new ServiceRef(cluster == null ? "default" : Arns.nameOf(cluster), Arns.nameOf(nameOrArn)));
    }

    public Optional<String> regionOfArn() {
        return arns().findFirst().map(arn -> arn.split(":", -1)[3]);
    }

    /** Only names are sent, so the credentials of another account could find a service of the same name there. */
    public void requireAccountOf(String foundArn) {
        String found = foundArn.split(":", -1)[4];
        arns().map(arn -> arn.split(":", -1)[4])
                .filter(account -> !account.equals(found))
                .forEach(account -> {
                    throw new BadInputException("The ARN is in account " + account
                            + ", but your credentials are for account " + found + ".");
                });
    }

    /** Says which of the two names is wrong. */
    public BadInputException noSuchService(AwsAccount account, String advice) {
        ServiceRef ref = service();
        boolean lacksCluster = account.calls()
                .optional(() -> account.calls().ecs().cluster(ref.cluster()).isEmpty())
                .orElse(false);
        String where = " in " + account.region() + ". ";
        return new BadInputException(
                lacksCluster
                        ? "There is no cluster named " + ref.cluster() + where
                                + (cluster == null && !Arns.isArn(service)
                                        ? "Give the service's cluster with --cluster."
                                        : "Check the name, the Region and the profile.")
                        : "There is no service named " + ref + where + advice);
    }

    public BadInputException noSuchStack(AwsAccount account, String advice) {
        return new BadInputException("There is no stack named " + stack + " in " + account.region() + ". " + advice);
    }

    private Stream<String> arns() {
        return Stream.of(service, stack, cluster).filter(given -> given != null && Arns.isArn(given));
    }

    private static void requireNameOrArn(String given, String type) {
        if (given == null || NAME.matcher(given).matches()) {
            return;
        }
        Matcher arn = ARN.matcher(given);
        if (!arn.matches() || !arn.group("type").equals(type)) {
            throw new BadInputException(
                    "'" + Text.clip(given, 300) + "' is neither the name nor the ARN of a " + type + ".");
        }
    }
}
