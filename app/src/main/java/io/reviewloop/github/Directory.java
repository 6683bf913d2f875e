package io.reviewloop.github;

import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Lists;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Person;
import io.reviewloop.model.RepositoryRef;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Who is who on GitHub: which repository has a name, where a person is a member, and what they may do. A person is asked
 * for by login, and believed only for their id.
 */
public final class Directory {
    /** As many as cost one point. */
    private static final int BATCH = 100;

    /** What a person may do in the repository that a name leads to. The id is null if it leads to none. */
    public record Grant(@Nullable NodeId repositoryId, Permission permission) {
        public static final Grant NONE = new Grant(null, Permission.NONE);
    }

    private final Api api;
    private final Rest rest;

    Directory(Api api, Access access) {
        this.api = api;
        this.rest = new Rest(
                access,
                "The service's credential has to be of a member, with the read:org scope, or to have read access to the organisation's Members.");
    }

    /** GitHub follows a rename, until another repository takes the name. Empty if the credential sees none. */
    public Optional<RepositoryRef> repositoryNamed(String name) {
        String[] names = name.split("/", 2);
        return repository(api.send("repository-named", Map.of("owner", names[0], "name", names[1]))
                .apartFrom(ApiError::isHidden)
                .path("repository"));
    }

    /** By the pull request's id. One that is gone, or hidden from the credential, is left out. */
    public Map<NodeId, RepositoryRef> repositoriesOf(List<NodeId> pullRequestIds) {
        Map<NodeId, RepositoryRef> found = new HashMap<>();
        for (Api.Batch<NodeId> batch :
                sendInBatches(pullRequestIds, ids -> api.send("repositories-of", Map.of("ids", ids)))) {
            JsonNode nodes = batch.response().apartFrom(ApiError::isHidden).path("nodes");
            for (int i = 0; i < batch.ids().size(); i++) {
                NodeId id = batch.ids().get(i);
                repository(nodes.path(i).path("repository")).ifPresent(repository -> found.put(id, repository));
            }
        }
        return found;
    }

    private static <T> List<Api.Batch<T>> sendInBatches(List<T> all, Function<List<T>, Transport.Response> send) {
        return Lists.batches(all, BATCH).stream()
                .flatMap(batch -> Api.sendInBatches(batch, send).stream())
                .toList();
    }

    private static Optional<RepositoryRef> repository(JsonNode node) {
        return node.path("id")
                .stringValueOpt()
                .map(id -> new RepositoryRef(
                        new NodeId(id), node.path("nameWithOwner").asString()));
    }

    /** The organisation's id, if the person is a member. An invitation that is still open does not count. */
    public Optional<Long> membership(Person person, String organisation) {
        try {
            JsonNode membership = rest.get("/orgs/{organisation}/memberships/{login}", organisation, person.login());
            return membership.path("state").asString("").equals("active") && is(person, membership.at("/user/id"))
                    ? Optional.of(membership.at("/organization/id").asLong(0))
                    : Optional.empty();
        } catch (GitHubException e) {
            if (e.kind() == GitHubException.Kind.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** For each of the repositories, given as owner/name. What our own credential may not see gives no permission. */
    public Map<String, Grant> permissions(Person person, List<String> repositories) {
        Map<String, Grant> found = new HashMap<>();
        for (Api.Batch<String> batch :
                sendInBatches(repositories, names -> api.sendText(query(names.size()), variables(person, names)))) {
            JsonNode data = batch.response().apartFrom(ApiError::isHidden);
            for (int i = 0; i < batch.ids().size(); i++) {
                JsonNode repository = data.path("r" + i);
                found.put(
                        batch.ids().get(i),
                        new Grant(
                                repository
                                        .path("id")
                                        .stringValueOpt()
                                        .map(NodeId::new)
                                        .orElse(null),
                                permission(person, repository)));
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
