package steady.ecs.cli.containers.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageNameTest {
    @ParameterizedTest
    @CsvSource({
        "nginx, docker.io/library/nginx, true",
        "team/shop:1.2, docker.io/team/shop:1.2, true",
        "registry.example.com:5000/a/b:V1, registry.example.com:5000/a/b:V1, true",
        "localhost:5000/shop, localhost:5000/shop, true",
        "oci:latest, docker.io/library/oci:latest, true",
        "localhost/shop:dev, localhost/shop:dev, false",
        "123456789012.dkr.ecr.eu-west-1.amazonaws.com/shop, 123456789012.dkr.ecr.eu-west-1.amazonaws.com/shop, false"
    })
    void aNameIsResolvedAsEcsWouldResolveIt(String text, String qualified, boolean mayBePulled) {
        ImageName name = ImageName.parse(text).orElseThrow();

        assertThat(name).hasToString(text);
        assertThat(name.qualified()).isEqualTo(qualified);
        assertThat(name.mayBePulled()).isEqualTo(mayBePulled);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "--privileged",
                "-v",
                "a b",
                "dir:/etc",
                "docker-archive:/tmp/x.tar",
                "./Dockerfile",
                "Shop",
                "a;b"
            })
    void anOptionOrAFileIsNoName(String text) {
        assertThat(ImageName.parse(text)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "registry.example.com/shop:2, two",
        "registry.example.com/shop:3, any",
        "other.example.com/api, latest",
        "other.example.com/api:2,",
        "workshop:2,"
    })
    void theOptionThatSaysMostOfAnImagesNameReplacesIt(String declared, String replacement) {
        Substitutions given =
                new Substitutions(Map.of("shop", "any", "shop:2", "two", "api:latest", "latest"), Map.of(), Map.of());

        assertThat(given.imageFor(declared).map(ImageName::toString)).isEqualTo(Optional.ofNullable(replacement));
    }
}
