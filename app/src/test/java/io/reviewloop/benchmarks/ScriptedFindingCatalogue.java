package io.reviewloop.benchmarks;

import java.util.List;
import java.util.stream.Stream;

/** The findings that a reviewer can raise about one of the stores in {@link SampleCodebase}. */
final class ScriptedFindingCatalogue {
    private ScriptedFindingCatalogue() {}

    /** Returns the real defects. Each fix comes with a regression test. */
    static Stream<ScriptedFinding> defects(String store) {
        return Stream.of(
                defect(
                        store,
                        "`byId.get(id)` returns null for an unknown id, so `$Store.labelOf` throws a NullPointerException. Report the missing id instead.",
                        "return found.label();",
                        "if (found == null) {\n            throw new NoSuchElementException(\"No $ \" + id);\n        }\n        return found.label();",
                        "anUnknownIdIsReported",
                        "assertThrows(NoSuchElementException.class, () -> store.labelOf(\"none\"))"),
                defect(
                        store,
                        "On the last page `end` exceeds the list's size, and `$Store.page` fails with an out-of-bounds error.",
                        "int end = from + size;",
                        "int end = Math.min(from + size, all.size());",
                        "theLastPageMayBeShort",
                        "assertEquals(1, store.page(List.of(first, second), 1, 10).size())"),
                defect(
                        store,
                        "`$Store.meanPrice` divides by zero when `items` is empty.",
                        "return sum / items.size();",
                        "if (items.isEmpty()) {\n            return 0;\n        }\n        return sum / items.size();",
                        "nothingCostsNothing",
                        "assertEquals(0, store.meanPrice(List.of()))"),
                defect(
                        store,
                        "`port` is concatenated into the query in `$Store.search`, which allows SQL injection. Bind it as a parameter.",
                        "port = '\" + port + \"'\");",
                        "port = ?\", port);",
                        "aQuoteInAPortIsText",
                        "assertEquals(List.of(), store.search(\"' OR ''='\"))"),
                defect(
                        store,
                        "`reader` is never closed, so every call of `$Store.header` leaks a file handle.",
                        "BufferedReader reader = Files.newBufferedReader(file);\n        return reader.readLine();",
                        "try (BufferedReader reader = Files.newBufferedReader(file)) {\n            return reader.readLine();\n        }",
                        "theFileIsClosed",
                        "assertEquals(0, Fixtures.handlesLeftBy(store::header))"),
                defect(
                        store,
                        "`$Store` is shared between request threads, and `HashMap` is not thread-safe: concurrent puts can lose entries.",
                        "new HashMap<>()",
                        "new java.util.concurrent.ConcurrentHashMap<>()",
                        "putsFromManyThreadsAreKept",
                        "assertEquals(100, Fixtures.putInParallel(store, 100))"));
    }

    private static ScriptedFinding defect(
            String store, String comment, String old, String fix, String test, String assertion) {
        return ScriptedFinding.replacing(store, "fix.defect", comment, old, fix)
                .adding(SampleCodebase.testPath(store + "Store"), """
                @Test
                void %s() throws Exception {
                    var first = Fixtures.$("dover", 1200);
                    var second = Fixtures.$("calais", 900);
                    store.put(first);
                    store.put(second);

                    %s;
                }
                """.formatted(test, assertion)
                        .replace("$", store));
    }

    /** Returns the nits. The judge accepts some as local improvements, and declines the others. */
    static Stream<ScriptedFinding> nits(String store) {
        return Stream.of(
                ScriptedFinding.replacing(
                        store,
                        "fix.local",
                        "[nitpick] `$Store` is public and has no Javadoc.",
                        "public class $Store {",
                        "/** Finds and keeps each $. */\npublic class $Store {"),
                ScriptedFinding.replacing(
                        store,
                        "fix.local",
                        "Only `Path` and `Files` are used in `$Store`; import them by name.",
                        "import java.nio.file.*;",
                        "import java.nio.file.Files;\nimport java.nio.file.Path;"),
                ScriptedFinding.replacing(
                        store,
                        "fix.local",
                        "`table` never changes in `$Store.search`, so it could be final.",
                        "String table = ",
                        "final String table = "),
                ScriptedFinding.replacing(
                        store,
                        "decline.style",
                        "[nitpick] `sum` in `$Store` is vague. Consider renaming it to `totalCents`.",
                        "long sum = ",
                        "long totalCents = "),
                ScriptedFinding.replacing(
                        store,
                        "decline.abstraction",
                        "Consider extracting an interface from `$Store`, so that other backends can be added.",
                        "private final Database db;",
                        "private final Backend db;"));
    }

    /**
     * Returns two or three opinions on one line, each of which asks to replace the previous one. The last restores the
     * original line.
     */
    static List<ScriptedFinding> conflictingOpinions(String store, boolean threeWay) {
        String plain = "db.save(item);";
        String retrying = "Retry.times(3, () -> db.save(item));";
        String queued = "db.saveLater(item);";
        ScriptedFinding retry = ScriptedFinding.replacing(
                store,
                "fix.defect",
                "A transient database error in `$Store.put` loses the item. Retry the save.",
                plain,
                retrying);
        ScriptedFinding queue = ScriptedFinding.replacing(
                store,
                "fix.defect",
                "Retrying in `$Store.put` blocks the request thread for seconds. Queue the write.",
                retrying,
                queued);
        ScriptedFinding direct = ScriptedFinding.replacing(
                store,
                "fix.defect",
                "The caller of `$Store.put` owns the transaction and must see a failure at once. Save directly.",
                threeWay ? queued : retrying,
                plain);
        return threeWay ? List.of(retry, queue, direct) : List.of(retry, direct);
    }

    /** Returns a request for work in a file that the pull request never touched. */
    static ScriptedFinding outOfScope(String store, String existingClass, String rule) {
        return new ScriptedFinding(
                        SampleCodebase.sourcePath(store + "Store"),
                        "db.save(item);",
                        "`%s` reads %s rows straight from the database, and so bypasses `%sStore`. Give it a cached, validated lookup too."
                                .formatted(existingClass, store, store),
                        rule,
                        task -> {})
                .adding(SampleCodebase.sourcePath(existingClass), """
                        private final Cache<String, $> cached$ = Cache.expiringAfter(Duration.ofMinutes(5));

                        $ find$(String id) {
                            $ known = cached$.get(id, key -> db.find($.class, key));
                            if (known == null || !known.isValid()) {
                                cached$.invalidate(id);
                                throw new NoSuchElementException("No valid $ " + id);
                            }
                            return known;
                        }
                        """.replace("$", store));
    }
}
