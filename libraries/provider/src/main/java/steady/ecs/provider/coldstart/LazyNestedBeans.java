package steady.ecs.provider.coldstart;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.CreatorProperty;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import lombok.RequiredArgsConstructor;

/**
 * Makes Jackson inspect a nested class of a resource model only when a value of it turns up. Otherwise the first request
 * inspects all of them, which for a service is some 40 classes, of which a read needs a handful.
 */
public final class LazyNestedBeans extends BeanDeserializerModifier {
    private static final long serialVersionUID = 1L;

    public static Module module() {
        return new SimpleModule().setDeserializerModifier(new LazyNestedBeans());
    }

    @Override
    public BeanDeserializerBuilder updateBuilder(
            DeserializationConfig config, BeanDescription bean, BeanDeserializerBuilder builder) {
        List<SettableBeanProperty> properties = new ArrayList<>();
        builder.getProperties().forEachRemaining(properties::add);
        for (SettableBeanProperty property : properties) {
            if (holdsNestedBeans(property, bean.getBeanClass())) {
                builder.addOrReplaceProperty(property.withValueDeserializer(new OnFirstValue(property)), true);
            }
        }
        return builder;
    }

    /** The classes of a model are generated into one package, and are filled through setters. */
    private static boolean holdsNestedBeans(SettableBeanProperty property, Class<?> owner) {
        JavaType type = property.getType();
        Class<?> held = (type.isContainerType() ? type.getContentType() : type).getRawClass();
        return held.getPackageName().equals(owner.getPackageName())
                && !(property instanceof CreatorProperty)
                && !property.hasValueDeserializer();
    }

    @RequiredArgsConstructor
    private static final class OnFirstValue extends JsonDeserializer<Object> {
        private final SettableBeanProperty property;
        private volatile JsonDeserializer<Object> real;

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            if (real == null) {
                real = context.findContextualValueDeserializer(property.getType(), property);
            }
            return real.deserialize(parser, context);
        }
    }
}
