package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Answers git's {@code ls-refs} request from the branches' files, because it is half of all requests for git. */
final class RefListing {
    private static final Pattern PREFIX = Pattern.compile("ref-prefix (.*)\\n");
    private static final Pattern PLAIN_BRANCH = Pattern.compile("refs/heads/[\\w/-]+");

    private RefListing() {}

    /** Returns empty for another request, or if git must answer: for tags, packed refs, locks and unusual names. */
    static Optional<byte[]> answer(Path repository, byte[] input) {
        String request = new String(input, ISO_8859_1);
        if (!request.startsWith("command=ls-refs", 4) || Files.exists(repository.resolve("packed-refs"))) {
            return Optional.empty();
        }
        List<String> prefixes =
                PREFIX.matcher(request).results().map(match -> match.group(1)).toList();
        try (Stream<Path> files = Files.walk(repository.resolve("refs"))) {
            List<String> refs = files.filter(Files::isRegularFile)
                    .map(file -> repository.relativize(file).toString())
                    .sorted()
                    .toList();
            if (prefixes.isEmpty()
                    || prefixes.contains("HEAD")
                    || !refs.stream().allMatch(PLAIN_BRANCH.asMatchPredicate())) {
                return Optional.empty();
            }
            var answer = new StringBuilder();
            for (String ref : refs) {
                if (prefixes.stream().anyMatch(ref::startsWith)) {
                    String line = Files.readString(repository.resolve(ref)).strip() + " " + ref + "\n";
                    answer.append("%04x%s".formatted(line.length() + 4, line));
                }
            }
            return Optional.of(answer.append("0000").toString().getBytes(ISO_8859_1));
        } catch (IOException | UncheckedIOException changedMeanwhile) {
            return Optional.empty();
        }
    }
}
