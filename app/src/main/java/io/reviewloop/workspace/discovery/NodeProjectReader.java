package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.discovery.DocumentParser.text;
import static io.reviewloop.workspace.discovery.RepositoryPaths.resolve;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.PatternMatchUtils;
import tools.jackson.databind.JsonNode;

/** Reads package.json files, their workspaces and their package managers. */
final class NodeProjectReader {
    private static final String[] LOCK_FILES = {
        "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "package-lock.json", "npm-shrinkwrap.json"
    };

    private NodeProjectReader() {}

    static JsonNode manifest(String folder, RepositoryIndex repository) {
        return repository.document(folder, "package.json");
    }

    static JsonNode scripts(String folder, RepositoryIndex repository) {
        return manifest(folder, repository).path("scripts");
    }

    static String packageManager(String folder, RepositoryIndex repository) {
        String root = workspaceRoot(folder, repository);
        String declared =
                text(manifest(root, repository).path("packageManager")).replaceFirst("@.*", "");
        if (declared.matches("npm|pnpm|yarn|bun")) {
            return declared;
        }
        String lock = repository
                .firstIn(root, LOCK_FILES)
                .orElse(repository.has(root, "pnpm-workspace.yaml") ? "pnpm" : "npm");
        return RepositoryPaths.name(lock).replaceFirst("[.-].*", "").replace("package", "npm");
    }

    /** A member of a workspace is installed from the top of the workspace. */
    static ScriptStep installStep(String folder, RepositoryIndex repository) {
        String root = workspaceRoot(folder, repository);
        String packageManager = packageManager(root, repository);
        String yarnOption = repository.has(root, ".yarnrc.yml") ? " --immutable" : " --frozen-lockfile";
        String script = switch (packageManager) {
            case "pnpm" -> "pnpm install" + (repository.has(root, "pnpm-lock.yaml") ? " --frozen-lockfile" : "");
            case "yarn" -> "yarn install" + (repository.has(root, "yarn.lock") ? yarnOption : "");
            case "npm" -> repository.has(root, "package-lock.json", "npm-shrinkwrap.json") ? "npm ci" : "npm install";
            default -> packageManager + " install";
        };
        return new ScriptStep(script, root);
    }

    /** The commands that could test the package, most common first. */
    static List<String> testCommands(String folder, RepositoryIndex repository) {
        String packageManager = packageManager(folder, repository);
        return Stream.of("test", "test:unit", "test:ci", "test:run", "test-unit", "unit", "tests")
                .filter(scripts(folder, repository)::has)
                .map(name -> name.equals("test") && !packageManager.equals("bun")
                        ? packageManager + " test"
                        : packageManager + " run " + name)
                .toList();
    }

    /** The packages that a --filter or --workspace option names. Empty for a wildcard, which may name most of them. */
    static List<String> foldersMatching(String filter, String folder, RepositoryIndex repository) {
        String name = filter.replaceAll("^\\.\\.\\.|\\.\\.\\.$|[{}]", "");
        String[] patterns = {name, "@*/" + name};
        return repository.projectsBelow(workspaceRoot(folder, repository)).stream()
                .filter(project -> project.ecosystem() == Ecosystem.NODE && !name.contains("*"))
                .map(DiscoveredProject::folder)
                .filter(each -> each.equals(resolve(folder, name))
                        || PatternMatchUtils.simpleMatch(
                                patterns, text(manifest(each, repository).path("name"))))
                .toList();
    }

    static boolean isReachedFrom(String folder, String inner, CommandActivity activity, RepositoryIndex repository) {
        if (!isMember(folder, inner, repository)) {
            // A package.json that only sets "type" or an entry point does not make a project of its own.
            return Stream.of("scripts", "dependencies", "devDependencies")
                            .map(manifest(inner, repository)::path)
                            .allMatch(JsonNode::isEmpty)
                    && !repository.has(inner, LOCK_FILES);
        }
        // A task that is run in every member does nothing in a member that lacks the script.
        return !activity.commandLine().equals(CommandAnalyzer.IN_EVERY_MEMBER + " test")
                || scripts(inner, repository).has("test")
                || repository.has(folder, "nx.json");
    }

    private static String workspaceRoot(String folder, RepositoryIndex repository) {
        return RepositoryPaths.selfAndAncestors(folder).stream()
                .filter(above -> !above.equals(folder) && isMember(above, folder, repository))
                .findFirst()
                .orElse(folder);
    }

    private static boolean isMember(String root, String folder, RepositoryIndex repository) {
        JsonNode workspaces = manifest(root, repository).path("workspaces");
        return Stream.of(
                        workspaces,
                        workspaces.path("packages"),
                        repository.document(root, "pnpm-workspace.yaml").path("packages"),
                        repository.document(root, "lerna.json").path("packages"))
                .flatMap(patterns -> DocumentParser.texts(patterns).stream())
                .map(pattern -> resolve("", pattern))
                .anyMatch(pattern -> !pattern.isEmpty()
                        && RepositoryPaths.matches("/" + pattern, RepositoryPaths.relative(root, folder)));
    }
}
