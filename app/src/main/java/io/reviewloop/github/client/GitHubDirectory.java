package io.reviewloop.github.client;

import static java.util.stream.Collectors.joining;

import io.reviewloop.github.Permission;
import io.reviewloop.github.Person;
import io.reviewloop.github.RepositoryRef;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.NodeId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Looks up repositories, memberships and permissions. A result for a login counts only if it has the person's id. */
public record GitHubDirectory(GitHubGraphQlApi api, GitHubRestClient rest) {
    static final String MEMBERS_REMEDY =
            "Use a member's token with the read:org scope, or give the credential read access to the organisation's Members.";

    /** The largest batch that costs one point. */
    private static final int BATCH_SIZE = 100;

    /** A person's permission in the repository with a given name. The id is null if there is no such repository. */
    public record RepositoryPermission(@Nullable NodeId repositoryId, Permission permission) {
        public static final RepositoryPermission NONE = new RepositoryPermission(null, Permission.NONE);
    }

    /** Returns empty if the repository is hidden. GitHub redirects an old name until another repository takes it. */
    public Optional<RepositoryRef> findRepository(String name) {
        String[] names = name.split("/", 2);
        return repository(api.send("repository-named", Map.of("owner", names[0], "name", names[1]))
                .dataIgnoring(GraphQlError::isHidden)
                .path("repository"));
    }

    /** Returns repositories by pull request id, omitting deleted and hidden pull requests. */
    public Map<NodeId, RepositoryRef> findRepositoriesOfPullRequests(List<NodeId> pullRequestIds) {
        Map<NodeId, RepositoryRef> found = new HashMap<>();
        for (GitHubGraphQlApi.Batch<NodeId> batch :
                sendInBatches(pullRequestIds, ids -> api.send("repositories-of", Map.of("ids", ids)))) {
            JsonNode nodes =
                    batch.response().dataIgnoring(GraphQlError::isHidden).path("nodes");
            for (int i = 0; i < batch.ids().size(); i++) {
                NodeId id = batch.ids().get(i);
                repository(nodes.path(i).path("repository")).ifPresent(repository -> found.put(id, repository));
            }
        }
        return found;
    }

    private static <T> List<GitHubGraphQlApi.Batch<T>> sendInBatches(
            List<T> all, Function<List<T>, GraphQlTransport.Response> send) {
        return Lists.batches(all, BATCH_SIZE).stream()
                .flatMap(batch -> GitHubGraphQlApi.sendInBatches(batch, send).stream())
                .toList();
    }

    private static Optional<RepositoryRef> repository(JsonNode node) {
        Optional<NodeId> id = node.path("id").stringValueOpt().map(NodeId::new);
        return id.map(
                known -> new RepositoryRef(known, node.path("nameWithOwner").asString()));
    }

    /** Returns the organisation's id if the person is a member. A pending invitation does not count. */
    public Optional<Long> membership(Person person, String organisation) {
        try {
            JsonNode membership = rest.get("/orgs/{organisation}/memberships/{login}", organisation, person.login());
            return membership.path("state").asString("").equals("active") && hasId(person, membership.at("/user/id"))
                    ? Optional.of(membership.at("/organization/id").asLong(0))
                    : Optional.empty();
        } catch (GitHubException e) {
            if (e.kind() == GitHubException.Kind.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Takes repositories as owner/name. One that the service's credential cannot see gives no permission. */
    public Map<String, RepositoryPermission> permissions(Person person, List<String> repositories) {
        Map<String, RepositoryPermission> found = new HashMap<>();
        for (GitHubGraphQlApi.Batch<String> batch :
                sendInBatches(repositories, names -> api.sendText(query(names.size()), variables(person, names)))) {
            JsonNode data = batch.response().dataIgnoring(GraphQlError::isHidden);
            for (int i = 0; i < batch.ids().size(); i++) {
                JsonNode repository = data.path("r" + i);
                NodeId id =
                        repository.path("id").stringValueOpt().map(NodeId::new).orElse(null);
                found.put(batch.ids().get(i), new RepositoryPermission(id, permission(person, repository)));
            }
        }
        return found;
    }

    /** No GraphQL field takes a list of repository names, so the query has one alias for each repository. */
    static String query(int repositories) {
        String parameters = repeatWithIndex(repositories, ", $owner#: String!, $name#: String!");
        String field = "r#: repository(owner: $owner#, name: $name#) { ...PersonsPermission }\n";
        return "query Permissions($login: String!%s) {\n%s}\n"
                        .formatted(parameters, repeatWithIndex(repositories, field))
                + GraphQlDocumentLoader.load("fragments/PersonsPermission", null);
    }

    private static String repeatWithIndex(int count, String text) {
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
        JsonNode collaborator = repository.at("/collaborators/edges/0");
        if (hasId(person, collaborator.at("/node/databaseId"))) {
            return GitHubJson.allowsPush(collaborator.path("permission").asString(""))
                    ? Permission.WRITE
                    : Permission.READ;
        }
        return repository.path("isPrivate").booleanValue(true) ? Permission.NONE : Permission.READ;
    }

    private static boolean hasId(Person person, JsonNode id) {
        return id.canConvertToLong() && id.asLong() == person.id();
    }
}
