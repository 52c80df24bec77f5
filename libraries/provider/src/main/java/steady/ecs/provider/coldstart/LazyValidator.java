package steady.ecs.provider.coldstart;

import org.everit.json.schema.Schema;
import org.json.JSONObject;
import software.amazon.cloudformation.resource.SchemaValidator;
import software.amazon.cloudformation.resource.Validator;

/** The RPDK's validator, built on first use. Only the first invocation of a create or update needs it. */
public final class LazyValidator implements SchemaValidator {
    private Validator validator;

    @Override
    public void validateObject(JSONObject model, JSONObject schema) {
        validator().validateObject(model, schema);
    }

    @Override
    public void validateObjectByListHandlerSchema(JSONObject model, JSONObject schema) {
        validator().validateObjectByListHandlerSchema(model, schema);
    }

    @Override
    public Schema getListHandlerSchema(JSONObject schema) {
        return validator().getListHandlerSchema(schema);
    }

    private Validator validator() {
        if (validator == null) {
            validator = new Validator();
        }
        return validator;
    }
}
