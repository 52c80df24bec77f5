package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.ecs.EcsClient;

class HttpsTest extends SimulatorTestBase {
    private static final String PASSWORD = "throwaway";

    @Test
    void servesAClientThatTrustsItsCertificate(@TempDir Path folder) throws Exception {
        KeyStore store = selfSigned(folder.resolve("loopback.p12"));
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, PASSWORD.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);

        try (EmbeddedEcs secure = EmbeddedEcs.startHttps(context);
                EcsClient client = client(
                                EcsClient.builder(), secure.newAccount().accessKeyId())
                        .endpointOverride(secure.endpoint())
                        .httpClientBuilder(
                                UrlConnectionHttpClient.builder().tlsTrustManagersProvider(trust::getTrustManagers))
                        .build()) {
            assertThat(secure.endpoint()).hasScheme("https");
            assertThat(client.createCluster().cluster().clusterName()).isEqualTo("default");
        }
    }

    private static KeyStore selfSigned(Path file) throws IOException, InterruptedException, GeneralSecurityException {
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=loopback",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        PASSWORD)
                .start();
        assertThat(keytool.waitFor()).isZero();
        return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    }
}
