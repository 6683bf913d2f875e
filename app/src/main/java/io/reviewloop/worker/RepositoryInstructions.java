package io.reviewloop.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.TextDecoder;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.git.GitMirror;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A repository's instructions for contributors and agents, such as AGENTS.md and CONTRIBUTING.md. */
public final class RepositoryInstructions {
    public static final RepositoryInstructions NONE = new RepositoryInstructions(List.of(), path -> Optional.empty());

    private static final String AGENTS = "AGENTS.md";
    private static final List<String> GENERAL = List.of(
            AGENTS,
            ".github/copilot-instructions.md",
            "CONTRIBUTING.md",
            ".github/CONTRIBUTING.md",
            "docs/CONTRIBUTING.md");
    private static final String SCOPED = ".github/instructions/";
    private static final String SKILLS = ".github/skills/";

    private static final long MAX_FILE_BYTES = 1024 * 1024;
    private static final int MAX_TOTAL_LENGTH = 64_000;
    private static final int MAX_FILE_LENGTH = 16_000;
    /** Skills get less space, because a skill starts by saying when it applies and most do not apply. */
    private static final int MAX_SKILL_LENGTH = 4_000;
    /** A shorter excerpt of a file would be more misleading than useful. */
    private static final int MIN_EXCERPT_LENGTH = 1_000;

    record Document(String path, String text) {}

    /** The selected documents. {@code omitted} names the files that apply but did not fit. */
    record Selection(List<Document> documents, List<String> omitted) {}

    private final List<String> files;
    private final Function<String, Optional<String>> reader;
    private final Map<String, Optional<String>> texts = new ConcurrentHashMap<>();

    RepositoryInstructions(List<String> files, Function<String, Optional<String>> reader) {
        this.files = files;
        this.reader = reader;
    }

    /** Reads the instructions at a commit, which must be one that the pull request cannot change. */
    public static RepositoryInstructions loadAt(GitMirror mirror, CommitId commit) {
        return new RepositoryInstructions(
                mirror.filesAt(
                        commit,
                        Stream.concat(GENERAL.stream(), Stream.of(SCOPED, SKILLS))
                                .toList()),
                path -> mirror.sizeOf(commit, path)
                        .filter(size -> size <= MAX_FILE_BYTES)
                        .flatMap(size -> mirror.read(commit, path))
                        .map(content -> new String(content, UTF_8)));
    }

    /**
     * Selects the instructions for these paths. The most specific come first, so they are the last to be cut for
     * length.
     */
    Selection selectFor(List<String> paths) {
        List<Document> documents = new ArrayList<>();
        List<String> omitted = new ArrayList<>();
        int remainingLength = MAX_TOTAL_LENGTH;
        for (Document document : candidates(paths)) {
            String text = document.text();
            if (remainingLength < Math.min(MIN_EXCERPT_LENGTH, text.length())) {
                omitted.add(document.path());
            } else {
                text = TextFormat.truncate(
                        text,
                        Math.min(
                                remainingLength,
                                document.path().startsWith(SKILLS) ? MAX_SKILL_LENGTH : MAX_FILE_LENGTH));
                documents.add(new Document(document.path(), text));
                remainingLength -= text.length();
            }
        }
        return new Selection(documents, omitted);
    }

    private List<Document> candidates(List<String> paths) {
        Stream<Document> nested = paths.stream()
                .flatMap(RepositoryInstructions::agentsFilesAbove)
                .distinct()
                .flatMap(this::read);
        Stream<Document> scoped = files.stream()
                .filter(file -> file.startsWith(SCOPED) && file.endsWith(".instructions.md"))
                .flatMap(this::read)
                .filter(document -> paths.stream().anyMatch(ApplyToGlobs.parse(document.text())::covers));
        Stream<Document> general = GENERAL.stream().filter(files::contains).flatMap(this::read);
        Stream<Document> skills = files.stream()
                .filter(file -> file.startsWith(SKILLS) && file.endsWith("/SKILL.md"))
                .sorted(Comparator.comparing(file -> !file.contains("review")))
                .flatMap(this::read);
        // Remove duplicates, because one of these files is often a link to another.
        Set<String> seen = new HashSet<>();
        return Stream.of(nested, scoped, general, skills)
                .flatMap(kind -> kind)
                .filter(document -> seen.add(document.text()))
                .toList();
    }

    /** Returns the possible AGENTS.md paths above a file, nearest first, excluding the one at the root. */
    private static Stream<String> agentsFilesAbove(String path) {
        return Stream.iterate(path.lastIndexOf('/'), slash -> slash > 0, slash -> path.lastIndexOf('/', slash - 1))
                .map(slash -> path.substring(0, slash + 1) + AGENTS)
                // git would treat these paths as leaving the repository, and fail.
                .filter(file -> !file.matches("(?s)\\.\\.?/.*"));
    }

    private Stream<Document> read(String path) {
        return texts
                .computeIfAbsent(path, reader)
                .map(text -> TextDecoder.removeByteOrderMarks(TextFormat.replaceNul(text))
                        .strip())
                .filter(text -> !text.isEmpty())
                .map(text -> new Document(path, text))
                .stream();
    }
}
