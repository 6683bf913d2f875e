package io.reviewloop.workspace.diffcheck;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.reviewloop.workspace.ChangedFile;
import io.reviewloop.workspace.ChangedFile.Status;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decides which of a worker's changes are by-products of its tools, and therefore not part of the fix. */
public final class ByProductDetector {
    /** Tools rewrite these files automatically, so a change is a by-product even if the repository tracks the file. */
    private static final Pattern CACHE = Pattern.compile(
            "(?:^|/)(__pycache__|\\.(?:pytest|mypy|ruff|rumdl)_cache|\\.(?:parcel|sass)-cache|\\.hypothesis|\\.ipynb_checkpoints"
                    + "|\\.tox|\\.nox|\\.gradle|\\.kotlin|\\.turbo|\\.next|\\.nuxt|\\.svelte-kit|\\.nyc_output|htmlcov|\\.dart_tool"
                    + "|\\.terraform|\\.?zig-cache|\\.stack-work|dist-newstyle|CMakeFiles|\\.eggs|[^/]+\\.egg-info|\\.aider[^/]*)/"
                    + "|(\\.(?:py[co]|tsbuildinfo|gcda|gcno|profraw|sw[op]))$"
                    + "|(?:^|/)(\\.DS_Store|Thumbs\\.db|\\.eslintcache|\\.stylelintcache|\\.coverage(?:\\.[^/]+)?|CMakeCache\\.txt"
                    + "|\\.phpunit\\.result\\.cache|\\.rspec_status|\\.package-lock\\.json|\\.yarn-integrity|install-state\\.gz"
                    + "|\\.aider\\.(?:chat|input|llm)[^/]*|(?<=\\.claude/)settings\\.local\\.json)$");

    private static final Pattern COMPILED =
            Pattern.compile(".*\\.(class|o|a|so|dylib|dll|exe|pdb|rlib|rmeta|beam|hi|elc)");

    /** Folders of installed dependencies, and of editors' and agents' settings. */
    private static final Pattern TOOL_FOLDER = Pattern.compile(
            "(.*/)?(node_modules|bower_components|\\.pnpm-store|\\.yarn|\\.npm|\\.venv|site-packages|__pypackages__|[^/]+\\.dist-info"
                    + "|vendor/bundle|\\.bundle|Pods|\\.m2|\\.cache|\\.build|\\.idea|\\.vscode|\\.vs|\\.history|\\.settings"
                    + "|\\.claude|\\.copilot|\\.cursor|\\.codex|\\.gemini|\\.continue|\\.opencode|\\.serena|\\.windsurf)/");

    /** A file that shows the folder in group 1 to be generated, whatever the folder's name. */
    private static final Pattern FOLDER_MARKER = Pattern.compile(
            "(.+?/)(?:pyvenv\\.cfg|CACHEDIR\\.TAG|CMakeCache\\.txt|conda-meta/.*|meson-private/.*|lcov\\.info|lcov-report/.*"
                    + "|coverage-final\\.json|\\.resultset\\.json|(?<=vendor/)(?:autoload\\.php|modules\\.txt))");

    /** Source folders can have these names too, so their content decides. */
    private static final Pattern OUTPUT_FOLDER = Pattern.compile("(.*/)?(_?build|target|dist|out|obj|bin)/");

    private static final Pattern OUTPUT = Pattern.compile(
            ".*(\\.(jar|war|whl|tar\\.gz|tgz|[cm]?js\\.map)|/(project\\.assets|\\.rustc_info)\\.json|/(maven-status|surefire-reports|test-results)/.*)");
    private static final Pattern PROJECT_FILE = Pattern.compile(
            "pom\\.xml|build\\.(gradle(\\.kts)?|sbt|xml)|(Cargo|pyproject)\\.toml|package\\.json|setup\\.py|Makefile|CMakeLists\\.txt|mix\\.exs|.*\\.[cf]sproj");

    /** Group 1 is the name of the original. */
    private static final Pattern BACKUP = Pattern.compile("(.+?)(?:\\.(?:bak\\d*|backup|orig|rej|old|save|tmp)|~)");

    /** Group 1 is the name of the original. On macOS, {@code sed -i -e} leaves such a copy. */
    private static final Pattern COPY = Pattern.compile("(.+?)(?:-e|\\.new|\\.copy|\\.original|''|\"\")");

    private static final Pattern LOG_OR_EDITOR_FILE = Pattern.compile(
            ".*\\.(log(\\.\\d+)?|pid|iml|hprof|stackdump)|#.*#|\\.#.*|nohup\\.out|a\\.out|core\\.\\d+|cover(age)?\\.(out|xml)"
                    + "|lcov\\.info|junit\\.xml|\\.classpath|\\.project");

    /** Matched against the whole path, as these names mean notes only at the top of the repository. */
    private static final Pattern NOTES = Pattern.compile(
            "(?i)(claude(\\.local)?|agents|gemini|notes?|plan|todo|scratchpad|summary|(fix|fixes|review|implementation|changes?)[_-](summary|notes|plan|report))\\.(md|txt)"
                    + "|(scratch|tmp|temp|repro)([_-][^/]*)?\\.\\w+|[^/]+\\.(patch|diff)");

    private static final Pattern FIXTURE =
            Pattern.compile("(.*/)?(testdata|test[_-]data|_*fixtures?_*|test/resources|golden)/.*");
    private static final Pattern ABOUT_LOCK_FILE = Pattern.compile("(?i)\\block[ -]?files?\\b");

    /**
     * What the fixer was asked to do.
     *
     * @param paths the files that the findings are on
     * @param text the findings' comments, and people's replies to them
     */
    public record FixRequest(Set<String> paths, String text) {
        boolean refersTo(String path) {
            return paths.contains(path) || mentions(path);
        }

        boolean mentions(String name) {
            return text.contains(name)
                    && Pattern.compile("(?<![\\w.-])" + Pattern.quote(name) + "(?![\\w~-]|\\.\\w)")
                            .matcher(text)
                            .find();
        }
    }

    private final List<ChangedFile> changes;
    private final FixRequest request;
    private final Set<String> tracked;
    private final Map<String, List<String>> trackedByFolder;
    private final Set<String> trackedFolders;
    private final Set<String> generatedFolders = new HashSet<>();

    private ByProductDetector(List<ChangedFile> changes, Collection<String> tracked, FixRequest request) {
        this.changes = changes;
        this.request = request;
        this.tracked = Set.copyOf(tracked);
        this.trackedByFolder = tracked.stream().collect(groupingBy(ByProductDetector::folder));
        this.trackedFolders = trackedByFolder.keySet().stream()
                .flatMap(folder -> foldersAbove(folder).stream())
                .collect(toSet());
    }

    /** The paths whose changes are to be left out. {@code tracked} lists the files from before the edit. */
    public static Set<String> findByProducts(
            List<ChangedFile> changes, Collection<String> tracked, FixRequest request) {
        var detector = new ByProductDetector(changes, tracked, request);
        detector.findGeneratedFolders();
        return changes.stream()
                .filter(detector::isByProduct)
                .map(ChangedFile::path)
                .collect(toSet());
    }

    private boolean isByProduct(ChangedFile change) {
        String path = change.path();
        if (request.refersTo(path)) {
            return false;
        }
        if (isInGeneratedFolder(path)) {
            return true;
        }
        Matcher cache = CACHE.matcher(path);
        if (cache.find()) {
            return change.status() != Status.DELETED
                    || !isIntentionalDeletion(cache.group().replace("/", ""));
        }
        if (request.mentions(name(path))) {
            return false;
        }
        Optional<LockFilePatterns> lockFiles = LockFilePatterns.forLockFile(name(path));
        if (lockFiles.isPresent()) {
            return !isIntendedLockChange(change, lockFiles.get());
        }
        if (COMPILED.matcher(path).matches() || change.status() == Status.ADDED_PROGRAM) {
            return change.status() == Status.DELETED
                    ? !isIntentionalDeletion(extension(path))
                    : !FIXTURE.matcher(path).matches();
        }
        return change.isNew() && isStray(path);
    }

    /** Whether files of this kind were deleted on purpose, and not by something like {@code make clean}. */
    private boolean isIntentionalDeletion(String kind) {
        return request.text().contains(kind)
                || request.paths().stream().anyMatch(path -> path.contains(kind))
                || changes.stream().anyMatch(change -> name(change.path()).equals(".gitignore"));
    }

    /** A lock file may change with a manifest in or below its folder, unless another package manager is in use. */
    private boolean isIntendedLockChange(ChangedFile lock, LockFilePatterns files) {
        String folder = folder(lock.path());
        boolean otherManager = lock.isNew()
                && siblings(lock.path()).stream().anyMatch(path -> files.isLock(name(path)))
                && changes.stream()
                        .noneMatch(change -> change.status() == Status.DELETED && files.isLock(name(change.path())));
        return !otherManager
                && (ABOUT_LOCK_FILE.matcher(request.text()).find()
                        || changes.stream()
                                .map(ChangedFile::path)
                                .anyMatch(path -> path.startsWith(folder)
                                        && files.isManifest(name(path))
                                        && !isInGeneratedFolder(path)
                                        && !CACHE.matcher(path).find()));
    }

    /** Whether a new file is a backup, log or note, and is neither test data nor usual in its folder. */
    private boolean isStray(String path) {
        Matcher backup = BACKUP.matcher(name(path));
        Matcher copy = COPY.matcher(name(path));
        if (NOTES.matcher(path).matches()
                || (backup.matches() && tracked.contains(folder(path) + backup.group(1)))
                || (copy.matches() && tracked.contains(folder(path) + copy.group(1)))) {
            return true;
        }
        boolean usualHere = !folder(path).isEmpty()
                && siblings(path).stream()
                        .anyMatch(sibling ->
                                isBackupOrLog(sibling) && extension(sibling).equals(extension(path)));
        return isBackupOrLog(path) && !usualHere && !FIXTURE.matcher(path).matches();
    }

    private static boolean isBackupOrLog(String path) {
        return BACKUP.matcher(name(path)).matches()
                || LOG_OR_EDITOR_FILE.matcher(name(path)).matches();
    }

    /** Only a folder with no tracked file counts: a repository that tracks its dist/ or vendor/ wants it kept current. */
    private void findGeneratedFolders() {
        Set<String> sourceNames = tracked.stream().map(ByProductDetector::stem).collect(toSet());
        Set<String> withSources = new HashSet<>();
        Set<String> withCopies = new HashSet<>();
        for (ChangedFile change : changes) {
            String path = change.path();
            Matcher marker = FOLDER_MARKER.matcher(path);
            if (marker.matches() && !FIXTURE.matcher(path).matches()) {
                generatedFolders.add(marker.group(1));
            }
            for (String folder : foldersAbove(path)) {
                if (TOOL_FOLDER.matcher(folder).matches()
                        && !FIXTURE.matcher(folder).matches()) {
                    generatedFolders.add(folder);
                    break;
                }
                if (!isOutputFolder(folder) || CACHE.matcher(path).find()) {
                    continue;
                }
                if (COMPILED.matcher(path).matches() || OUTPUT.matcher(path).matches()) {
                    generatedFolders.add(folder);
                } else if (sourceNames.contains(stem(path)) && !folder.endsWith("bin/")) {
                    withCopies.add(folder);
                } else {
                    withSources.add(folder);
                }
            }
        }
        withCopies.removeAll(withSources);
        // A file that a fix moves into such a folder also has a tracked name, but is not a generated copy.
        Set<String> moved = changes.stream()
                .filter(change -> change.status() == Status.DELETED)
                .map(change -> name(change.path()))
                .collect(toSet());
        changes.stream()
                .filter(change -> change.isNew() && moved.contains(name(change.path())))
                .forEach(change -> foldersAbove(change.path()).forEach(withCopies::remove));
        generatedFolders.addAll(withCopies);
        generatedFolders.removeAll(trackedFolders);
    }

    /** Builds write their output next to the project file, which tells target/ from a source package of that name. */
    private boolean isOutputFolder(String folder) {
        if (!OUTPUT_FOLDER.matcher(folder).matches()) {
            return false;
        }
        String path = folder.substring(0, folder.length() - 1);
        return folder(path).isEmpty()
                || siblings(path).stream()
                        .anyMatch(file -> PROJECT_FILE.matcher(name(file)).matches());
    }

    private boolean isInGeneratedFolder(String path) {
        return foldersAbove(path).stream().anyMatch(generatedFolders::contains);
    }

    private List<String> siblings(String path) {
        return trackedByFolder.getOrDefault(folder(path), List.of());
    }

    /** "a/" and "a/b/" for "a/b/c". */
    private static List<String> foldersAbove(String path) {
        List<String> folders = new ArrayList<>();
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            folders.add(path.substring(0, slash + 1));
        }
        return folders;
    }

    private static String folder(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }

    private static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private static String stem(String path) {
        int dot = name(path).indexOf('.', 1);
        return dot < 0 ? name(path) : name(path).substring(0, dot);
    }

    private static String extension(String path) {
        return name(path).substring(Math.max(0, name(path).lastIndexOf('.')));
    }
}
