package io.reviewloop.worker.model;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A call's arguments, checked against the tool's parameters. The guard and the tool both read these same values. */
record ToolArguments(ObjectNode values) {
    static ToolArguments parse(ModelTool tool, @Nullable String json) throws ToolException {
        JsonNode given;
        try {
            given = JsonMapper.shared().readTree(json == null || json.isBlank() ? "{}" : json);
        } catch (JacksonException e) {
            throw new ToolException("The arguments are not valid JSON.");
        }
        ObjectNode values = JsonMapper.shared().createObjectNode();
        for (ModelTool.Parameter parameter : tool.parameters) {
            String name = parameter.name();
            JsonNode value = given.path(name);
            // Models send null or an empty string for an optional parameter that they do not want to set.
            if (!parameter.isRequired()
                    && (!given.hasNonNull(name) || value.stringValue("-").isEmpty())) {
                continue;
            }
            if (parameter.isNumber() && value.isValueNode() && value.asString().matches("-?\\d{1,9}")) {
                values.put(name, Integer.parseInt(value.asString()));
            } else if (!parameter.isNumber() && value.isString()) {
                values.set(name, value);
            } else {
                throw new ToolException("The argument %s must be %s."
                        .formatted(name, parameter.isNumber() ? "a whole number" : "a string"));
            }
        }
        return new ToolArguments(values);
    }

    /** Returns an empty string for an optional argument that was not given. */
    String text(String name) {
        return values.path(name).stringValue("");
    }

    /** Returns zero for an argument that was not given. */
    int number(String name) {
        return values.path(name).intValue(0);
    }
}
