package io.reviewloop.workspace.testsource;

import io.reviewloop.workspace.Language;
import io.reviewloop.workspace.testsource.TestCase.Assertion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/**
 * Finds the tests that a change weakens. It follows each test to its new version, because a fix adds a test of its own,
 * which would hide a deleted one in a total.
 */
final class WeakenedTestDetector {
    private static final Pattern RUNNER_SETTINGS = Pattern.compile(
            "(?:^|/)(?:pom\\.xml|maven\\.config|build\\.gradle(?:\\.kts)?|pytest\\.ini|tox\\.ini|setup\\.cfg|pyproject\\.toml"
                    + "|conftest\\.py|package\\.json|jest\\.config\\.\\w+)$");
    private static final Pattern EXCLUSION = Pattern.compile(
            "<(?:skipTests|maven\\.test\\.skip|testFailureIgnore)>true|-D(?:skipTests|maven\\.test\\.skip)"
                    + "|<exclude>[^<]*(?:Test|IT)|excludeTestsMatching|ignoreFailures *= *true"
                    + "|--deselect|--ignore(?:-glob)?[= ]\\S*test|collect_ignore|testPathIgnorePatterns");

    /** The ways to recognise a test after the change, the most certain first. */
    private static final List<BiPredicate<TestCase, TestCase>> SAME_TEST = List.of(
            (old, now) -> old.label().equals(now.label()) && old.words().equals(now.words()),
            (old, now) -> old.label().equals(now.label()),
            (old, now) -> old.name().equals(now.name()) && old.words().equals(now.words()),
            (old, now) -> old.isTest() && old.name().equals(now.name()),
            (old, now) -> old.isTest() && now.isTest() && old.words().equals(now.words()),
            (old, now) -> old.isTest() && now.isTest() && includes(now.words(), old.words()));

    /** A file's text on both sides of a change. It is empty where the file does not exist. */
    record FileChange(String path, String before, String after) {}

    private WeakenedTestDetector() {}

    static boolean reads(String path) {
        return path.endsWith(".rs")
                || (TestFiles.isTest(path) && Language.ofExtension(path).isPresent())
                || RUNNER_SETTINGS.matcher(path).find();
    }

    static Optional<WeakenedTests> find(List<FileChange> change) {
        List<TestCase> before = read(change, FileChange::before);
        List<TestCase> after = read(change, FileChange::after);
        List<TestCase> gone = new ArrayList<>(before);
        List<TestCase> added = new ArrayList<>(after);
        List<Versions> kept = new ArrayList<>();
        SAME_TEST.forEach(
                same -> kept.addAll(takePairs(gone, added, same.and(WeakenedTestDetector::isStillCollected))));

        List<Assertion> movedToHelpers = without(helperAssertions(after), helperAssertions(before));
        List<String> deleted =
                labels(gone.stream().filter(old -> old.isTest() || isUnreadTestFile(old, before, added)));
        List<String> skipped = labels(Stream.concat(
                kept.stream()
                        .filter(test -> test.now().skips() > test.old().skips())
                        .map(Versions::now),
                Stream.concat(
                        added.stream().filter(now -> now.skips() > 0 && skips(after) > skips(before)),
                        change.stream()
                                .filter(WeakenedTestDetector::excludesTests)
                                .map(file -> empty(file.path())))));
        List<String> assertionRemoved = labels(Stream.concat(
                        kept.stream(),
                        gone.stream().filter(old -> !old.isTest()).map(old -> new Versions(old, empty(old.path()))))
                .filter(test -> test.losesAssertion(movedToHelpers))
                .map(Versions::old));
        List<String> caseRemoved = filesThatLoseRows(change);
        return Stream.of(deleted, skipped, assertionRemoved, caseRemoved).allMatch(List::isEmpty)
                ? Optional.empty()
                : Optional.of(new WeakenedTests(deleted, skipped, without(assertionRemoved, deleted), caseRemoved));
    }

    /** A row may move to another file, and may be edited if half of it stays. */
    private static List<String> filesThatLoseRows(List<FileChange> change) {
        List<List<String>> gained = new ArrayList<>();
        MultiValueMap<String, List<String>> lost = new LinkedMultiValueMap<>();
        for (FileChange file : change) {
            List<List<String>> before = rows(file.path(), file.before());
            List<List<String>> after = rows(file.path(), file.after());
            gained.addAll(without(after, before));
            lost.addAll(file.path(), without(before, after));
        }
        List<String> files = new ArrayList<>();
        lost.forEach((path, rows) -> rows.forEach(row -> gained.stream()
                .filter(other -> keepsHalf(row, other))
                .min(Comparator.comparingInt(other -> without(row, other).size()))
                .ifPresentOrElse(gained::remove, () -> files.add(path))));
        return files.stream().distinct().toList();
    }

    private static List<List<String>> rows(String path, String source) {
        return Language.ofExtension(path)
                .map(language -> TestSourceReader.readTableRows(testCode(path, source, language), language))
                .orElse(List.of());
    }

    private static String testCode(String path, String source, Language language) {
        if (TestFiles.isTest(path)) {
            return source;
        }
        return language == Language.RUST ? RustTestCode.of(source).tests() : "";
    }

    private static boolean keepsHalf(List<String> old, List<String> now) {
        return 2 * without(old, now).size() <= old.size();
    }

    private record Versions(TestCase old, TestCase now) {
        boolean losesAssertion(List<Assertion> movedToHelpers) {
            List<Assertion> gained = without(now.assertions(), old.assertions());
            for (Assertion lost : without(old.assertions(), now.assertions())) {
                Optional<Assertion> edited =
                        gained.stream().filter(other -> isEditOf(lost, other)).findFirst();
                edited.ifPresent(gained::remove);
                if (edited.isEmpty() && !movedToHelpers.contains(lost)) {
                    return true;
                }
            }
            return false;
        }
    }

    /** A fix often changes an expected value or an argument. Another matcher may be a looser one. */
    private static boolean isEditOf(Assertion old, Assertion now) {
        return includes(now.matchers(), old.matchers()) && keepsHalf(old.operands(), now.operands());
    }

    private static List<TestCase> read(List<FileChange> change, Function<FileChange, String> side) {
        List<TestCase> tests = new ArrayList<>();
        for (FileChange file : change) {
            Language language = Language.ofExtension(file.path()).orElse(null);
            String source = side.apply(file);
            if (language != null && !source.isEmpty() && TestFiles.isTest(file.path())) {
                tests.addAll(TestSourceReader.read(file.path(), source, language));
            } else if (language == Language.RUST) {
                tests.addAll(TestSourceReader.read(
                        file.path(), RustTestCode.of(source).tests(), language));
            }
        }
        return tests;
    }

    /** Removes the pairs from both lists. */
    private static List<Versions> takePairs(
            List<TestCase> before, List<TestCase> after, BiPredicate<TestCase, TestCase> same) {
        List<Versions> pairs = new ArrayList<>();
        for (TestCase old : List.copyOf(before)) {
            after.stream().filter(now -> same.test(old, now)).findFirst().ifPresent(now -> {
                pairs.add(new Versions(old, now));
                before.remove(old);
                after.remove(now);
            });
        }
        return pairs;
    }

    private static boolean isStillCollected(TestCase old, TestCase now) {
        return TestFiles.hasTestName(now.path())
                || !TestFiles.hasTestName(old.path())
                || now.path().endsWith(".rs");
    }

    /** A deleted file that is named like a test counts as one, even if its framework is unknown. */
    private static boolean isUnreadTestFile(TestCase file, List<TestCase> before, List<TestCase> added) {
        return TestFiles.hasTestName(file.path())
                && before.stream()
                        .noneMatch(test -> test.isTest() && test.path().equals(file.path()))
                && added.stream().noneMatch(now -> isStillCollected(file, now) && includes(now.words(), file.words()));
    }

    private static boolean excludesTests(FileChange file) {
        return RUNNER_SETTINGS.matcher(file.path()).find()
                && EXCLUSION.matcher(file.after()).results().count()
                        > EXCLUSION.matcher(file.before()).results().count();
    }

    private static List<Assertion> helperAssertions(List<TestCase> tests) {
        return tests.stream()
                .filter(test -> !test.isTest())
                .flatMap(test -> test.assertions().stream())
                .toList();
    }

    private static int skips(List<TestCase> tests) {
        return tests.stream().mapToInt(TestCase::skips).sum();
    }

    private static TestCase empty(String path) {
        return new TestCase(path, "", List.of(), List.of(), 0);
    }

    private static List<String> labels(Stream<TestCase> tests) {
        return tests.map(TestCase::label).distinct().toList();
    }

    private static <T> boolean includes(List<T> all, List<T> some) {
        return without(some, all).isEmpty();
    }

    /** Each element of {@code others} cancels one equal element. */
    private static <T> List<T> without(List<T> all, List<T> others) {
        Map<T, Integer> counts = new HashMap<>();
        others.forEach(other -> counts.merge(other, 1, Integer::sum));
        List<T> rest = new ArrayList<>();
        for (T element : all) {
            if (counts.merge(element, -1, Integer::sum) < 0) {
                rest.add(element);
            }
        }
        return rest;
    }
}
