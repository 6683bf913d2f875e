package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.workspace.Patch;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A diff in all the formats that a fix needs, from one git process.
 *
 * @param raw the files in git's raw format, decoded byte for byte, because a name need not be UTF-8
 * @param numstat the counts of their lines
 */
record SmallDiff(String raw, String numstat, Patch patch) {

    /** Without its context lines, a diff of this size is still within the diff check's limit. */
    private static final int MAX_BYTES = 64 << 10;

    private static final Pattern RAW = Pattern.compile("\\G:[^\0]+\0[^\0]+\0");
    private static final Pattern NUMSTAT = Pattern.compile("\\G[-\\d][^\0]+\0");
    private static final Pattern BINARY = Pattern.compile("(?<![^\0])-\t-\t");

    /** Empty if the diff is larger, or if git fails. The command for a single format then reports the failure. */
    static Optional<SmallDiff> read(Git git, TreeIsh from, TreeIsh to) {
        String command = GitMirror.PATCH + " -z --raw --numstat --ignore-submodules=none";
        return git.runForAtMost(MAX_BYTES, command, from.value(), to.value()).map(SmallDiff::parse);
    }

    private static SmallDiff parse(byte[] output) {
        String text = new String(output, ISO_8859_1);
        int rawEnd = endOfRun(RAW, text, 0);
        int numstatEnd = endOfRun(NUMSTAT, text, rawEnd);
        // One more NUL comes before the patch.
        int patchStart = Math.min(numstatEnd + 1, output.length);
        return new SmallDiff(
                text.substring(0, rawEnd),
                new String(output, rawEnd, numstatEnd - rawEnd, UTF_8),
                new Patch(Arrays.copyOfRange(output, patchStart, output.length)));
    }

    private static int endOfRun(Pattern entry, String text, int start) {
        return start
                + entry.matcher(text.substring(start))
                        .results()
                        .mapToInt(MatchResult::end)
                        .max()
                        .orElse(0);
    }

    boolean hasBinaryFile() {
        return BINARY.matcher(numstat).find();
    }
}
