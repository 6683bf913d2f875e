package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.discovery.RepositoryPaths.child;
import static io.reviewloop.workspace.discovery.RepositoryPaths.parent;
import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.TextDecoder;
import io.reviewloop.workspace.BaseBranchFiles;
import io.reviewloop.workspace.Language;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The base branch's files, with the projects and languages in each folder. Each document is parsed once. */
final class RepositoryIndex {
    static final Pattern MANIFEST = Pattern.compile(
            Stream.of(Ecosystem.values()).map(Ecosystem::manifestPattern).collect(joining("|")));

    private final BaseBranchFiles files;
    private final NavigableSet<String> paths;
    private final Map<String, List<DiscoveredProject>> projects = new TreeMap<>();
    private final Map<String, JsonNode> documents = new HashMap<>();
    private final Map<String, Map<Language, Integer>> sources = new HashMap<>();

    RepositoryIndex(BaseBranchFiles files) {
        this.files = files;
        this.paths = new TreeSet<>(files.contents().keySet());
        Map<String, Map<Ecosystem, DiscoveredProject>> found = new HashMap<>();
        for (String path : paths) {
            if (MANIFEST.matcher(RepositoryPaths.name(path)).matches()) {
                var here = found.computeIfAbsent(parent(path), folder -> new EnumMap<>(Ecosystem.class));
                Stream.of(Ecosystem.values())
                        .filter(ecosystem -> ecosystem.isManifest(RepositoryPaths.name(path)))
                        .forEach(ecosystem -> here.putIfAbsent(ecosystem, new DiscoveredProject(path, ecosystem)));
            }
        }
        found.forEach((folder, here) -> projects.put(folder, List.copyOf(here.values())));
    }

    boolean has(String path) {
        return files.has(path);
    }

    /** Whether the folder has any of these files. */
    boolean has(String folder, String... names) {
        return firstIn(folder, names).isPresent();
    }

    boolean hasProject(String folder, Language language) {
        return projectsAt(folder).stream().anyMatch(project -> project.language() == language);
    }

    boolean hasFolder(String folder) {
        return folder.isEmpty() || !pathsIn(folder).isEmpty();
    }

    boolean isExecutable(String path) {
        return files.executables().contains(path);
    }

    /** The path of the first of these files that the folder has. */
    Optional<String> firstIn(String folder, String... names) {
        return Stream.of(names)
                .map(name -> child(folder, name))
                .filter(files::has)
                .findFirst();
    }

    /** The file's text, without a byte order mark and with Unix line endings. */
    String text(String path) {
        return TextDecoder.removeByteOrderMarks(files.text(path))
                .replace("\r\n", "\n")
                .replace('\r', '\n');
    }

    String text(String folder, String name) {
        return text(child(folder, name));
    }

    JsonNode document(String folder, String name) {
        return document(child(folder, name));
    }

    JsonNode document(String path) {
        return documents.computeIfAbsent(path, key -> DocumentParser.parse(path, text(path)));
    }

    /** The sorted paths of all files in the folder, at any depth. */
    Collection<String> pathsIn(String folder) {
        // '0' is the character after '/'.
        return folder.isEmpty() ? paths : paths.subSet(folder + "/", folder + "0");
    }

    /** The projects in or below the folder, shallowest first. */
    List<DiscoveredProject> projectsBelow(String folder) {
        return projects.entrySet().stream()
                .filter(entry -> RepositoryPaths.contains(folder, entry.getKey()))
                .flatMap(entry -> entry.getValue().stream())
                .sorted(Comparator.comparing(project -> project.manifest().split("/", -1).length))
                .toList();
    }

    List<DiscoveredProject> projectsAt(String folder) {
        return projects.getOrDefault(folder, List.of());
    }

    Optional<DiscoveredProject> enclosingProject(String folder, Language language) {
        return RepositoryPaths.selfAndAncestors(folder).stream()
                .flatMap(each -> projectsAt(each).stream())
                .filter(project -> project.language() == language)
                .findFirst();
    }

    /** How many files of each language lie in the folder, at any depth, not counting manifests, examples and the like. */
    Map<Language, Integer> countSourcesIn(String folder) {
        return sources.computeIfAbsent(folder, key -> {
            Map<Language, Integer> counts = new EnumMap<>(Language.class);
            Map<String, Boolean> auxiliary = new HashMap<>();
            pathsIn(folder).stream()
                    .filter(path -> !auxiliary.computeIfAbsent(
                            parent(RepositoryPaths.relative(folder, path)), RepositoryPaths::isAuxiliaryFolder))
                    .flatMap(path -> Language.ofExtension(path).stream())
                    .forEach(language -> counts.merge(language, 1, Integer::sum));
            return counts;
        });
    }

    /** The language that a command of unknown content most likely tests in this folder. */
    Optional<Language> mainLanguage(String folder) {
        Map<Language, Integer> counts = countSourcesIn(folder);
        int most = counts.values().stream().max(Integer::compare).orElse(0);
        return counts.keySet().stream()
                .max(Comparator.<Language, Boolean>comparing(language ->
                                hasProject(folder, language) && 4 * counts.getOrDefault(language, 0) >= most)
                        .thenComparing(
                                language -> counts.getOrDefault(language, 0) * (language == Language.SHELL ? 1 : 4)))
                .or(() -> projectsAt(folder).stream()
                        .map(DiscoveredProject::language)
                        .findFirst());
    }
}
