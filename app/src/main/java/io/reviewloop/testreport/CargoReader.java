package io.reviewloop.testreport;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code cargo test}. */
final class CargoReader {
    private static final Pattern RESULT = Pattern.compile("test (.+) \\.\\.\\. ok");
    private static final Pattern BINARY =
            Pattern.compile(" +(?:Running (.*?)(?:-\\p{XDigit}{16}\\)?)?|(Doc-tests .*))");
    private static final Pattern FAILURE = Pattern.compile("---- (.+) stdout ----");
    private static final Pattern TARGET = Pattern.compile(" --(?:lib|doc|bin|test)(?=[ =]|$)");

    private CargoReader() {}

    static Report read(String command, List<String> lines) {
        Report report = new Report(Format.CARGO);
        String binary = "";
        long failed = 0;
        int unfinished = 0;
        boolean othersMayBeLeft = false;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            Matcher start = BINARY.matcher(line);
            Matcher result = RESULT.matcher(line);
            Matcher failure = FAILURE.matcher(line);
            if (start.matches()) {
                binary = line.strip()
                                .replaceFirst("^Running (?:unittests )?", "")
                                .replaceFirst(" \\(.*", "") + ": ";
            } else if (line.matches("running \\d+ tests?")) {
                unfinished++;
            } else if (result.matches()) {
                report.passed.add(binary + Lines.comparable(result.group(1)));
            } else if (failure.matches()) {
                List<String> details = Lines.after(lines, i)
                        .takeWhile(next -> !FAILURE.matcher(next).matches())
                        .toList();
                String panic = Lines.first(details.stream()
                        .dropWhile(next -> !next.contains(" panicked at "))
                        .filter(next -> !next.contains(" panicked at ") || !next.endsWith(":")));
                report.fail(
                        binary + Lines.comparable(failure.group(1)),
                        panic.isEmpty() ? Lines.first(details.stream()) : panic);
            } else if (line.startsWith("test result: ")) {
                unfinished--;
                report.passedCount += Lines.count(line, "passed");
                report.skipped += Lines.count(line, "ignored");
                failed += Lines.count(line, "failed");
            } else if (line.matches("error: (?:doc)?test failed.*")) {
                // Cargo does not list the binaries that it left out. Only a single package's doctests are known to be
                // last.
                othersMayBeLeft = line.contains("-p ")
                        || !(line.contains("--doc")
                                || TARGET.matcher(command).results().count() == 1);
            } else if (line.matches("error: \\d+ targets? failed:")) {
                othersMayBeLeft = false;
            }
        }
        report.stoppedEarly |= othersMayBeLeft || (unfinished != 0 && !report.isEmpty());
        report.expectFailures(failed);
        return report;
    }
}
