package io.reviewloop.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Prose;
import io.reviewloop.workspace.Mirror;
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

/** What a repository has written down for those who change it. */
public final class Instructions {
    public static final Instructions NONE = new Instructions(List.of(), path -> Optional.empty());

    private static final String AGENTS = "AGENTS.md";
    private static final List<String> GENERAL = List.of(
            AGENTS,
            ".github/copilot-instructions.md",
            "CONTRIBUTING.md",
            ".github/CONTRIBUTING.md",
            "docs/CONTRIBUTING.md");
    private static final String SCOPED = ".github/instructions/";
    private static final String SKILLS = ".github/skills/";

    private static final long LARGEST_FILE = 1024 * 1024;
    private static final int ALL_LENGTH = 64_000;
    private static final int FILE_LENGTH = 16_000;
    /** A skill starts by saying when it applies, and most do not. */
    private static final int SKILL_LENGTH = 4_000;
    /** A smaller scrap of a file would mislead more than it tells. */
    private static final int LEAST_LENGTH = 1_000;

    record Document(String path, String text) {}

    /** {@code leftOut} names the files that apply, but for which there was no room. */
    record Selection(List<Document> documents, List<String> leftOut) {}

    private final List<String> files;
    private final Function<String, Optional<String>> reader;
    private final Map<String, Optional<String>> texts = new ConcurrentHashMap<>();

    Instructions(List<String> files, Function<String, Optional<String>> reader) {
        this.files = files;
        this.reader = reader;
    }

    /** As of this commit, which must be one that the pull request cannot change. */
    public static Instructions at(Mirror mirror, CommitId commit) {
        return new Instructions(
                mirror.filesAt(
                        commit,
                        Stream.concat(GENERAL.stream(), Stream.of(SCOPED, SKILLS))
                                .toList()),
                path -> mirror.sizeOf(commit, path)
                        .filter(size -> size <= LARGEST_FILE)
                        .flatMap(size -> mirror.read(commit, path))
                        .map(content -> new String(content, UTF_8)));
    }

    /** The most specific come first, and so are the last to lose their room. */
    Selection covering(List<String> paths) {
        List<Document> documents = new ArrayList<>();
        List<String> leftOut = new ArrayList<>();
        int room = ALL_LENGTH;
        for (Document document : candidates(paths)) {
            String text = document.text();
            if (room < Math.min(LEAST_LENGTH, text.length())) {
                leftOut.add(document.path());
            } else {
                text = Prose.clip(
                        text, Math.min(room, document.path().startsWith(SKILLS) ? SKILL_LENGTH : FILE_LENGTH));
                documents.add(new Document(document.path(), text));
                room -= text.length();
            }
        }
        return new Selection(documents, leftOut);
    }

    private List<Document> candidates(List<String> paths) {
        Stream<Document> nested = paths.stream()
                .flatMap(Instructions::agentsFilesAbove)
                .distinct()
                .flatMap(this::read);
        Stream<Document> scoped = files.stream()
                .filter(file -> file.startsWith(SCOPED) && file.endsWith(".instructions.md"))
                .flatMap(this::read)
                .filter(document -> paths.stream().anyMatch(ApplyTo.in(document.text())::covers));
        Stream<Document> general = GENERAL.stream().filter(files::contains).flatMap(this::read);
        Stream<Document> skills = files.stream()
                .filter(file -> file.startsWith(SKILLS) && file.endsWith("/SKILL.md"))
                .sorted(Comparator.comparing(file -> !file.contains("review")))
                .flatMap(this::read);
        // One of these files is often a link to another.
        Set<String> seen = new HashSet<>();
        return Stream.of(nested, scoped, general, skills)
                .flatMap(kind -> kind)
                .filter(document -> seen.add(document.text()))
                .toList();
    }

    /** The nearest first, and without the root's. */
    private static Stream<String> agentsFilesAbove(String path) {
        return Stream.iterate(path.lastIndexOf('/'), slash -> slash > 0, slash -> path.lastIndexOf('/', slash - 1))
                .map(slash -> path.substring(0, slash + 1) + AGENTS)
                // git would take these as a way out of the repository, and fail.
                .filter(file -> !file.matches("(?s)\\.\\.?/.*"));
    }

    private Stream<Document> read(String path) {
        return texts
                .computeIfAbsent(path, reader)
                .map(text -> Prose.storable(text).replace("\uFEFF", "").strip())
                .filter(text -> !text.isEmpty())
                .map(text -> new Document(path, text))
                .stream();
    }
}
