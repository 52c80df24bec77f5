package steady.ecs.core.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Made-up variants of the recorded messages, in the words that EC2, S3 and the container runtimes use. */
class CauseTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            InsufficientInstanceCapacity: We currently do not have sufficient g5.xlarge capacity | instance-capacity
            SpotMaxPriceTooLow: Your Spot request price is lower than the minimum                | instance-capacity
            VcpuLimitExceeded: You have requested more vCPU capacity than your limit of 0        | instance-quota
            InstanceLimitExceeded: You have requested more instances than your limit             | instance-quota
            MaxSpotInstanceCountExceeded: Max spot instance count exceeded                       | instance-spot-quota
            AccessDenied: not authorized to perform: ec2:CreateFleet with an explicit deny       | instance-launch-denied
            ECS was unable to assume the role                                                    | instance-launch-denied
            InsufficientFreeAddressesInSubnet: There are not enough free addresses               | instance-launch-failed
            RequestLimitExceeded: Request limit exceeded                                         | instance-launch-failed
            InvalidSubnetID.NotFound: The subnet ID does not exist                               | instance-launch-failed
            """)
    void everyErrorOfAnInstanceLaunchIsAPlacementCause(String error, String code) {
        Cause cause = Cause.of("Unable to launch instance(s) for capacity provider spot-quota. " + error);

        assertThat(cause.code()).isEqualTo(code);
        assertThat(cause.kind()).isEqualTo(Cause.Kind.PLACEMENT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            AccessDeniedException: User is not authorized to perform s3:GetObject | env-file-denied
            status code: 403, request id: 404                                     | env-file-denied
            NoSuchKey: The specified key does not exist. status code: 404         | env-file-not-found
            NoSuchBucket: The specified bucket does not exist                     | env-file-not-found
            https response error StatusCode: 404, NotFound                        | env-file-not-found
            dial tcp 192.0.2.10:443: i/o timeout                                  | no-route-to-env-file
            RequestCanceled: request context cancelled                            | no-route-to-env-file
            AccessDenied: not authorized to perform: kms:Decrypt                  | kms-denied
            something new                                                         | env-file-failed
            """)
    void everyFailureToFetchAnEnvironmentFileIsAStrikeThatMayHeal(String error, String code) {
        Cause cause = Cause.of("ResourceInitializationError: failed to download env files: " + error);

        assertThat(cause.code()).isEqualTo(code);
        assertThat(cause.kind()).isEqualTo(Cause.Kind.MAY_HEAL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CannotPullContainerError: invalid reference format                             | image-malformed
            invalid reference format: repository name must be lowercase                    | image-malformed
            CannotPullContainerError: could not parse reference: shop:                     | image-malformed
            CannotPullContainerError: invalid checksum digest length                       | image-malformed
            unable to start container process: exec: "./run": permission denied: unknown   | entry-point-not-executable
            exec: "/app": is a directory: unknown                                          | entry-point-not-executable
            exec user process caused "permission denied"                                   | entry-point-not-executable
            exec /app/run.sh: permission denied                                            | entry-point-not-executable
            exec /app/run.sh: no such file or directory                                    | entry-point-not-found
            CannotCreateContainerError: Error response from daemon: No command specified   | entry-point-not-found
            exec user process caused: exec format error                                    | wrong-executable-format
            error mounting "/data" to rootfs: permission denied                            | unrecognised
            VolumeDriver.Mount: b'mount.nfs4: access denied by server while mounting'      | efs-denied
            EFS utils commands: stderr: b'mount.nfs4: Operation not permitted'             | efs-denied
            EFS utils commands: stderr: b'mount.nfs4: Connection timed out'                | efs-mount-failed
            VolumeDriver.Mount: b'mount.nfs4: Connection timed out'                        | efs-mount-failed
            container ordering dependency [db(db:1)] for target [app] has timed out.       | dependency-unmet
            TaskFailedToStart: LOCATION                                                    | constraint-unmet
            is unhealthy in (target-group a) due to (reason TARGET GROUP IS NOT FOUND)     | target-group-not-found
            """)
    void variantsGetTheirCause(String text, String code) {
        assertThat(Cause.of(text).code()).isEqualTo(code);
    }

    @Test
    void onlyTheTwoEndsOfAVeryLongTextAreMatched() {
        String padding = "CannotPullContainerError: ".repeat(400);

        assertThat(Cause.of(padding + padding + "not found")).isEqualTo(Cause.IMAGE_NOT_FOUND);
        assertThat(Cause.of("OutOfMemoryError" + padding + padding)).isEqualTo(Cause.OUT_OF_MEMORY);
        assertThat(Cause.of(padding + "not found" + padding)).isEqualTo(Cause.UNKNOWN);
    }
}
