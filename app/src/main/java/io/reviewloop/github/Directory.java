package io.reviewloop.github;

import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Lists;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Person;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** What GitHub says of a person: where they are a member, and what they may do. Asked by login, and believed only for their id. */
public final class Directory {
    /** As many as cost one point. */
    private static final int BATCH = 100;

    private final Api api;
    private final Rest rest;

    Directory(Api api, Access access) {
        this.api = api;
        this.rest = new Rest(
                access,
                "The service's credential has to be of a member, with the read:org scope, or to have read access to the organisation's Members.");
    }

    /** An invitation that is still open does not count. */
    public boolean isMember(Person person, String organisation) {
        try {
            JsonNode membership = rest.get("/orgs/{organisation}/memberships/{login}", organisation, person.login());
            return membership.path("state").asString("").equals("active") && is(person, membership.at("/user/id"));
        } catch (GitHubException e) {
            if (e.kind() == GitHubException.Kind.NOT_FOUND) {
                return false;
            }
            throw e;
        }
    }

    /** For each of the repositories, given as owner/name. What our own credential may not see gives no permission. */
    public Map<String, Permission> permissions(Person person, List<String> repositories) {
        Map<String, Permission> found = new HashMap<>();
        for (List<String> batch : Lists.batches(repositories, BATCH)) {
            JsonNode data =
                    api.sendText(query(batch.size()), variables(person, batch)).apartFrom(ApiError::isHidden);
            for (int i = 0; i < batch.size(); i++) {
                found.put(batch.get(i), permission(person, data.path("r" + i)));
            }
        }
        return found;
    }

    /** No field takes a list of names, so each repository gets an alias. */
    static String query(int repositories) {
        return "query Permissions($login: String!%s) {\n%s}\n%s"
                .formatted(
                        forEach(repositories, ", $owner#: String!, $name#: String!"),
                        forEach(
                                repositories,
                                "r#: repository(owner: $owner#, name: $name#) { ...PersonsPermission }\n"),
                        Documents.load("fragments/PersonsPermission", false));
    }

    private static String forEach(int count, String text) {
        return IntStream.range(0, count)
                .mapToObj(i -> text.replace("#", String.valueOf(i)))
                .collect(joining());
    }

    private static Map<String, Object> variables(Person person, List<String> repositories) {
        Map<String, Object> variables = new HashMap<>(Map.of("login", person.login()));
        for (int i = 0; i < repositories.size(); i++) {
            String[] names = repositories.get(i).split("/", 2);
            variables.put("owner" + i, names[0]);
            variables.put("name" + i, names[1]);
        }
        return variables;
    }

    private static Permission permission(Person person, JsonNode repository) {
        JsonNode theirs = repository.at("/collaborators/edges/0");
        if (is(person, theirs.at("/node/databaseId"))) {
            return Wire.allowsPush(theirs.path("permission").asString("")) ? Permission.WRITE : Permission.READ;
        }
        return repository.path("isPrivate").booleanValue(true) ? Permission.NONE : Permission.READ;
    }

    private static boolean is(Person person, JsonNode id) {
        return id.canConvertToLong() && id.asLong() == person.id();
    }
}
