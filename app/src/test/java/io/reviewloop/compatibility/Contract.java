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
 * An OpenAPI document as sentences: what a client may count on, and what it has to send. openapi-diff does not serve
 * here, as it passes the removal of any member that is not required, and none in our answers is.
 */
final class Contract {
    private final JsonNode document;
    private final Set<String> promises = new TreeSet<>();

    /** Each demand, with the place that it is made in. */
    private final Map<String, String> demands = new TreeMap<>();

    Contract(JsonNode document) {
        this.document = document;
        document.path("paths")
                .forEachEntry((path, calls) -> calls.forEachEntry((method, call) ->
                        addCall(method.toUpperCase(Locale.ROOT) + " " + path.replaceAll("\\{\\w+}", "{}"), call)));
    }

    /** What would break a client that was written for the earlier one. */
    List<String> breachesOf(Contract earlier) {
        Stream<String> gone = earlier.promises.stream().filter(promise -> !promises.contains(promise));
        Stream<String> added = demands.keySet().stream()
                .filter(demand ->
                        !earlier.demands.containsKey(demand) && earlier.promises.contains(demands.get(demand)));
        return Stream.concat(gone.map("Gone: "::concat), added.map("New: "::concat))
                .toList();
    }

    private void addCall(String name, JsonNode call) {
        promises.add(name);
        for (JsonNode parameter : call.path("parameters")) {
            String kind = parameter.path("in").asString();
            if (!kind.equals("path")) {
                String place =
                        "%s %s %s".formatted(name, kind, parameter.path("name").asString());
                addSchema(place, parameter.path("schema"), true, List.of());
                demandIf(parameter.path("required"), place, name);
            }
        }
        demandIf(call.at("/requestBody/required"), name + " body", name);
        call.at("/requestBody/content")
                .forEachEntry((type, body) ->
                        addSchema("%s body %s".formatted(name, type), body.path("schema"), true, List.of()));
        call.path("responses").forEachEntry((status, response) -> {
            promises.add(name + " " + status);
            response.path("content")
                    .forEachEntry((type, body) ->
                            addSchema("%s %s %s".formatted(name, status, type), body.path("schema"), false, List.of()));
        });
    }

    private void demandIf(JsonNode required, String what, String call) {
        if (required.asBoolean(false)) {
            demands.put(what + " is required", call);
        }
    }

    /** {@code within} has the references that led here, as a schema may hold itself. */
    private void addSchema(String place, JsonNode schema, boolean sent, List<String> within) {
        if (schema.has("$ref")) {
            String reference = schema.path("$ref").asString();
            if (!within.contains(reference)) {
                addSchema(
                        place,
                        document.at(reference.substring(1)),
                        sent,
                        Stream.concat(within.stream(), Stream.of(reference)).toList());
            }
            return;
        }
        promises.add(place);
        JsonNode type = schema.path("type");
        (type.isArray() ? type.valueStream() : type.asOptional().stream())
                .map(JsonNode::asString)
                .filter(name -> !name.equals("null"))
                .forEach(name -> promises.add(place + " is " + name));
        schema.path("enum").forEach(value -> promises.add(place + " may be " + value));
        if (sent) {
            schema.path("required")
                    .forEach(name -> demands.put(place + " ." + name.asString() + " is required", place));
        }
        schema.path("properties").forEachEntry((name, member) -> addSchema(place + " ." + name, member, sent, within));
        Stream.of("items", "additionalProperties")
                .filter(schema::has)
                .forEach(key -> addSchema(place + "[]", schema.path(key), sent, within));
        Stream.of("oneOf", "anyOf", "allOf")
                .flatMap(key -> schema.path(key).valueStream())
                .forEach(part -> addSchema(place, part, sent, within));
    }
}
