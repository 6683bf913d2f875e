package io.reviewloop.workspace.git;

import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Classifies a git failure by its exit status and its messages. */
final class GitErrorClassifier {
    /** The exit status for a fatal error. A higher one means that a signal ended git. */
    private static final int FATAL = 128;

    private static final Pattern DAMAGE = Pattern.compile(
            "corrupt(?! (?:binary )?patch)|bad (?:object|tree|config)|not a (?:git repository|tree object)|(?i:not a valid object)"
                    + "|object file|necessary objects|inflate|unable to (?:read|unpack)|could not read (?!Username)|packfile|packed-refs|broken");

    /** Does not match "error in commit", which reports a malformed object that the repository on GitHub has too. */
    private static final Pattern DAMAGE_IN_FSCK =
            Pattern.compile("(?m)^(?:missing |broken link|error: (?!object ))|^error: object file");

    private static final Pattern SYSTEM_ERROR = Pattern.compile(
            "(?m)[Oo]ut of memory|: (?:Cannot allocate memory|Too many open files|Permission denied|Input/output error|Read-only file system)$|\\.lock': File exists");

    /** Git finds these conflicts only while writing, and then reports them as fatal. */
    private static final Pattern FILE_FOLDER_CONFLICT = Pattern.compile(
            "appears as both a file and as a directory|Not a directory|Is a directory|Directory not empty");

    private GitErrorClassifier() {}

    static boolean mentionsDamage(String message) {
        return DAMAGE.matcher(message).find();
    }

    /** Whether git failed for a reason that is unrelated to its input. The exit status is -1 after a time-out. */
    static boolean isInfrastructureFailure(int exitCode, String errors) {
        return wasKilled(exitCode) || SYSTEM_ERROR.matcher(errors).find() || mentionsDamage(fatalLines(errors));
    }

    /** Whether {@code git apply} failed because a well-formed patch does not fit the files. */
    static boolean isConflict(int exitCode, String errors) {
        return !isInfrastructureFailure(exitCode, errors)
                && (exitCode == 1 || FILE_FOLDER_CONFLICT.matcher(errors).find());
    }

    /** False if the check could not finish. */
    static boolean fsckFoundDamage(int exitCode, String output) {
        if (exitCode == 0 || wasKilled(exitCode) || SYSTEM_ERROR.matcher(output).find()) {
            return false;
        }
        return exitCode != 1 || DAMAGE_IN_FSCK.matcher(output).find();
    }

    private static boolean wasKilled(int exitCode) {
        return exitCode < 0 || exitCode > FATAL;
    }

    /** Omits the lines about individual files, because a file may be named "broken" or "corrupt". */
    private static String fatalLines(String errors) {
        String fatal = "fatal: .*|error: (?:object file|inflate|unable to (?:read|unpack)) ?.*";
        return errors.lines().filter(line -> line.matches(fatal)).collect(Collectors.joining("\n"));
    }
}
