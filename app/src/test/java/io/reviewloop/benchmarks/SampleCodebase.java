package io.reviewloop.benchmarks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The code under review: ten store classes, each with the same six defects, and existing files that call them. */
final class SampleCodebase {
    static final List<String> STORES =
            List.of("Booking", "Fare", "Route", "Vessel", "Crew", "Ticket", "Berth", "Cargo", "Permit", "Refund");
    static final List<String> EXISTING_CLASSES =
            List.of("Timetable", "Checkout", "Manifest", "Boarding", "Invoicing", "Reports", "Customs", "Weather");

    private static final String STORE_TEMPLATE = """
            package ferry;

            import java.io.*;
            import java.nio.file.*;
            import java.util.*;

            public class $Store {
                private final Map<String, $> byId = new HashMap<>();
                private final Database db;

                public $Store(Database db) {
                    this.db = db;
                }

                public String labelOf(String id) {
                    $ found = byId.get(id);
                    return found.label();
                }

                public List<$> page(List<$> all, int from, int size) {
                    int end = from + size;
                    return all.subList(from, end);
                }

                public long meanPrice(List<$> items) {
                    long sum = items.stream().mapToLong($::cents).sum();
                    return sum / items.size();
                }

                public List<$> search(String port) {
                    String table = "$";
                    return db.query("SELECT * FROM " + table + " WHERE port = '" + port + "'");
                }

                public String header(Path file) throws IOException {
                    BufferedReader reader = Files.newBufferedReader(file);
                    return reader.readLine();
                }

                public void put($ item) {
                    db.save(item);
                    byId.put(item.id(), item);
                }
            }
            """;

    private SampleCodebase() {}

    static String sourcePath(String type) {
        return "src/main/java/ferry/" + type + ".java";
    }

    static String testPath(String type) {
        return "src/test/java/ferry/" + type + "Test.java";
    }

    static Map<String, String> baseFiles() {
        return EXISTING_CLASSES.stream()
                .collect(Collectors.toMap(SampleCodebase::sourcePath, name -> """
                package ferry;

                public class %s {
                    private final Database db = Database.shared();
                }
                """.formatted(name)));
    }

    static Map<String, String> pullRequestFiles() {
        Map<String, String> files = new HashMap<>();
        for (String name : STORES) {
            files.put(sourcePath(name + "Store"), STORE_TEMPLATE.replace("$", name));
            files.put(testPath(name + "Store"), """
                    package ferry;

                    class $StoreTest {
                        private final $Store store = new $Store(Database.inMemory());
                    }
                    """.replace("$", name));
        }
        return files;
    }
}
