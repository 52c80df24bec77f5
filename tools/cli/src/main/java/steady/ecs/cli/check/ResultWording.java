package steady.ecs.cli.check;

import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.result.CheckResult;

/** Turns the checks' results into what the user sees, with construct paths and without NoEcho values. */
public final class ResultWording {
    private final TemplateChecks checks;
    private final NoEchoValues secrets;
    private final ConstructPaths constructs = new ConstructPaths();

    public ResultWording(TemplateChecks checks) {
        this.checks = checks;
        this.secrets = NoEchoValues.of(checks.stacksByKey().values());
    }

    public Finding finding(CheckResult.Fail fail) {
        return new Finding(
                fail.rule(), fail.severity(), locate(fail.place()), words(fail.problem()), words(fail.fix()));
    }

    OpenCheck openCheck(CheckResult.Unknown unknown) {
        return new OpenCheck(
                unknown.rule().code(),
                locate(unknown.place()),
                unknown.needs().stream().map(this::words).toList());
    }

    Location locate(Place place) {
        return new Location(place.file(), place.line(), place.resource(), constructs.of(checks.resourceAt(place)));
    }

    private String words(String text) {
        return secrets.mask(new Text(text).toString());
    }
}
