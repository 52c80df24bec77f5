package steady.ecs.provider.coldstart;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import software.amazon.cloudformation.resource.Serializer;

/**
 * Reads requests as the RPDK does, with two differences. It uses {@link LazyNestedBeans}, and its errors do not quote
 * the request, which holds credentials.
 */
public final class RequestSerializer extends Serializer {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
            .addModule(LazyNestedBeans.module())
            .build();

    @Override
    public <T> T deserialize(String text, TypeReference<T> type) throws IOException {
        return MAPPER.readValue(text, type);
    }
}
