package steady.ecs.core.check.network;

import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;

/** An Availability Zone. Each account maps the forms to each other in its own way, so only like forms compare. */
public record Zone(Form form, Text value) {
    public enum Form {
        NAME,
        ID,
        /** The position in the list of a Region's zones. */
        POSITION
    }

    public Answer isSameAs(Zone other) {
        return form == other.form
                ? value.equalTo(other.value)
                : Answer.unknown("zones in one form: by name, by id or by position");
    }
}
