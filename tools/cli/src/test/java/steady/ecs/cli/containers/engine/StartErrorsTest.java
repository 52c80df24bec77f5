package steady.ecs.cli.containers.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StartErrorsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            runc: runc create failed: unable to start container process: exec: "a$1": executable file not found in $PATH: OCI runtime attempted to invoke a command that was not found | exec: "a$1": executable file not found in $PATH
            Error response from daemon: OCI runtime create failed: unable to start container process: error during container init: exec: "/run.sh": permission denied: unknown | exec: "/run.sh": permission denied
            crun: executable file `nope` not found in $PATH: No such file or directory | exec: "nope": executable file not found in $PATH
            crun: open executable: Permission denied: OCI permission denied | permission denied
            no command or entrypoint provided, and no CMD or ENTRYPOINT from image | no command specified
            unable to start container "1": unable to find user bob: no matching entries in passwd file | unable to find user bob: no matching entries in passwd file
            error setting cgroup config for procHooks process: unable to set memory limit to 1048576 | container init was OOM-killed (memory limit too low?)
            """)
    void whatEcsWouldMeetTooIsWordedAsItsRuntimeWordsIt(String error, String end) {
        assertThat(StartErrors.onEcs(error).orElseThrow()).endsWith(end);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "error setting rlimits for ready process: error setting rlimit type 7: operation not permitted",
                "Cannot connect to the Docker daemon",
                "no space left on device",
                "netavark: exec: \"iptables\": executable file not found in $PATH"
            })
    void aFaultOfTheEngineFailsNoDeployment(String error) {
        assertThat(StartErrors.onEcs(error)).isEmpty();
    }
}
