package io.reviewloop.compatibility;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Flattens an OpenAPI document into statements of what a client may rely on, and what it must send. openapi-diff is not
 * enough: it allows removing any optional field, and all fields in ReviewLoop's responses are optional.
 */
final class OpenApiContract {
    private final JsonNode document;
    private final Set<String> guarantees = new TreeSet<>();

    /** Maps each requirement to the operation or schema that makes it. */
    private final Map<String, String> requirements = new TreeMap<>();

    OpenApiContract(JsonNode document) {
        this.document = document;
        document.path("paths")
                .forEachEntry((path, calls) -> calls.forEachEntry((method, call) ->
                        addCall(method.toUpperCase(Locale.ROOT) + " " + path.replaceAll("\\{\\w+}", "{}"), call)));
    }

    /** Lists the changes that would break a client written for the earlier contract. */
    List<String> breakingChangesSince(OpenApiContract earlier) {
        Stream<String> removed = earlier.guarantees.stream().filter(guarantee -> !guarantees.contains(guarantee));
        Stream<String> added = requirements.keySet().stream()
                .filter(requirement -> !earlier.requirements.containsKey(requirement)
                        && earlier.guarantees.contains(requirements.get(requirement)));
        return Stream.concat(removed.map("Gone: "::concat), added.map("New: "::concat))
                .toList();
    }

    private void addCall(String name, JsonNode call) {
        guarantees.add(name);
        for (JsonNode parameter : call.path("parameters")) {
            String kind = parameter.path("in").asString();
            if (!kind.equals("path")) {
                String location =
                        "%s %s %s".formatted(name, kind, parameter.path("name").asString());
                addSchema(location, parameter.path("schema"), true, List.of());
                requireIf(parameter.path("required"), location, name);
            }
        }
        requireIf(call.at("/requestBody/required"), name + " body", name);
        call.at("/requestBody/content")
                .forEachEntry((type, body) ->
                        addSchema("%s body %s".formatted(name, type), body.path("schema"), true, List.of()));
        call.path("responses").forEachEntry((status, response) -> {
            guarantees.add(name + " " + status);
            response.path("content")
                    .forEachEntry((type, body) ->
                            addSchema("%s %s %s".formatted(name, status, type), body.path("schema"), false, List.of()));
        });
    }

    private void requireIf(JsonNode required, String what, String call) {
        if (required.asBoolean(false)) {
            requirements.put(what + " is required", call);
        }
    }

    /** {@code referencePath} holds the references followed so far, because a schema may be recursive. */
    private void addSchema(String location, JsonNode schema, boolean isRequest, List<String> referencePath) {
        if (schema.has("$ref")) {
            String reference = schema.path("$ref").asString();
            if (!referencePath.contains(reference)) {
                addSchema(
                        location,
                        document.at(reference.substring(1)),
                        isRequest,
                        Stream.concat(referencePath.stream(), Stream.of(reference))
                                .toList());
            }
            return;
        }
        guarantees.add(location);
        JsonNode type = schema.path("type");
        (type.isArray() ? type.valueStream() : type.asOptional().stream())
                .map(JsonNode::asString)
                .filter(name -> !name.equals("null"))
                .forEach(name -> guarantees.add(location + " is " + name));
        schema.path("enum").forEach(value -> guarantees.add(location + " may be " + value));
        if (isRequest) {
            schema.path("required")
                    .forEach(name -> requirements.put(location + " ." + name.asString() + " is required", location));
        }
        schema.path("properties")
                .forEachEntry((name, member) -> addSchema(location + " ." + name, member, isRequest, referencePath));
        Stream.of("items", "additionalProperties")
                .filter(schema::has)
                .forEach(key -> addSchema(location + "[]", schema.path(key), isRequest, referencePath));
        Stream.of("oneOf", "anyOf", "allOf")
                .flatMap(key -> schema.path(key).valueStream())
                .forEach(part -> addSchema(location, part, isRequest, referencePath));
    }
}
