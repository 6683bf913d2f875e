package io.reviewloop.discovery;

import static io.reviewloop.discovery.Documents.text;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.util.PatternMatchUtils;
import tools.jackson.databind.JsonNode;

/** Reads package.json files, their workspaces and their package managers. */
final class NodeProjects {
    private static final String[] LOCKS = {
        "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "package-lock.json", "npm-shrinkwrap.json"
    };

    private NodeProjects() {}

    static JsonNode manifest(String folder, Repository repository) {
        return repository.document(Folders.child(folder, "package.json"));
    }

    static JsonNode scripts(String folder, Repository repository) {
        return manifest(folder, repository).path("scripts");
    }

    static String manager(String folder, Repository repository) {
        String root = workspaceRoot(folder, repository);
        String declared =
                text(manifest(root, repository).path("packageManager")).replaceFirst("@.*", "");
        if (declared.matches("npm|pnpm|yarn|bun")) {
            return declared;
        }
        return repository
                .firstIn(root, LOCKS)
                .or(() -> repository.firstIn(root, "pnpm-workspace.yaml"))
                .map(lock -> Folders.name(lock).replaceFirst("[.-].*", "").replace("package", "npm"))
                .orElse("npm");
    }

    /** A member of a workspace is installed from the top of the workspace. */
    static Step install(String folder, Repository repository) {
        String root = workspaceRoot(folder, repository);
        String manager = manager(root, repository);
        Optional<String> locked = switch (manager) {
            case "pnpm" -> repository.firstIn(root, "pnpm-lock.yaml").map(lock -> "pnpm install --frozen-lockfile");
            case "yarn" ->
                repository
                        .firstIn(root, "yarn.lock")
                        .map(lock -> repository.has(Folders.child(root, ".yarnrc.yml"))
                                ? "yarn install --immutable"
                                : "yarn install --frozen-lockfile");
            case "npm" ->
                repository
                        .firstIn(root, "package-lock.json", "npm-shrinkwrap.json")
                        .map(lock -> "npm ci");
            default -> Optional.empty();
        };
        return new Step(locked.orElse(manager + " install"), root);
    }

    /** The ways to test, the most usual first. */
    static List<String> tests(String folder, Repository repository) {
        String manager = manager(folder, repository);
        return Stream.of("test", "test:unit", "test:ci", "test:run", "test-unit", "unit", "tests")
                .filter(scripts(folder, repository)::has)
                .map(name ->
                        name.equals("test") && !manager.equals("bun") ? manager + " test" : manager + " run " + name)
                .toList();
    }

    /** The folders of the packages that a --filter or --workspace option names. None if it names most of them. */
    static List<String> matching(String filter, String folder, Repository repository) {
        String name = filter.replaceAll("^\\.\\.\\.|\\.\\.\\.$|[{}]", "");
        return repository.projectsBelow(workspaceRoot(folder, repository)).stream()
                .filter(project -> project.ecosystem() == Ecosystem.NODE && !name.contains("*"))
                .map(Project::folder)
                .filter(each -> each.equals(Folders.resolve(folder, name))
                        || PatternMatchUtils.simpleMatch(
                                new String[] {name, "@*/" + name},
                                text(manifest(each, repository).path("name"))))
                .toList();
    }

    static boolean isReachedFrom(String folder, String inner, Activity activity, Repository repository) {
        if (!isMember(folder, inner, repository)) {
            // A package.json that only sets "type" or an entry point does not make a project of its own.
            return Stream.of("scripts", "dependencies", "devDependencies")
                            .allMatch(
                                    key -> manifest(inner, repository).path(key).isEmpty())
                    && repository.firstIn(inner, LOCKS).isEmpty();
        }
        // A task that is run in each member does nothing in a member that lacks it.
        return !activity.line().equals(CommandReader.IN_EVERY_MEMBER + " test")
                || scripts(inner, repository).has("test")
                || repository.has(Folders.child(folder, "nx.json"));
    }

    private static String workspaceRoot(String folder, Repository repository) {
        return Folders.upwards(folder).stream()
                .filter(above -> !above.equals(folder) && isMember(above, folder, repository))
                .findFirst()
                .orElse(folder);
    }

    private static boolean isMember(String root, String folder, Repository repository) {
        JsonNode workspaces = manifest(root, repository).path("workspaces");
        return Stream.of(
                        workspaces,
                        workspaces.path("packages"),
                        repository
                                .document(Folders.child(root, "pnpm-workspace.yaml"))
                                .path("packages"),
                        repository.document(Folders.child(root, "lerna.json")).path("packages"))
                .flatMap(patterns -> Documents.texts(patterns).stream())
                .map(pattern -> Folders.resolve("", pattern))
                .anyMatch(pattern ->
                        !pattern.isEmpty() && Folders.matches("/" + pattern, Folders.relative(root, folder)));
    }
}
