package io.reviewloop.workspace;

import java.util.regex.Pattern;

/** Reads what a failure of git means from its exit status and its messages. */
final class GitErrors {
    /** The exit status for a fatal error. A higher one means that a signal ended git. */
    private static final int FATAL = 128;

    private static final Pattern DAMAGE = Pattern.compile(
            "corrupt(?! (?:binary )?patch)|bad (?:object|tree|config)|not a (?:git repository|tree object)|(?i:not a valid object)"
                    + "|object file|necessary objects|inflate|unable to (?:read|unpack)|could not read (?!Username)|packfile|packed-refs|broken");

    /** Not "error in commit", which is about a malformed object that the repository on GitHub has too. */
    private static final Pattern DAMAGE_IN_FSCK =
            Pattern.compile("(?m)^(?:missing |broken link|error: (?!object ))|^error: object file");

    private static final Pattern MACHINE_TROUBLE = Pattern.compile(
            "(?m)[Oo]ut of memory|: (?:Cannot allocate memory|Too many open files|Permission denied|Input/output error|Read-only file system)$|\\.lock': File exists");

    /** Git finds these conflicts only while it writes, and then calls them fatal. */
    private static final Pattern FILE_AGAINST_FOLDER = Pattern.compile(
            "appears as both a file and as a directory|Not a directory|Is a directory|Directory not empty");

    private GitErrors() {}

    static boolean mentionsDamage(String message) {
        return DAMAGE.matcher(message).find();
    }

    /** Whether git could not do its work, whatever its input was. Its exit status is -1 after a time-out. */
    static boolean isOwnFailure(int exitCode, String errors) {
        return wasCutOff(exitCode) || MACHINE_TROUBLE.matcher(errors).find() || mentionsDamage(fatalLines(errors));
    }

    /** Whether {@code git apply} failed because a well-formed patch does not fit the files. */
    static boolean isConflict(int exitCode, String errors) {
        return !isOwnFailure(exitCode, errors)
                && (exitCode == 1 || FILE_AGAINST_FOLDER.matcher(errors).find());
    }

    /** Whether {@code git fsck} found the mirror damaged. A check that could not finish has found nothing. */
    static boolean fsckFoundDamage(int exitCode, String output) {
        if (exitCode == 0
                || wasCutOff(exitCode)
                || MACHINE_TROUBLE.matcher(output).find()) {
            return false;
        }
        return exitCode != 1 || DAMAGE_IN_FSCK.matcher(output).find();
    }

    private static boolean wasCutOff(int exitCode) {
        return exitCode < 0 || exitCode > FATAL;
    }

    /** Leaves out the lines about single files, as a file may well be named "broken" or "corrupt". */
    private static String fatalLines(String errors) {
        return String.join(
                "\n",
                errors.lines()
                        .filter(line ->
                                line.matches("fatal: .*|error: (?:object file|inflate|unable to (?:read|unpack)) ?.*"))
                        .toList());
    }
}
