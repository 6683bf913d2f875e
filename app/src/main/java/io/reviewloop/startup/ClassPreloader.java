package io.reviewloop.startup;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Loads the service's classes on a second core, which is otherwise idle until Spring has read its environment.
 * It initialises none, so it runs none of their code. Only the fast start has a list of them.
 */
public final class ClassPreloader {
    private ClassPreloader() {}

    public static void start() {
        String list = System.getProperty("launcher.classes");
        if (list != null && Runtime.getRuntime().availableProcessors() > 1) {
            var thread = new Thread(() -> loadAll(Path.of(list)), "class-preloader");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private static void loadAll(Path list) {
        try (Stream<String> names = Files.lines(list)) {
            names.forEach(ClassPreloader::load);
        } catch (IOException | UncheckedIOException e) {
            // The start is only slower.
        }
    }

    private static void load(String name) {
        try {
            Class.forName(name, false, ClassPreloader.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            // The list also names classes that were generated at run time.
        }
    }
}
